package placement

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// byNewMachine is the last rule in precedence: a bundle machine that still has no
// machine gets a new one, if some unit is waiting to go there.
func byNewMachine(in *input, before decisions, drafted draft) (decisions, diag.List) {
	decided := slices.Clone(before)
	var problems diag.List
	for i, d := range before {
		if d.machine != nil || d.rule == layout.Unresolved {
			continue
		}
		switch {
		case !drafted.isNeeded(d.of):
			decided[i].rule = layout.Unneeded
		case d.open() && in.req.OnlyExisting[d.of.id]:
			problems.Error(d.at(), diag.NoMachineWithID{ID: d.of.id, Hosts: aliveHosts(in)})
			decided[i].rule = layout.Unresolved
		default:
			decided[i].rule = layout.New
		}
	}
	return decided, problems
}

// specifyMachines fills in the base and constraints of each destination that is to be
// made. No earlier phase sets or reads them, so it needs no clone of the draft.
// offered is the result of destinationPlatforms.
func specifyMachines(in *input, drafted draft, offered []model.Platform, platforms map[string]model.Platform) {
	for i := range drafted.destinations {
		dest, p := &drafted.destinations[i], offered[i]
		if !dest.toMake() {
			continue
		}
		if dest.bundleMachine != nil {
			dest.constraints = dest.bundleMachine.spec.Constraints.Value
		} else {
			dest.constraints = constraintsForNew(in, in.appNamed[dest.application], dest.host != 0)
			p.Base = cmp.Or(p.Base, platforms[dest.application].Base)
		}
		dest.base = cmp.Or(p.Base, in.req.Model.DefaultBase, base.Default())
		if p.Arch != "" && p.Arch != in.req.Model.DefaultArch() {
			dest.constraints.Arch = &p.Arch
		}
	}
}
