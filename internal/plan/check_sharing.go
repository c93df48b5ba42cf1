package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// This file checks two bundles that one run applies to one model.

// CheckApart refuses a plan that changes or removes something that another bundle states.
// A removal may not even state it, since the second would take what the first has left.
func CheckApart(p *Plan, own, other *bundle.Bundle, removal bool) diag.List {
	affected := p.Removed()
	if removal {
		affected = statedObjects(own, nil)
	}
	for _, c := range p.Changes {
		switch a := c.Action.(type) {
		case Relate:
			// It changes neither application.
		case Consume:
			affected = append(affected, object.Saas(a.Name))
		case CreateSecret:
			affected = append(affected, object.Secret(a.Name))
		case UpdateSecret:
			affected = append(affected, object.Secret(a.Secret.Name))
		case Offer:
			affected = append(affected, object.Offer(a.Name))
		case Annotate:
			affected = append(affected, object.Application(a.Application))
		case Remove:
			for _, unit := range object.IDs(object.KindUnit, a.Objects) {
				affected = append(affected, object.Application(model.ApplicationOf(unit)))
			}
		default:
			affected = append(affected, object.Named(object.KindApplication, Touches(a))...)
		}
	}
	var problems diag.List
	if shared := filter.Among(statedObjects(other, nil), affected); len(shared) > 0 {
		problems.Error(diag.Pos{}, diag.StatedByOtherBundle{Objects: shared})
	}
	return problems
}

// CheckMachinesApart refuses a plan that has chosen an empty machine which an earlier one fills.
func CheckMachinesApart(earlier, later *Plan, of *bundle.Bundle) diag.List {
	var problems diag.List
	for _, mapping := range later.Layout.Mappings {
		chosen := mapping.Reason == layout.Auto || mapping.FoundBy == layout.Auto
		fills := func(d layout.Destination) bool { return model.HostOf(d.Machine.ID) == mapping.Machine.ID }
		if chosen && slices.ContainsFunc(earlier.Layout.Destinations, fills) {
			problems.Error(of.Machines[mapping.ID].At, diag.MachineTakenByOtherBundle{BundleMachine: mapping.ID, Machine: mapping.Machine})
		}
	}
	return problems
}

// CheckSettingsAgree refuses each setting of a bundle that an earlier one gives the same model another value of.
func CheckSettingsAgree(s *model.Snapshot, earlier, later *bundle.Bundle) diag.List {
	// Each bundle's own plan reports its other problems.
	first, _ := readSettings(s, earlier.Model)
	second, _ := readSettings(s, later.Model)
	var problems diag.List
	for _, setting := range second {
		for _, other := range first {
			if other.id == setting.id && other.value.Reveal() != setting.value.Reveal() {
				problems.Error(setting.at, diag.SettingOfOtherBundle{Setting: setting.id, OtherAt: other.at})
			}
		}
	}
	return problems
}
