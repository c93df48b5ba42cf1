package render

import (
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// warnings reports what the bundle format cannot say, and the placements that
// "juju deploy" cannot read.
func warnings(b *bundle.Bundle) diag.List {
	var problems diag.List
	for id, machine := range natural.All(b.Machines) {
		if machine.InModel {
			problems.Warnf(machine.At, "machine %s means the model's own, which a bundle cannot say", id).
				Hintf("deploy with --map-machines %s=%[1]s", id)
		}
	}
	for name, override := range natural.All(b.Overrides) {
		problems.Warnf(override.At, "option %q for every application is left out: only the charms tell which have it", name).
			Hintf("set it for each application by name")
	}
	var maybeSubordinate []string
	for name, app := range natural.All(b.Applications) {
		if app.IfPrincipal {
			maybeSubordinate = append(maybeSubordinate, name)
		}
		for _, placement := range app.To {
			if reason := whyJujuRefuses(b, placement); reason != "" {
				problems.Warnf(placement.At, "juju deploy refuses placement %q: %s", placement, reason).
					Hintf("juju bundler deploy reads it")
			}
		}
	}
	if len(maybeSubordinate) > 0 {
		first := b.Applications[maybeSubordinate[0]]
		problems.Warnf(first.At, "num_units is written for %s, though a subordinate charm can have none", english.Join(maybeSubordinate)).
			Hintf("remove it from any that is a subordinate")
	}
	return problems
}

// whyJujuRefuses returns "" for a placement that "juju deploy" reads.
func whyJujuRefuses(b *bundle.Bundle, p bundle.Placement) string {
	host := b.Applications[p.Name]
	switch {
	case p.Target == bundle.OnHost || p.Target == bundle.InZone:
		return "it knows no hosts or zones"
	case p.Beside() && host == nil:
		return "the application is not in the bundle"
	case p.Target == bundle.BesideUnit && p.Unit >= host.Units.Value:
		return "the unit is not in the bundle"
	}
	return ""
}
