package plan

import (
	"maps"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// check finds what the controller would refuse midway. going lists the relations
// that the run removes.
func check(in Input, want wanted, going []object.Relation) diag.List {
	problems := slices.Concat(
		checkModel(in, want),
		checkSettings(in.Model, in.settings(), want.settings),
		warnOfOtherDeployments(in, want.ownSettings),
		checkCapabilities(in, want),
		// What a bundle has dropped can still be kept from --prune.
		in.Options.Scope.Check(in.Bundle, in.recorded().Applications),
		checkPatterns("--switch", in.Options.Switch, in.Bundle, nil),
		checkOverrides(in, want),
		checkBlockers(in, want, going),
		checkSharedMachines(in, want),
		checkRelatable(in, want),
		checkZones(in),
		checkMounts(in),
		checkSizes(in, want),
		reportUnchecked(in.Model, want.unread),
	)
	for _, m := range natural.All(in.Bundle.Machines) {
		problems = append(problems, checkConstraintSpaces(in.Model, m.Constraints)...)
	}
	hosting := findHosting(in, want)
	for _, app := range want.applications {
		problems = append(problems, slices.Concat(checkSpaces(in.Model, app), checkBoundMachines(in, app), checkKubernetes(in, app))...)
		if app.metadata() != nil {
			problems = append(problems, slices.Concat(checkCharm(in, app), checkEndpoints(app), checkStorage(in.Model, app, hosting[app.name]))...)
		}
	}
	return problems
}

func reportUnchecked(s *model.Snapshot, unread []UnreadCharm) diag.List {
	var problems diag.List
	if len(unread) > 0 {
		reason := diag.CharmsNotChecked{Applications: applicationsUnread(unread)}
		for _, u := range unread {
			for _, override := range u.Overrides {
				reason.Overrides = append(reason.Overrides, override.Name)
			}
		}
		reason.Overrides = natural.Sorted(reason.Overrides)
		problems.Note(diag.Pos{}, reason).Unchecked = diag.Charms
	}
	if s.Saved {
		problems.Note(diag.Pos{}, diag.SavedStatusNotChecked{}).Unchecked = diag.Settings
	}
	return problems
}

func checkModel(in Input, want wanted) diag.List {
	var problems diag.List
	kubernetes := in.Bundle.Kubernetes
	if kubernetes.Value && !in.Model.Kubernetes {
		problems.Error(kubernetes.At, diag.BundleNeedsKubernetes{Model: in.Model.Name})
	}
	if in.Model.Kubernetes && !kubernetes.Value {
		for _, app := range want.applications {
			if len(app.spec.To) > 0 {
				problems.Error(app.spec.To[0].At, diag.PlacedOnKubernetes{Application: app.name, Model: in.Model.Name})
			}
		}
	}
	return problems
}

// checkOverrides reports those that no charm has, if every charm is known.
func checkOverrides(in Input, want wanted) diag.List {
	unknown := func(app application) bool { return app.metadata() == nil }
	if len(want.applications) < len(in.Bundle.Applications) || slices.ContainsFunc(want.applications, unknown) {
		return nil
	}
	var problems diag.List
	for name, override := range natural.All(in.Bundle.Overrides) {
		var known []string
		for _, app := range want.applications {
			known = slices.AppendSeq(known, maps.Keys(app.declaredOptions()))
		}
		if slices.Contains(known, name) {
			continue
		}
		// A file may be shared by bundles with other charms, but --set is meant for this one.
		severity := diag.Warning
		if override.Explicit {
			severity = diag.Error
		}
		nearest, _ := diag.Nearest(name, known)
		problems.Add(severity, override.At, diag.UnknownOverride{Option: name, Nearest: nearest})
	}
	return problems
}

func checkSpaces(s *model.Snapshot, app application) diag.List {
	problems := checkConstraintSpaces(s, app.spec.Constraints)
	for _, space := range natural.All(app.spec.Bindings) {
		problems = append(problems, checkSpacesExist(s, space.At, space.Value)...)
		if slices.Contains(app.spec.Constraints.Value.ExcludeSpaces(), space.Value) {
			problems.Error(space.At, diag.BoundToExcludedSpace{Application: app.name, Space: space.Value})
		}
	}
	for _, exposure := range natural.All(app.spec.ExposedEndpoints) {
		problems = append(problems, checkSpacesExist(s, exposure.At, exposure.Spaces...)...)
	}
	return problems
}

func checkConstraintSpaces(s *model.Snapshot, cons bundle.Field[constraints.Value]) diag.List {
	return checkSpacesExist(s, cons.At, slices.Concat(cons.Value.IncludeSpaces(), cons.Value.ExcludeSpaces())...)
}

func checkSpacesExist(s *model.Snapshot, at diag.Pos, spaces ...string) diag.List {
	var problems diag.List
	for _, space := range spaces {
		if s.Spaces != nil && space != "" && !slices.Contains(s.Spaces, space) {
			problems.Error(at, diag.UnknownSpace{Space: diag.NotAmong(space, s.Spaces)})
		}
	}
	return problems
}

// checkZones refuses to ask for a machine in a zone that the cloud does not have.
func checkZones(in Input) diag.List {
	var problems diag.List
	for _, d := range in.Layout.Destinations {
		zone, inZone := strings.CutPrefix(d.Directive, "zone=")
		switch {
		case !inZone || !d.ToMake() || slices.Contains(in.Model.Zones, zone):
			continue
		case len(in.Model.Zones) == 0:
			problems.Note(diag.Pos{}, diag.ZonesNotChecked{}).Unchecked = diag.Zones
		default:
			at, _ := origin(in.Bundle, d)
			problems.Error(at, diag.UnknownZone{Zone: diag.NotAmong(zone, in.Model.Zones)})
		}
	}
	return problems
}
