package plan

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// This file keeps a removal from taking something that only has the name of the bundle's.

// withoutReusedNames leaves out what was dropped, and is not what the record says, along
// with all that cannot outlive it. Someone else has taken the name since. A prune is
// refused, and any other run takes it off the record.
func withoutReusedNames(in Input, dropped []object.Object) ([]object.Object, diag.List) {
	var reused []object.Object
	var problems diag.List
	for _, o := range filter.Keep(dropped, func(o object.Object) bool { return mayRemove(in, o) }) {
		live, recorded, differs := compareWithRecord(in, o)
		if !differs {
			continue
		}
		reused = append(reused, o)
		reason := diag.NameReused{Object: o, Live: live, Recorded: recorded, Pruning: in.Options.Prune}
		if in.Options.Prune {
			problems.Error(pruneFlag, reason)
		} else {
			problems.Warn(diag.Pos{}, reason)
		}
	}
	return filter.Keep(dropped, func(o object.Object) bool {
		return !slices.ContainsFunc(reused, func(whole object.Object) bool { return isPartOf(in.Model, o, whole) })
	}), problems
}

// compareWithRecord goes by an application's charm, a saas's URL and an offer's
// application. The first format has neither charms nor URLs.
func compareWithRecord(in Input, o object.Object) (live, recorded string, differs bool) {
	switch d := in.recorded(); o.Kind {
	case object.KindApplication:
		return in.Model.Applications[o.Name].Charm.NameOrURL(), d.Charms[o.Name], in.Model.HasNamesake(d, o.Name)
	case object.KindSaas:
		saas, recorded := in.Model.Saas[o.Name], d.SaasURLs[o.Name]
		return saas.URL, recorded, recorded != "" && !saas.Consumes(recorded)
	case object.KindOffer:
		live = in.Model.Offers[o.Name].Application
		return live, "", !slices.Contains(d.Applications, live)
	}
	return "", "", false
}

// isPartOf reports whether an object is the whole, or cannot outlive it.
func isPartOf(s *model.Snapshot, o, whole object.Object) bool {
	switch {
	case o.Kind == object.KindRelation:
		return whole.Kind != object.KindOffer && o.Ends.Joins(whole.Name)
	case o.Kind == object.KindOffer && whole.Kind == object.KindApplication:
		return s.Offers[o.Name] != nil && s.Offers[o.Name].Application == whole.Name
	}
	return o == whole
}

// checkNamesakes refuses to remove an application that runs another charm than the
// bundle's, or whose charm cannot be compared, and a saas of another offer.
func checkNamesakes(in Input, going []object.Object) diag.List {
	var problems diag.List
	for _, name := range object.IDs(object.KindApplication, going) {
		live, stated := in.Model.Applications[name].Charm, in.Bundle.Applications[name].Charm
		switch expected := cmp.Or(in.CharmNames[name], in.recorded().Charms[name]); {
		case expected == "":
			problems.Error(stated.At, diag.RemovingUncheckedCharm{Application: name, Live: live.NameOrURL(), Path: stated.Path})
		case expected != live.Name:
			problems.Error(stated.At, diag.RemovingNamesake{Object: object.Application(name), Live: live.NameOrURL(), Expected: expected})
		}
	}
	for _, name := range object.IDs(object.KindSaas, going) {
		// The record vouches for one that was consumed before the bundle changed its URL.
		live, stated := in.Model.Saas[name], in.Bundle.Saas[name]
		if !live.Consumes(stated.URL) && !live.Consumes(in.recorded().SaasURLs[name]) {
			problems.Error(stated.At, diag.RemovingNamesake{Object: object.Saas(name), Live: live.URL, Expected: stated.URL})
		}
	}
	return problems
}
