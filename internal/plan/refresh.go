package plan

import (
	"reflect"
	"slices"

	"github.com/juju/charm/v12"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms"
)

// checkRefresh finds why the controller would not move an application from the
// charm that it runs to the chosen one.
func (b *builder) checkRefresh(app *application) {
	if app.choice.Running == nil {
		return
	}
	from, to := app.choice.Running, app.metadata()
	refuse := func(why string) { b.Problems.Errorf(app.Charm.At, "%s: Juju cannot refresh %s", app.Name, why) }
	if from.Meta.Subordinate != to.Meta.Subordinate {
		refuse("between a subordinate charm and a principal one")
	}
	if from.Format >= charm.FormatV2 && to.Format == charm.FormatV1 {
		refuse("from a charm with a manifest to one that lists series")
	}
	if b.Model.Kubernetes && (differ(from.Meta.Storage, to.Meta.Storage) || differ(from.Meta.Devices, to.Meta.Devices)) {
		refuse("to a charm with other storage or devices on Kubernetes")
	}
	for _, r := range b.Model.Relations {
		for _, end := range r.Ends {
			if end.Application == app.Name && !keepsEndpoint(from, to, end.Name) {
				refuse("to a charm that would break the relation " + r.Key())
			}
		}
	}
}

// differ does not tell an empty map from none, which depends on how a charm was read.
func differ[V any](x, y map[string]V) bool {
	return len(x)+len(y) > 0 && !reflect.DeepEqual(x, y)
}

func keepsEndpoint(from, to *charms.Metadata, name string) bool {
	old, declared := from.Meta.CombinedRelations()[name]
	return !declared || slices.ContainsFunc(to.Side(bundle.Endpoint{}).Offered, func(r charm.Relation) bool {
		return r.Name == name && r.Interface == old.Interface && r.Role == old.Role
	})
}
