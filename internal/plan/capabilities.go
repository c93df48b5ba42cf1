package plan

import (
	"reflect"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// checkCapabilities refuses what Juju 3.6 can do and this controller cannot. It
// looks only at what the plan would add or change, so that a model which
// already has such a thing stays deployable.
func checkCapabilities(in Input, want wanted) diag.List {
	can := in.Model.Capabilities
	var problems diag.List
	for _, d := range in.Layout.Destinations {
		if d.ToMake() {
			problems = append(problems, checkNewMachine(in, d)...)
		}
	}
	for _, app := range want.applications {
		problems = slices.Concat(problems,
			checkNewCharm(can, app), checkLocations(can, app), checkMixedResources(can, app), checkRefreshLimits(can, app),
			checkKubernetesSettings(in.Model, app), checkOfferChanges(in.Model, app))
	}
	problems = slices.Concat(problems, checkSubordinateBases(in, want), checkImageIDs(in, want))
	// Many units of one application make the same mistake.
	return slices.CompactFunc(problems, func(a, b *diag.Problem) bool { return reflect.DeepEqual(a.Reason, b.Reason) })
}

func checkNewMachine(in Input, d layout.Destination) diag.List {
	can := in.Model.Capabilities
	var problems diag.List
	at, requester := origin(in.Bundle, d)
	if can.NoKVM && d.Container == instance.KVM {
		problems.Error(at, diag.UnsupportedKVM{For: requester})
	}
	if can.NoDirectives && d.Directive != "" {
		problems.Error(at, diag.UnsupportedDirective{For: requester, Directive: d.Directive})
	}
	if can.UbuntuOnly && d.BundleMachine != "" && !isUbuntu(d.Base) {
		problems.Error(at, diag.UnsupportedOS{For: requester, Base: d.Base.DisplayString()})
	}
	return problems
}

// origin returns the line of the bundle that asks for a machine, and what it is for.
func origin(b *bundle.Bundle, d layout.Destination) (diag.Pos, diag.Requester) {
	if m := b.Machines[d.BundleMachine]; m != nil {
		return m.At, diag.Requester{BundleMachine: m.ID}
	}
	app := b.Applications[d.Application]
	if app == nil {
		return diag.Pos{}, diag.Requester{}
	}
	requester := diag.Requester{Application: app.Name}
	for _, to := range app.To {
		if to.Container == d.Container && strings.HasSuffix(to.String(), d.Directive) {
			return to.At, requester
		}
	}
	return app.At, requester
}

// isUbuntu takes a base that is not known to be Ubuntu.
func isUbuntu(b base.Base) bool { return b.OS == "" || b.OS == base.UbuntuOS }

// checkNewCharm checks the charm of an application that is deployed or refreshed.
func checkNewCharm(can model.Capabilities, app application) diag.List {
	if app.metadata() == nil || (app.live != nil && !app.choice.Refresh) {
		return nil
	}
	var problems diag.List
	at, choice := app.spec.Charm.At, app.choice
	otherOS := slices.IndexFunc(choice.Bases, func(b base.Base) bool { return !isUbuntu(b) })
	switch {
	case can.UbuntuOnly && !isUbuntu(choice.Base):
		problems.Error(at, diag.UnsupportedOS{For: diag.Requester{Application: app.name}, Base: choice.Base.DisplayString()})
	case can.NoPodSpec && isPodSpec(choice.Metadata):
		problems.Error(at, diag.UnsupportedPodSpec{Application: app.name, Charm: choice.Name})
	case can.NeedsManifest && choice.Files != nil && len(choice.Builds) == 0:
		problems.Error(at, diag.ManifestRequired{Application: app.name, Charm: choice.Name})
	case can.UbuntuOnly && otherOS >= 0:
		problems.Error(at, diag.ManifestListsOtherOS{Application: app.name, Charm: choice.Name, Base: choice.Bases[otherOS].DisplayString()})
	}
	if can.NoLXDProfiles && choice.Profile != nil && !choice.Profile.Empty() {
		problems.Warn(at, diag.LXDProfileIgnored{Application: app.name, Charm: choice.Name})
	}
	return problems
}

// checkLocations compares text, as Juju does, so that /charm prohibits /charmed too.
func checkLocations(can model.Capabilities, app application) diag.List {
	if app.metadata() == nil || app.live != nil {
		return nil
	}
	var problems diag.List
	for name, declared := range natural.All(app.metadata().Meta.Storage) {
		for _, prefix := range can.ProhibitedLocations {
			if declared.Type == charm.StorageFilesystem && strings.HasPrefix(declared.Location, prefix) {
				subject := diag.ApplicationStorage{Application: app.name, Name: name}
				problems.Error(app.spec.Charm.At, diag.ProhibitedLocation{Storage: subject, Location: declared.Location, Prefix: prefix})
			}
		}
	}
	return problems
}

func checkMixedResources(can model.Capabilities, app application) diag.List {
	if !can.ConfusesResources || app.metadata() == nil || len(app.metadata().Meta.Containers) == 0 {
		return nil
	}
	var problems diag.List
	for _, r := range neededResources(app) {
		if r.Uploaded && r.Meta.Type != charm.TypeContainerImage {
			problems.Warn(app.spec.Resources[r.Meta.Name].At, diag.MixedResources{Application: app.name, Resource: r.Meta.Name})
		}
	}
	return problems
}

// checkRefreshLimits refuses the refreshes that only this controller would.
func checkRefreshLimits(can model.Capabilities, app application) diag.List {
	if app.metadata() == nil || app.choice.Running == nil {
		return nil
	}
	var problems diag.List
	from, to := app.choice.Running.Meta, app.metadata().Meta
	refuse := func(limit diag.RefreshLimit, name string) {
		problems.Error(app.spec.Charm.At, diag.UnsupportedRefresh{Application: app.name, Limit: limit, Name: name})
	}
	for name := range natural.All(to.Resources) {
		if _, had := from.Resources[name]; !had && can.NoNewResources {
			refuse(diag.NoNewResource, name)
		}
	}
	if !can.StrictRefresh {
		return problems
	}
	for name, old := range natural.All(from.Peers) {
		if to.Peers[name].Interface != old.Interface {
			refuse(diag.NoChangedPeer, name)
		}
	}
	for name, old := range natural.All(from.Storage) {
		switch now, kept := to.Storage[name]; {
		case !kept:
			refuse(diag.NoDroppedStorage, name)
		case now.MinimumSize > old.MinimumSize || now.CountMin > old.CountMin:
			refuse(diag.NoLargerStorage, name)
		}
	}
	return problems
}

func checkSubordinateBases(in Input, want wanted) diag.List {
	var problems diag.List
	for _, r := range want.relations {
		ends := r.relation.Ends
		x, y := in.Charms[ends[0].Application], in.Charms[ends[1].Application]
		if !in.Model.Capabilities.NoMixedBases || !r.toAdd || !r.relation.Container || x == nil || y == nil {
			continue
		}
		if !x.Base.Empty() && !y.Base.Empty() && !x.Base.IsCompatible(y.Base) {
			problems.Error(r.at, diag.UnsupportedMixedBases{Ends: ends, Bases: [2]string{x.Base.DisplayString(), y.Base.DisplayString()}})
		}
	}
	return problems
}

func checkImageIDs(in Input, want wanted) diag.List {
	var problems diag.List
	check := func(at diag.Pos, requester diag.Requester, asked constraints.Value) {
		if in.Model.Capabilities.NoImageID && asked.HasImageID() {
			problems.Error(at, diag.UnsupportedImageID{For: requester})
		}
	}
	ofModel := in.settings().Constraints
	check(ofModel.At, diag.Requester{}, ofModel.Value)
	for _, d := range in.Layout.Destinations {
		if d.ToMake() && d.BundleMachine != "" {
			at, requester := origin(in.Bundle, d)
			check(at, requester, d.Constraints)
		}
	}
	for _, app := range want.applications {
		check(app.spec.Constraints.At, diag.Requester{Application: app.name}, app.spec.Constraints.Value)
	}
	return problems
}

func checkKubernetesSettings(s *model.Snapshot, app application) diag.List {
	if !s.Kubernetes || !s.Capabilities.NoKubernetesSettings || app.metadata() == nil {
		return nil
	}
	var problems diag.List
	for name, text := range natural.All(app.spec.Options) {
		_, declared := app.declaredOptions()[name]
		if !declared && kubernetesOption.MatchString(name) {
			problems.Error(text.At, diag.UnsupportedKubernetesSetting{Application: app.name, Option: name})
		}
	}
	return problems
}

func checkOfferChanges(s *model.Snapshot, app application) diag.List {
	var problems diag.List
	for name, offer := range natural.All(app.spec.Offers) {
		live := s.Offers[name]
		if s.Capabilities.NoOfferChanges && live != nil && !slices.Equal(natural.Sorted(offer.Endpoints), live.Endpoints) {
			problems.Error(offer.At, diag.UnsupportedOfferChange{Model: s.Name, Offer: name})
		}
	}
	return problems
}
