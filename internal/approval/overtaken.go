package approval

import (
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Overtaken returns the charm and resource revisions that have dropped out of a later
// plan without being done. That happens when someone has taken a newer one, since a
// run never goes back unasked. Each effect's Was is what the model has now.
func Overtaken(missing []Effect, later *plan.Plan) []Effect {
	var overtaken []Effect
	for _, e := range missing {
		kept, fromStore := later.Revisions[e.Object.Name]
		revision, hasResource := kept.Resources[e.Name]
		switch {
		case !fromStore:
		case e.Aspect == plan.AspectCharm && e.Charm.Revision != kept.Revision:
			e.WasCharm = Charm{Name: e.Charm.Name, Channel: kept.Channel, Revision: kept.Revision}
			overtaken = append(overtaken, e)
		case e.Aspect == plan.AspectResource && hasResource && e.Value.String() != strconv.Itoa(revision):
			e.Was = sensitive.Plain(strconv.Itoa(revision))
			overtaken = append(overtaken, e)
		}
	}
	return overtaken
}
