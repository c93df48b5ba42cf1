package placement

import (
	"github.com/juju-bundler/juju-bundler/internal/assign"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
)

// checkNewMachines refuses whatever could create a top-level machine, where the
// operator or the cloud rules that out.
func checkNewMachines(in *input, decided decisions, drafted draft, platforms map[string]model.Platform) (problems diag.List) {
	if mayMakeMachines(in) {
		return nil
	}
	wanting := filter.Keep(drafted.destinations, func(dest destination) bool {
		return dest.machine == nil && dest.host == 0 && !isUnresolved(decided, dest)
	})
	vacant := vacantHosts(in, decided, drafted)
	needs := needsForJuju(in, wanting, platforms)
	cost := func(n *machineNeeds, column int) int64 {
		switch {
		case column == assign.None:
			return 1
		case n != nil && obstaclesForJuju(n, vacant[column]) == nil:
			return 0
		}
		return assign.Forbidden
	}
	for i, column := range assign.Solve(needs, len(vacant), cost) {
		if column != assign.None {
			continue
		}
		reason := describeNeed(in, decided, wanting[i])
		if needs[i] != nil {
			reason.Vacant = rejectedMachines(vacant, func(m *model.Machine) obstacle.List { return obstaclesForJuju(needs[i], m) })
		}
		problems.Error(wanting[i].at, reason)
	}
	return problems
}

func mayMakeMachines(in *input) bool {
	return !in.req.NoNewMachines && in.req.Model.Cloud != model.Manual
}

// vacantHosts returns the machines that Juju can be left to give to units with
// no placement.
func vacantHosts(in *input, decided decisions, drafted draft) []*model.Machine {
	if in.req.NoNewMachines || in.req.Model.Capabilities.NoMachineReuse {
		return nil
	}
	claimed := claimedMachines(decided, drafted)
	return filter.Keep(in.hosts, func(m *model.Machine) bool { return m.Empty() && unusableReason(m) == "" && !claimed[m] })
}

// needsForJuju returns what Juju asks of an empty machine for each destination
// that it picks, and nil for any other. An application's units share one value.
func needsForJuju(in *input, destinations []destination, platforms map[string]model.Platform) []*machineNeeds {
	needs, byApplication := make([]*machineNeeds, len(destinations)), map[string]*machineNeeds{}
	for i, dest := range destinations {
		if !dest.jujuPicks {
			continue
		}
		name := dest.application
		if byApplication[name] == nil {
			cons := in.appNamed[name].constraints.Or(in.req.Model.Constraints)
			byApplication[name] = &machineNeeds{platform: platforms[name], hardware: hardwareOf(cons)}
		}
		needs[i] = byApplication[name]
	}
	return needs
}

// obstaclesForJuju says why Juju would not pick m. Unlike "auto", it takes no
// machine that leaves a needed amount unreported.
func obstaclesForJuju(needs *machineNeeds, m *model.Machine) obstacle.List {
	return append(needs.obstacles(m), needs.hardware.unreported(m)...)
}

// isUnresolved reports whether an error has said why a destination has no machine.
func isUnresolved(decided decisions, dest destination) bool {
	return dest.bundleMachine != nil && decided[dest.bundleMachine.index].rule == layout.Unresolved
}

// describeNeed says what it is that wants a new machine.
func describeNeed(in *input, decided decisions, dest destination) diag.NewMachineRuledOut {
	reason := diag.NewMachineRuledOut{ByFlag: in.req.NoNewMachines, AutoTried: in.req.Map.Auto}
	if machine := dest.bundleMachine; machine != nil {
		reason.BundleMachine = machine.id
		reason.AutoTried = in.req.Map.Auto && !decided[machine.index].hasEntry()
	} else {
		reason.Application, reason.Unplaced = dest.application, dest.jujuPicks
	}
	return reason
}
