package plan

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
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

func newRetirement(in Input, units []string, actions []RunAction) retirement {
	return retirement{
		ready: unitsWanted(in, units), actions: actions,
		remove: Remove{What: object.KindUnit, Objects: object.Named(object.KindUnit, units), Replaced: true, DestroyStorage: in.Options.DestroyStorage},
	}
}

// inRounds deals units out so that no round has two of one application.
func inRounds(units []string) [][]string {
	var rounds [][]string
	dealt := map[string]int{}
	for _, unit := range units {
		round := dealt[model.ApplicationOf(unit)]
		dealt[model.ApplicationOf(unit)]++
		if round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], unit)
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

// checkCanLeave refuses to remove a unit that would stay dying, as its machine is down.
func checkCanLeave(s *model.Snapshot, units []string) diag.List {
	down := map[string]*model.Machine{}
	for _, name := range units {
		id := s.Unit(name).Machine
		// A container cannot finish going without its host's agent.
		for _, m := range []*model.Machine{s.Machines[model.HostOf(id)], s.Machines[id]} {
			if m != nil && m.Down() {
				down[m.ID] = m
				break
			}
		}
	}
	var problems diag.List
	for _, m := range natural.All(down) {
		problems.Error(pruneFlag, diag.RetiringFromDownMachine{Machine: m.Ref(), ContainersAnswer: !m.Silent()})
	}
	return problems
}
