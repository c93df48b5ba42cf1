package approval_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

func planOf(actions ...plan.Action) *plan.Plan {
	p := &plan.Plan{Model: plan.Model{NextMachine: 5}}
	for _, action := range actions {
		p.Changes = append(p.Changes, plan.Change{Action: action})
	}
	return p
}

func losing(losses plan.Losses) *plan.Plan {
	p := planOf()
	p.Losses = losses
	return p
}

// landing returns a plan that adds one unit at the last of the destinations.
func landing(mapping layout.MachineMapping, unit layout.Unit, destinations ...layout.Destination) *plan.Plan {
	for i := range destinations {
		destinations[i].ID = layout.DestinationID(i + 1)
	}
	unit.Application, unit.Destination = "a", layout.DestinationID(len(destinations))
	p := planOf(plan.AddUnits{Application: "a", Units: []layout.Unit{unit}})
	p.Layout = layout.Layout{Destinations: destinations, Units: []layout.Unit{unit}, Mappings: []layout.MachineMapping{mapping}}
	return p
}

func TestPlanIsWithinAnotherOnlyIfItHasNoNewEffect(t *testing.T) {
	option := func(value sensitive.Value) plan.Action {
		return plan.Configure{Application: "a", Options: []plan.Setting{{Name: "x", New: value}}}
	}
	refresh := func(revision int) plan.Action {
		return plan.Refresh{Application: "a", Charm: plan.Charm{Ref: model.CharmRef{URL: "ch:a", Revision: revision}}}
	}
	scale := func(from, to int) plan.Action { return plan.Scale{Application: "a", Old: from, New: to} }
	remove := func(force bool, units ...string) plan.Action {
		return plan.Remove{What: object.KindUnit, Objects: object.Named(object.KindUnit, units), Force: force}
	}
	machine := func(id string) object.MachineRef { return object.MachineRef{ID: id} }
	on := func(id string, reason layout.Reason) *plan.Plan {
		return landing(layout.MachineMapping{ID: "0", Machine: machine(id), Reason: reason}, layout.Unit{}, layout.Destination{Machine: machine(id), BundleMachine: "0"})
	}
	var none layout.MachineMapping
	onNew := landing(none, layout.Unit{}, layout.Destination{BundleMachine: "0"})
	inNew := landing(none, layout.Unit{}, layout.Destination{Machine: machine("3")}, layout.Destination{Host: 1, Container: "lxd"})
	in := func(id string, recovered bool) *plan.Plan {
		return landing(none, layout.Unit{}, layout.Destination{Machine: machine(id), Recovered: recovered})
	}
	picked := landing(none, layout.Unit{}, layout.Destination{JujuPicks: true})
	stranded := planOf(plan.Remove{What: object.KindUnit, Objects: []object.Object{object.Unit("a/7")}, Stranded: true})
	cut := planOf(plan.Remove{What: object.KindRelation, Objects: []object.Object{object.Between(object.Endpoint{Application: "a"}, object.Endpoint{Application: "ntp"}).Object()}})
	grownAndCut := landing(none, layout.Unit{}, layout.Destination{BundleMachine: "0"})
	grownAndCut.Changes = append(grownAndCut.Changes, cut.Changes...)
	volume := []model.Storage{{ID: "data/0"}}

	for name, test := range map[string]struct {
		approved, later *plan.Plan
		within          bool
	}{
		"what has been done drops out":      {planOf(refresh(5), option(sensitive.Plain("1"))), planOf(option(sensitive.Plain("1"))), true},
		"another value":                     {planOf(option(sensitive.Plain("1"))), planOf(option(sensitive.Plain("2"))), false},
		"another secret":                    {planOf(option(sensitive.Secret("1"))), planOf(option(sensitive.Secret("2"))), false},
		"the same value, now masked":        {planOf(option(sensitive.Plain("1"))), planOf(option(sensitive.Secret("1"))), true},
		"another revision":                  {planOf(refresh(5)), planOf(refresh(9)), false},
		"scaling down from higher":          {planOf(scale(3, 2)), planOf(scale(10, 2)), false},
		"scaling down from lower":           {planOf(scale(5, 2)), planOf(scale(3, 2)), true},
		"another unit is removed":           {planOf(remove(false, "a/1")), planOf(remove(false, "a/2")), false},
		"the removal is forced":             {planOf(remove(false, "a/1")), planOf(remove(true, "a/1")), false},
		"storage is lost, not detached":     {losing(plan.Losses{Detached: volume}), losing(plan.Losses{Destroyed: volume}), false},
		"a machine is lost too":             {planOf(), losing(plan.Losses{Machines: []plan.LostMachine{{Machine: machine("3")}}}), false},
		"an application has another unit":   {losing(plan.Losses{Units: []string{"a/0"}}), losing(plan.Losses{Units: []string{"a/0", "a/1"}}), false},
		"a new unit's subordinate":          {grownAndCut, losing(plan.Losses{Subordinates: []string{"ntp/1"}}), true},
		"a subordinate with no new unit":    {cut, losing(plan.Losses{Subordinates: []string{"ntp/1"}}), false},
		"another application's subordinate": {grownAndCut, losing(plan.Losses{Subordinates: []string{"logs/1"}}), false},
		"a new unit's neighbour":            {grownAndCut, losing(plan.Losses{Units: []string{"ntp/1"}}), false},
		"another machine":                   {on("3", layout.Auto), on("4", layout.Auto), false},
		"a new machine for a live one":      {on("3", layout.Auto), onNew, false},
		"the machine has been made":         {onNew, on("5", layout.Remembered), true},
		"somebody else's new machine":       {onNew, on("5", layout.Auto), false},
		"a machine that was always there":   {onNew, on("4", layout.Remembered), false},
		"the container has been made":       {inNew, in("3/lxd/0", true), true},
		"any other container":               {inNew, in("3/lxd/0", false), false},
		"a container on another host":       {inNew, in("4/lxd/0", true), false},
		"Juju has picked the machine":       {picked, landing(none, layout.Unit{BesideUnit: "b/0"}, layout.Destination{Machine: machine("2")}), true},
		"a unit that the run has stranded":  {onNew, stranded, true},
		"any other stranded unit":           {planOf(), stranded, false},
	} {
		// A seal must change no answer.
		seal := func(e approval.Effect) string { return "sealed " + e.Value.Reveal() }
		for _, approved := range []approval.Approval{approval.Of(test.approved), approval.Of(test.approved).Sealed(seal)} {
			if excess := approved.Excess(test.later); (len(excess) == 0) != test.within {
				t.Errorf("%s: within should be %t, and the excess is %+v", name, test.within, excess)
			}
		}
	}
}

func TestEveryKindOfChangeHasKnownEffects(t *testing.T) {
	p := planOf(plan.Actions()...)
	for _, e := range approval.Of(p).Effects {
		if !e.Verb.Known() {
			t.Errorf("a saved plan could not be read with the verb %q", e.Verb)
		}
	}
	if excess := approval.Of(p).Excess(p); len(excess) > 0 {
		t.Errorf("a plan is not within itself: %+v", excess)
	}
}
