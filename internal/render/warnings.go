package render

import (
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// warnings reports what the bundle format cannot say, and the placements that
// "juju deploy" cannot read.
func warnings(b *bundle.Bundle) diag.List {
	var problems diag.List
	for name, override := range natural.All(b.Overrides) {
		problems.Warn(override.At, diag.OverrideNotRendered{Option: name})
	}
	for _, app := range natural.All(b.Applications) {
		for _, placement := range app.To {
			if target := refusedTarget(b, placement); target != "" {
				problems.Warn(placement.At, diag.JujuRefusesPlacement{Placement: placement.String(), Target: target})
			}
		}
	}
	return problems
}

// refusedTarget returns "" for a placement that "juju deploy" reads.
func refusedTarget(b *bundle.Bundle, p bundle.Placement) diag.RefusedTarget {
	host := b.Applications[p.Name]
	switch {
	case p.Target == bundle.OnHost || p.Target == bundle.InZone:
		return diag.RefusedHostOrZone
	case p.Beside() && host == nil:
		return diag.RefusedOutsideApplication
	case p.Target == bundle.BesideUnit && p.Unit >= host.Units.Value:
		return diag.RefusedOutsideUnit
	}
	return ""
}
