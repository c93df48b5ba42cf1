package plan

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// retirement removes one replaced unit of each application that still has any, once
// those applications are ready. So an application loses one unit at a time, and only
// while its replacements are at work.
type retirement struct {
	ready   map[string]int
	actions []RunAction
	remove  Remove
}

// planRetirements returns the rounds in which the replaced units go. Their subordinates
// go with them, but for those that have gone earlier.
func planRetirements(in Input, replaced, goneEarlier []string) []retirement {
	var inRound [][]string
	retired := map[string]int{}
	for _, unit := range replaced {
		application := model.ApplicationOf(unit)
		if retired[application] == len(inRound) {
			inRound = append(inRound, nil)
		}
		inRound[retired[application]] = append(inRound[retired[application]], unit)
		retired[application]++
	}
	var rounds []retirement
	for _, units := range inRound {
		rounds = append(rounds, retirement{
			ready:   unitsWanted(in, units),
			actions: planBeforeRemove(in, filter.Without(withSubordinates(in.Model, units), goneEarlier)),
			remove:  Remove{What: object.KindUnit, Objects: object.Named(object.KindUnit, units), Replaced: true, DestroyStorage: in.Options.DestroyStorage},
		})
	}
	return rounds
}

// unitsWanted returns how many units the bundle gives the application of each of these.
func unitsWanted(in Input, units []string) map[string]int {
	wanted := map[string]int{}
	for _, unit := range units {
		application := model.ApplicationOf(unit)
		wanted[application] = in.Bundle.Applications[application].Units.Value
	}
	return wanted
}

// checkCanRetire refuses to wait for a unit that will neither become ready nor leave.
func checkCanRetire(s *model.Snapshot, replaced []string) diag.List {
	down := map[string]*model.Machine{}
	for _, name := range replaced {
		m := s.Machines[s.Unit(name).Machine]
		if m == nil || !m.Down() {
			continue
		}
		if host := s.Machines[model.HostOf(m.ID)]; host != nil && host.Down() {
			m = host
		}
		down[m.ID] = m
	}
	var problems diag.List
	for _, m := range natural.All(down) {
		problems.Error(pruneFlag, diag.RetiringFromDownMachine{Machine: m.Ref()})
	}
	return problems
}
