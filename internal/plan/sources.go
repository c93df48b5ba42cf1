package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// This file keeps a forgotten overlay or --var from reading as a wish to remove
// what it supplied.

func isObject(s diag.Supply) bool { return !s.UnitCount }

func suppliesOf(objects []object.Object, unitCounts []string) []diag.Supply {
	var supplies []diag.Supply
	for _, o := range objects {
		supplies = append(supplies, diag.Supply{Object: o})
	}
	for _, name := range unitCounts {
		supplies = append(supplies, diag.Supply{Object: object.Application(name), UnitCount: true})
	}
	return supplies
}

func supplied(s record.Source) []diag.Supply {
	return suppliesOf(s.Objects, s.UnitCounts)
}

// withSupplies returns the source with exactly the given supplies.
func withSupplies(s record.Source, supplies []diag.Supply) record.Source {
	var objects []object.Object
	var counts []string
	for _, supply := range supplies {
		if supply.UnitCount {
			counts = append(counts, supply.Object.Name)
		} else {
			objects = append(objects, supply.Object)
		}
	}
	s.Objects, s.UnitCounts = object.Sorted(objects), natural.Sorted(counts)
	return s
}

// givenSources returns the run's variables that set unit counts, and its overlays
// but for the empty ones and the placeholders.
func givenSources(in Input, want wanted) (given []record.Source) {
	for _, overlay := range in.Bundle.OverlayFiles {
		if !overlay.Placeholder && !overlay.Blank {
			given = append(given, overlaySource(overlay, want))
		}
	}
	counts := map[string][]string{}
	for name, app := range natural.All(in.Bundle.Applications) {
		if app.UnitsVariable != "" {
			counts[app.UnitsVariable] = append(counts[app.UnitsVariable], name)
		}
	}
	for variable, applications := range natural.All(counts) {
		given = append(given, record.Source{Kind: record.Variable, Name: variable, UnitCounts: applications})
	}
	return given
}

// placeholders names the overlays that hold only {}.
type placeholders struct {
	// given are the run's, and standing those on record beside the other sources. A site
	// may always give an overlay that it has nothing to put in yet, and that retires nothing.
	given, standing []string
}

func placeholdersOf(in Input) placeholders {
	var p placeholders
	for _, overlay := range filter.Keep(in.Bundle.OverlayFiles, func(o bundle.Overlay) bool { return o.Placeholder }) {
		p.given = append(p.given, recordableName(overlay))
	}
	p.standing = placeholderNames(in.Model.Record.SourcesOf(in.Options.Name, natural.Keys(in.Bundle.Applications)))
	return p
}

func placeholderNames(sources []record.Source) []string {
	var names []string
	for _, s := range filter.Keep(sources, isPlaceholder) {
		names = append(names, s.Name)
	}
	return names
}

func isPlaceholder(s record.Source) bool { return s.Kind == record.Placeholder }

// recordableName replaces the bytes that the record, which is JSON, would store as others.
func recordableName(overlay bundle.Overlay) string {
	return strings.ToValidUTF8(overlay.Name, "?")
}

func overlaySource(overlay bundle.Overlay, want wanted) record.Source {
	objects := slices.Concat(
		object.Named(object.KindApplication, overlay.Applications),
		object.Named(object.KindOffer, overlay.Offers),
		object.Named(object.KindSaas, overlay.Saas),
		object.Named(object.KindSecret, overlay.Secrets),
	)
	written := map[diag.Pos]bool{}
	for _, r := range overlay.Relations {
		written[r.At] = true
	}
	for _, r := range want.relations {
		if written[r.at] {
			objects = append(objects, r.relation.ID().Object())
		}
	}
	return record.Source{Kind: record.Overlay, Name: recordableName(overlay), Objects: object.Sorted(objects), UnitCounts: overlay.UnitCounts}
}

