package plan

import (
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// retirement removes one replaced unit of each application that still has any, once
// those applications are ready. So an application loses one unit at a time, and only
// while its replacements are at work.
type retirement struct {
	ready  map[string]int
	remove Remove
}

// planRetirements returns the rounds in which the replaced units go. like is the
// removal that they would otherwise be part of.
func planRetirements(b *bundle.Bundle, replaced []string, like Remove) []retirement {
	var rounds []retirement
	retired := map[string]int{}
	for _, unit := range replaced {
		application := model.ApplicationOf(unit)
		if retired[application] == len(rounds) {
			rounds = append(rounds, retirement{ready: map[string]int{}, remove: like})
		}
		round := &rounds[retired[application]]
		round.ready[application] = b.Applications[application].Units.Value
		round.remove.Objects = append(round.remove.Objects, object.Unit(unit))
		retired[application]++
	}
	return rounds
}

// checkCanRetire refuses to wait for a unit that will neither become ready nor leave.
func checkCanRetire(s *model.Snapshot, replaced []string) diag.List {
	var problems diag.List
	for _, name := range replaced {
		if m := s.Machines[model.HostOf(s.Unit(name).Machine)]; m != nil && m.Agent.Value == status.Down {
			problems.Error(pruneFlag, diag.RetiringFromDownMachine{Machine: m.Ref()})
		}
	}
	return problems
}
