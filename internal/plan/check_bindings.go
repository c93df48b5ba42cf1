package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// checkBoundMachines refuses to change the bindings of a live application while one
// of its machines lacks a space. Juju then checks every binding, not only those that change.
func checkBoundMachines(in Input, app application) diag.List {
	var problems diag.List
	for _, space := range spacesToVerify(in, app) {
		lacking := machinesWithout(in.Model, app.live, space)
		if len(lacking) == 0 {
			continue
		}
		problems.Error(app.boundAt(space), diag.RebindingLacksAddresses{Application: app.name, Space: space, Machines: lacking})
	}
	return problems
}

// spacesToVerify returns the spaces that Juju will look for on the application's machines.
func spacesToVerify(in Input, app application) []string {
	if app.live == nil {
		return nil
	}
	var spaces []string
	bindings := maps.Clone(app.live.Bindings)
	maps.DeleteFunc(bindings, func(endpoint, _ string) bool { return !app.keepsEndpoint(endpoint) })
	if app.refreshChangesEndpoints() && !in.Options.Force {
		spaces = slices.AppendSeq(spaces, maps.Values(bindings))
	}
	changed := changedBindings(app)
	named := slices.Collect(maps.Values(Wanted(slices.Concat(changed, keptBindings(app)))))
	if len(changed) > 0 {
		kept := func(endpoint string) bool {
			return !slices.ContainsFunc(changed, func(s Setting) bool { return s.Name == endpoint })
		}
		for endpoint, space := range bindings {
			if kept(endpoint) {
				spaces = append(spaces, space)
			}
		}
	}
	exempt := []string{""}
	if !in.Model.Capabilities.ChecksAlpha || !slices.Contains(named, names.DefaultSpace) {
		exempt = append(exempt, names.DefaultSpace)
	}
	return filter.Without(natural.Sorted(append(spaces, named...)), exempt)
}

func (a application) refreshChangesEndpoints() bool {
	return a.metadata() != nil && a.choice.Running != nil &&
		!slices.Equal(natural.Sorted(a.metadata().Bindable()), natural.Sorted(a.choice.Running.Bindable()))
}

// machinesWithout names the machines of an application that are known to lack a space.
// One that is pending, and shows no address, has none yet.
func machinesWithout(s *model.Snapshot, app *model.Application, space string) []object.MachineRef {
	if s.Spaces != nil && !slices.Contains(s.Spaces, space) {
		// That the model lacks it is an error already.
		return nil
	}
	var lacking []object.MachineRef
	for _, u := range app.Units {
		if m := s.Machines[u.Machine]; m != nil && (len(m.Spaces) > 0 || m.Pending()) && !slices.Contains(m.Spaces, space) {
			lacking = append(lacking, m.Ref())
		}
	}
	slices.SortFunc(lacking, func(a, b object.MachineRef) int { return natural.Compare(a.ID, b.ID) })
	return slices.Compact(lacking)
}

// boundAt returns the line that binds the application to a space, or else its own.
func (a application) boundAt(space string) diag.Pos {
	var at diag.Pos
	for _, binding := range natural.All(a.spec.Bindings) {
		if binding.Value == space {
			at = cmp.Or(at, binding.At)
		}
	}
	return cmp.Or(at, a.spec.At)
}