// recordedSources leaves out the placeholders, and returns none once the whole deployment has gone.
func recordedSources(in Input) []record.Source {
	applications := natural.Keys(in.Bundle.Applications)
	isLive := func(name string) bool { return in.Model.Applications[name] != nil }
	if !slices.ContainsFunc(slices.Concat(applications, in.recorded().Applications), isLive) {
		return nil
	}
	return slices.DeleteFunc(in.Model.Record.SourcesOf(in.Options.Name, applications), isPlaceholder)
}

// checkSources warns of each overlay that the run lacks, and refuses to prune
// what a missing source supplied.
func checkSources(in Input, want wanted, r removal) diag.List {
	var problems diag.List
	given, stubs := givenSources(in, want), placeholdersOf(in)
	atRisk := suppliesOf(r.before.dropped, r.before.oversized)
	going := suppliesOf(r.objects, oversizedApplications(r.units, r.scales))
	missing := func(sources []record.Source) []record.Source {
		var found []record.Source
		for i, standIn := range findStandIns(sources, given, stubs, atRisk) {
			if standIn == noStandIn {
				found = append(found, sources[i])
			}
		}
		return found
	}
	for _, other := range missing(in.Model.Record.SourcesOfOthers(in.Options.Name, natural.Keys(in.Bundle.Applications))) {
		if lost := filter.Among(supplied(other), going); len(lost) > 0 {
			problems.Error(pruneFlag, diag.UnnamedBundleSourceMissing{Source: nameSource(other), Pruned: lost})
		}
	}
	for _, old := range missing(recordedSources(in)) {
		if lost := filter.Among(supplied(old), going); len(lost) > 0 {
			problems.Error(pruneFlag, diag.RecordedSourceMissing{Source: nameSource(old), Pruned: lost})
		} else if old.Kind == record.Overlay || len(filter.Among(supplied(old), atRisk)) > 0 {
			problems.Warn(diag.Pos{}, diag.RecordedSourceMissing{Source: nameSource(old)})
		}
	}
	if had, has := in.recorded().Overlays, len(in.Bundle.OverlayFiles); has < had && !r.empty() {
		problems.Error(pruneFlag, diag.FewerOverlaysThanRecorded{Deployment: in.Options.Name, Recorded: had, Given: has})
	}
	return problems
}

func nameSource(s record.Source) diag.RecordedSource {
	return diag.RecordedSource{Name: s.Name, Variable: s.Kind == record.Variable}
}

// nextSources returns what the record should hold of the bundle's sources, while
// the model still has what is left. That stays credited to the source that
// supplied it, so that a later run is guarded too.
func nextSources(in Input, want wanted, r removal, left unwanted) *record.Sources {
	recorded := recordedSources(in)
	given, stubs := givenSources(in, want), placeholdersOf(in)
	// The run cannot tell whether an application out of its scope is oversized.
	unknown := filter.Without(natural.Keys(in.Bundle.Applications), in.applicationsInScope())
	stays := suppliesOf(left.dropped, slices.Concat(left.oversized, unknown))
	list, leftToRetire := slices.Clone(given), false
	for i, standIn := range findStandIns(recorded, given, stubs, suppliesOf(r.before.dropped, r.before.oversized)) {
		old := recorded[i]
		leftover := filter.Among(supplied(old), stays)
		switch {
		case standIn >= 0:
			list[standIn] = withSupplies(list[standIn], append(supplied(list[standIn]), leftover...))
		case standIn == noStandIn && old.Kind == record.Overlay:
			list, leftToRetire = append(list, old), true
		case len(leftover) > 0:
			list = append(list, withSupplies(old, leftover))
			leftToRetire = leftToRetire || standIn == retired
		}
	}
	standing := stubs.standing
	if !leftToRetire {
		standing = slices.Concat(standing, stubs.given)
	}
	if len(list) > 0 {
		for _, name := range natural.Sorted(standing) {
			list = append(list, record.Source{Kind: record.Placeholder, Name: name})
		}
	}
	slices.SortStableFunc(list, func(a, b record.Source) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), natural.Compare(a.Name, b.Name))
	})
	return &record.Sources{Deployment: in.Options.Name, Applications: natural.Keys(in.Bundle.Applications), List: list}
}
