package plan

import (
	"maps"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/model"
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
