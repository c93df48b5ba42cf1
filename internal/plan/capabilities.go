package plan

import (
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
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
		problems = append(problems, slices.Concat(checkNewCharm(can, app), checkRefreshLimits(can, app), checkKubernetesSettings(in.Model, app), checkOfferChanges(in.Model, app))...)
	}
	problems = slices.Concat(problems, checkSubordinateBases(in, want), checkImageIDs(in, want))
	// Many units of one application make the same mistake.
	return slices.CompactFunc(problems, func(a, b *diag.Problem) bool { return a.Text().Message == b.Text().Message })
}

func checkNewMachine(in Input, d layout.Destination) diag.List {
	can := in.Model.Capabilities
	var problems diag.List
	at, subject := origin(in.Bundle, d)
	if can.NoKVM && d.Container == instance.KVM {
		problems.Errorf(at, "%s: this controller cannot make kvm containers", subject).
			Hintf("use lxd, with the constraint virt-type=virtual-machine")
	}
	if can.NoDirectives && d.Directive != "" {
		problem := problems.Errorf(at, "%s: this controller cannot ask the cloud for %s", subject, d.Directive)
		if zone, isZone := strings.CutPrefix(d.Directive, "zone="); isZone {
			problem.Hintf("use a bundle machine with constraints: zones=%s", zone)
		} else {
			problem.Hintf("give that host a tag of its own, and use a bundle machine with constraints: tags=TAG")
		}
	}
	if can.UbuntuOnly && d.BundleMachine != "" && !isUbuntu(d.Base) {
		problems.Errorf(at, "%s: this controller runs only Ubuntu, not %s", subject, d.Base.DisplayString())
	}
	return problems
}

// origin returns the line of the bundle that asks for a machine, and what it is for.
func origin(b *bundle.Bundle, d layout.Destination) (at diag.Pos, subject string) {
	if m := b.Machines[d.BundleMachine]; m != nil {
		return m.At, "bundle machine " + m.ID
	}
	app := b.Applications[d.Application]
	if app == nil {
		return diag.Pos{}, "a new machine"
	}
	for _, to := range app.To {
		if to.Container == d.Container && strings.HasSuffix(to.String(), d.Directive) {
			return to.At, app.Name
		}
	}
	return app.At, app.Name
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
	if can.UbuntuOnly && !isUbuntu(choice.Base) {
		problems.Errorf(at, "%s: this controller runs only Ubuntu, not %s", app.name, choice.Base.DisplayString())
	}
	if can.NeedsManifest && choice.Files != nil && choice.Files.Charm.Manifest == nil {
		problems.Errorf(at, "%s: charm %s has no manifest.yaml, and this controller needs one", app.name, choice.Name).
			Hintf("pack it with charmcraft, or add a manifest.yaml that lists its bases")
	}
	if can.NoLXDProfiles && choice.Profile != nil && !choice.Profile.Empty() {
		problems.Warnf(at, "%s: this controller ignores the LXD profile of charm %s", app.name, choice.Name)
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
	refuse := func(what, name string) {
		problems.Errorf(app.spec.Charm.At, "%s: this controller cannot refresh to a charm %s: %s", app.name, what, name).
			Hintf("stay on the charm that it runs, or deploy the new one under another name")
	}
	for name := range natural.All(to.Resources) {
		if _, had := from.Resources[name]; !had && can.NoNewResources {
			refuse("with a new resource", name)
		}
	}
	if !can.StrictRefresh {
		return problems
	}
	for name, old := range natural.All(from.Peers) {
		if to.Peers[name].Interface != old.Interface {
			refuse("that drops or changes a peer endpoint", name)
		}
	}
	for name, old := range natural.All(from.Storage) {
		switch now, kept := to.Storage[name]; {
		case !kept:
			refuse("that drops storage", name)
		case now.MinimumSize > old.MinimumSize || now.CountMin > old.CountMin:
			refuse("that needs more storage", name)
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
			problems.Errorf(r.at, "cannot relate %s (%s) and %s (%s): this controller needs a subordinate to have its principal's base",
				ends[0], x.Base.DisplayString(), ends[1], y.Base.DisplayString()).
				Hintf("deploy the subordinate's charm once for each base")
		}
	}
	return problems
}

func checkImageIDs(in Input, want wanted) diag.List {
	var problems diag.List
	check := func(at diag.Pos, subject string, asked constraints.Value) {
		if in.Model.Capabilities.NoImageID && asked.HasImageID() {
			problems.Errorf(at, "%s: this controller would ignore the constraint image-id", subject).Hintf("it came with Juju 3.2")
		}
	}
	for _, d := range in.Layout.Destinations {
		if d.ToMake() && d.BundleMachine != "" {
			at, subject := origin(in.Bundle, d)
			check(at, subject, d.Constraints)
		}
	}
	for _, app := range want.applications {
		check(app.spec.Constraints.At, app.name, app.spec.Constraints.Value)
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
			problems.Errorf(text.At, "%s: this controller has no setting %s", app.name, name).
				Hintf("drop it, and relate the application to an ingress charm")
		}
	}
	return problems
}

func checkOfferChanges(s *model.Snapshot, app application) diag.List {
	var problems diag.List
	for name, offer := range natural.All(app.spec.Offers) {
		live := s.Offers[name]
		if s.Capabilities.NoOfferChanges && live != nil && !slices.Equal(natural.Sorted(offer.Endpoints), live.Endpoints) {
			problems.Errorf(offer.At, "offer %s: this controller cannot change the endpoints of an offer", name).
				Hintf("offer them under another name, or first run: juju remove-offer %s", name)
		}
	}
	return problems
}
