package ready

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// AwaitsTurn reports whether a hook or an action is running where a unit is. With no
// unit named, that is the application's leader.
func AwaitsTurn(s *model.Snapshot, application, unit string) bool {
	app := s.Applications[application]
	if app == nil {
		return false
	}
	i := slices.IndexFunc(app.Units, func(u *model.Unit) bool { return u.Name == unit || (unit == "" && u.Leader) })
	if i < 0 {
		return false
	}
	goesFirst := func(u *model.Unit) bool {
		return u.Agent.Value == status.Executing && (u == app.Units[i] || (u.Machine != "" && u.Machine == app.Units[i].Machine))
	}
	for _, other := range s.Applications {
		if slices.ContainsFunc(other.Units, goesFirst) {
			return true
		}
	}
	return false
}
