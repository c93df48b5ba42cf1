package plan

import (
	"maps"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// revisionsOf returns what each application from Charmhub runs once the plan has
// been applied: its charm's revision, and those of its resources from the store.
func revisionsOf(want wanted) map[string]charms.Pin {
	revisions := map[string]charms.Pin{}
	for _, app := range want.applications {
		if app.choice == nil || app.choice.Local {
			continue
		}
		resources := map[string]model.Resource{}
		maps.Copy(resources, app.liveSettings().Resources)
		for _, r := range neededResources(app) {
			resources[r.Meta.Name] = r.Resource
		}
		pin := charms.Pin{Channel: app.choice.Channel.String(), Revision: app.choice.Revision, Resources: map[string]int{}}
		for name, r := range resources {
			if !r.Uploaded && r.Revision != charms.AnyRevision {
				pin.Resources[name] = r.Revision
			}
		}
		revisions[app.name] = pin
	}
	return revisions
}

// UnreadCharm is an application whose charm could not be read. So the plan has its
// options and relations as the bundle spells them.
type UnreadCharm struct {
	Application string
	// Overrides are the options that it also gets, if its charm turns out to have them.
	Overrides []Setting
}

// UnreadApplications names those whose charms could not be read.
func (p *Plan) UnreadApplications() []string {
	var names []string
	for _, u := range p.Unread {
		names = append(names, u.Application)
	}
	return names
}

func unreadCharms(in Input, want wanted) []UnreadCharm {
	var unread []UnreadCharm
	for _, name := range uncheckedCharms(want) {
		u := UnreadCharm{Application: name}
		for option, override := range natural.All(in.Bundle.Overrides) {
			if _, stated := in.Bundle.Applications[name].Options[option]; !stated {
				u.Overrides = append(u.Overrides, Setting{Name: option, New: override.Content})
			}
		}
		unread = append(unread, u)
	}
	return unread
}

// uncheckedCharms names the applications whose charms could not be read.
func uncheckedCharms(want wanted) []string {
	var names []string
	for _, app := range want.applications {
		if app.choice != nil && app.metadata() == nil {
			names = append(names, app.name)
		}
	}
	return names
}
