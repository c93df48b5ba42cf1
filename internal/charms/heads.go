package charms

import (
	"cmp"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// HeadQuery returns what Resolve will ask the store about a live application that
// follows its channel. It needs only the model's status, so a caller can put the
// question early. It returns false for any other application.
func HeadQuery(app *bundle.Application, status *model.Snapshot) (Query, bool) {
	live := status.Applications[app.Name]
	if live == nil || live.Dying || live.Charm.Local || app.Charm.Path != "" || app.Charm.Name != live.Charm.Name {
		return Query{}, false
	}
	pinned := app.Revision.Stated && app.Revision.Value >= 0
	if pinned || (app.Channel.Stated && !app.Channel.Value.Means(live.Charm.Channel)) {
		return Query{}, false
	}
	q := headOf(Charm{CharmRef: live.Charm, Base: live.Base})
	q.Arch = cmp.Or(q.Arch, status.DefaultArch())
	return q, true
}
