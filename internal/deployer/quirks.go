package deployer

import (
	"maps"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Quirks holds what a target means and a bundle cannot say, since it depends on
// the model or on the charms. The zero value, which any bundle has, changes nothing.
type Quirks struct {
	// ModelMachines has the machine numbers that can only mean the model's own
	// machines, because the target has no machines section.
	ModelMachines map[string]bool
	// UnitsIfPrincipal names the services whose units do not count if their charm
	// is a subordinate: juju-deployer ignores a subordinate's num_units.
	UnitsIfPrincipal map[string]bool
	// Checkouts holds, by service, the branches to clone. Only a fetch has any.
	Checkouts map[string]Checkout
}

// WithoutSubordinateUnits returns a bundle without the units of the services that turn
// out to be subordinate. If there are none, it returns b itself.
func (q Quirks) WithoutSubordinateUnits(b *bundle.Bundle, isSubordinate func(application string) bool) *bundle.Bundle {
	result := b
	for name, app := range b.Applications {
		if !q.UnitsIfPrincipal[name] || app.Units.Value == 0 || !isSubordinate(name) {
			continue
		}
		if result == b {
			result = new(*b)
			result.Applications = maps.Clone(b.Applications)
		}
		subordinate := *app
		subordinate.Units = bundle.Field[int]{}
		result.Applications[name] = &subordinate
	}
	return result
}

// RenderWarnings says what is lost when the target's bundle is written out.
func (q Quirks) RenderWarnings(b *bundle.Bundle) diag.List {
	var problems diag.List
	for _, id := range natural.Keys(q.ModelMachines) {
		problems.Warn(b.Machines[id].At, diag.ModelMachineRendered{Machine: id})
	}
	if names := natural.Keys(q.UnitsIfPrincipal); len(names) > 0 {
		problems.Warn(b.Applications[names[0]].At, diag.UnitCountsRendered{Applications: names})
	}
	return problems
}

// unitsIfPrincipal leaves out a placed service. If that is a subordinate it keeps
// its units, so that the planner refuses it.
func (t *translator) unitsIfPrincipal(b *bundle.Bundle) map[string]bool {
	names := map[string]bool{}
	for name, app := range b.Applications {
		if t.countedByTarget[name] && app.Units.Value > 0 && len(app.To) == 0 {
			names[name] = true
		}
	}
	return names
}
