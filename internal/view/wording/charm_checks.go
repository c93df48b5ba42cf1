package wording

import "github.com/juju-bundler/juju-bundler/internal/diag"

func charmChecks(reason diag.Reason) text {
	switch r := reason.(type) {
	case diag.UndeclaredByCharm:
		return messagef("%s: charm %s has no %s %q", r.Application, r.Charm, r.Part, r.Unknown.Name).suggest(r.Unknown.Alternatives)
	case diag.SubordinateWithUnits:
		return messagef("%s: charm %s is subordinate, and cannot have units of its own", r.Application, r.Charm).
			hintf("remove num_units and to, and relate it to a principal")
	case diag.SubordinateWithConstraints:
		return messagef("%s: charm %s is subordinate, and cannot have constraints", r.Application, r.Charm)
	case diag.ControllerCharm:
		return messagef("%s: only Juju itself can deploy charm %s", r.Application, r.Charm)
	case diag.CharmNeedsNewerJuju:
		return messagef("%s: charm %s needs Juju %s or later, and the model runs %s", r.Application, r.Charm, r.Needs, r.Has)
	case diag.CharmNeedsDevices:
		return messagef("%s: charm %s needs at least %d of device %s", r.Application, r.Charm, r.Min, r.Device).
			hintf(`ask for them, as in: devices: {%s: "%d,%s"}`, r.Device, r.Min, r.Type)
	case diag.CharmRequirementUnmet:
		return messagef("%s: %s", r.Application, r.Cause).hintf("--force deploys it anyway")
	}
	return text{}
}
