package wording

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func placement(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.AmbiguousHost:
		return messagef("more than one machine matches %q", r.Name).hintf("they are %s", list(r.Machines))
	case diag.BesideSkippedApplication:
		return messagef("cannot place %s at %q: that unit does not exist, and %s is left out of this run", r.Application, r.To, r.Other)
	case diag.BesideUnknownApplication:
		return messagef("cannot place %s at %q: neither the bundle nor the model has an application %q", r.Application, r.To, r.Other).
			suggest(r.Alternatives)
	case diag.BesideTooFewUnits:
		return messagef("cannot place every unit of %s at %q: %s has only %s", r.Application, r.To, r.Other, english.Count(r.Units, "unit")).
			hintf("give %s more units, or name one unit more than once, as in %s/0", r.Other, r.Other)
	case diag.BesideMissingUnit:
		if len(r.Units) == 0 {
			return messagef("cannot place %s at %q: there is no such unit, and %s has none running", r.Application, r.To, r.Other)
		}
		return messagef("cannot place %s at %q: there is no such unit", r.Application, r.To).hintf("%s has %s", r.Other, english.Join(r.Units))
	case diag.UnitOrderDiffers:
		return messagef("%s=%d means %s; juju-deployer sorted names as text and would have taken %s", r.Application, r.Position, r.Chosen, r.ByText)
	case diag.MachineLacksSpace:
		return messagef("%s is bound to space %s, in which machine %s has no address", r.Application, english.Join(r.Spaces), r.Machine).
			hintf("choose another machine, or connect this one to the space first")
	case diag.PlatformMismatch:
		where := "the machine at " + r.To
		if r.Machine.ID != "" {
			where = "machine " + r.Machine.String()
		} else if r.BundleMachine != "" {
			where = "bundle machine " + r.BundleMachine
		}
		return messagef("cannot place %s on %s: the application is %s and the machine is %s", r.Application, where, r.Needs, r.Has).
			hintf("all units of an application share one base and one architecture")
	}
	return text{}
}
