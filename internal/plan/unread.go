package plan

import (
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// UnreadCharm is an application whose charm could not be read. So the plan has its
// options and relations as the bundle spells them.
type UnreadCharm struct {
	Application string
	// Overrides are the options that it also gets, if its charm turns out to have them.
	Overrides []Setting
}

// UnreadApplications names those whose charms could not be read.
func (p *Plan) UnreadApplications() []string {
	return applicationsUnread(p.Unread)
}

func applicationsUnread(unread []UnreadCharm) []string {
	var names []string
	for _, u := range unread {
		names = append(names, u.Application)
	}
	return names
}

func possibleOverrides(in Input, app application) []Setting {
	var settings []Setting
	for name, text := range natural.All(in.Bundle.Overrides) {
		if _, stated := app.spec.Options[name]; stated {
			continue
		}
		setting := Setting{Name: name, New: text.Content}
		setting.Secret, _ = findSecret(in, text)
		live := sensitive.ClassifyLive(name, app.liveSettings().Options[name].Value, in.Model.Record.Sensitive[app.name].Options)
		settings = append(settings, setting.replacing(live))
	}
	return settings
}
