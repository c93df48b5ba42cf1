package wording

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
)

func render(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.RenderFailed:
		return messagef("cannot write the bundle: %s", r.Cause)
	case diag.IncludeNotRendered:
		return messagef("cannot write the included text: it starts like an include itself")
	case diag.ModelMachineRendered:
		return messagef("machine %s means the model's machine of that number, which a bundle cannot express", r.Machine).
			hintf("deploy with --map-machines %s=%[1]s", r.Machine)
	case diag.OverrideNotRendered:
		return messagef("option %q for every application is left out: render does not know which charms have it", r.Option).
			hintf("set it for each application by name")
	case diag.UnitCountsRendered:
		return messagef("num_units is written for %s, though a subordinate charm can have none", english.Join(r.Applications)).
			hintf("remove it from any that is a subordinate")
	case diag.JujuRetypesOption:
		return messagef("juju deploy reads this option as a boolean or a number, not as it is written").
			hintf("quote it if the charm wants a string")
	case diag.JujuRefusesSecrets:
		return messagef("juju deploy does not know the secrets section, and takes only a URI in an option").
			hintf("juju bundler deploy reads it")
	case diag.JujuRefusesActions:
		return messagef("juju deploy does not know the actions section, and runs no action").hintf("juju bundler deploy reads it")
	case diag.JujuRefusesModelSettings:
		return messagef("juju deploy does not know the %s", english.Named("section", r.Sections)).hintf("juju bundler deploy applies the model's settings")
	case diag.JujuRefusesPlacement:
		return messagef("juju deploy refuses placement %q: %s", r.Placement, refusedTargets[r.Target]).hintf("juju bundler deploy reads it")
	}
	return text{}
}

var refusedTargets = map[diag.RefusedTarget]string{
	diag.RefusedHostOrZone:         "it knows no hosts or zones",
	diag.RefusedOutsideApplication: "the application is not in the bundle",
	diag.RefusedOutsideUnit:        "the unit is not in the bundle",
}
