package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/permission"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// Remaining plans an accepted change again. It returns the actions that are still
// to do, by a snapshot that was read afterwards with NeedsToCheck.
//
// It goes by the model alone, and never by the record or a store. It looks only at
// what the controller writes before it answers, and not at what agents then make of
// that. Whatever the snapshot cannot tell counts as done.
func (r Receipt) Remaining(now *model.Snapshot) []Action {
	switch a := r.Action.(type) {
	case Record, Gate, Await, Recheck:
		return nil
	case Upload, AddResources:
		// These show only in the Deploy or the Refresh that takes them up.
		return nil
	case RunAction:
		// It is done only once its unit has said so.
		return nil
	case AddMachines, AddUnits:
		// No action mends a machine or moves a unit, so NewMachine and NewUnit are held against the model.
		return nil
	case Deploy, Refresh, Configure, Constrain, UpdateStorage, Bind, Expose, Scale:
		live := now.Applications[Touches(a)[0]]
		if live == nil || live.Dying {
			return []Action{a}
		}
		return r.remainingOf(live)
	case ConfigureModel, ConstrainModel, CreatePool, UpdatePool:
		return remainingSettings(a, now)
	case Annotate:
		return remainingAnnotations(a, now)
	case Relate:
		return unless(slices.ContainsFunc(now.Relations, func(live model.Relation) bool { return covers(a.Relation, live.ID()) }), a)
	case Offer:
		live := now.Offers[a.Name]
		return unless(live != nil && live.Application == a.Application && slices.Equal(live.Endpoints, a.Endpoints), a)
	case Grant:
		return unless(showsAccess(now, a), a)
	case Consume:
		return unless(now.Saas[a.Name] != nil && !now.Saas[a.Name].Dying, a)
	case CreateSecret:
		live := now.Secrets.Named(a.Name)
		return unless(mayHold(live, a.Content) && live.Description == a.Description, a)
	case UpdateSecret:
		return unless(mayHold(now.Secrets.At(a.Secret.URI), a.Content), a)
	case GrantSecret:
		live := now.Secrets.At(a.Secret.URI)
		return unless(live != nil && (mayRead(live, a.Application) || now.Capabilities.HidesSecretGrants), a)
	case RevokeSecret:
		live := now.Secrets.At(a.Secret.URI)
		return unless(live == nil || !mayRead(live, a.Application), a)
	case Remove:
		if a.What == object.KindMachine && a.Force {
			// It looks alive until the controller has got round to it. The plan waits for that.
			return nil
		}
		a.Objects = filter.Keep(a.Objects, func(o object.Object) bool { return surelyStays(now, o) })
		return unless(len(a.Objects) == 0, a)
	}
	// Passing over it would let the controller ignore it unnoticed.
	panic(fmt.Sprintf("a change of kind %q cannot be checked", r.Action.Kind()))
}

func unless(done bool, action Action) []Action {
	if done {
		return nil
	}
	return []Action{action}
}

// remainingAnnotations passes over a machine that is going, as the run may have
// removed its last unit.
func remainingAnnotations(a Annotate, now *model.Snapshot) []Action {
	var live map[string]string
	if a.Application == "" {
		m := now.Machines[a.Machine]
		if m == nil || m.Dying {
			return nil
		}
		live = m.Annotations
	} else if app := now.Applications[a.Application]; app != nil && app.Settings != nil {
		live = app.Settings.Annotations
	}
	a.Values = filter.Keep(a.Values, func(s Setting) bool { return s.New.Reveal() != live[s.Name] })
	return unless(len(a.Values) == 0, a)
}

// showsAccess allows for a user who had more than was granted, as an offer's maker does.
func showsAccess(now *model.Snapshot, a Grant) bool {
	offer := now.Offers[a.Offer]
	if offer == nil || offer.Access == nil {
		return offer != nil
	}
	if now.Capabilities.Implies(offer, a.User, a.New) {
		return true
	}
	var has permission.Access
	for user, access := range natural.All(offer.Access) {
		if strings.EqualFold(names.UserID(user), names.UserID(a.User)) {
			has = permission.Access(access)
		}
	}
	wanted := permission.Access(a.New)
	if permission.Access(a.Old).GreaterOfferAccessThan(wanted) {
		return has == wanted
	}
	return has == wanted || has.GreaterOfferAccessThan(wanted)
}

// mayHold reports whether a secret exists, and has the content or no checksum to tell by.
func mayHold(live *model.Secret, content model.SecretContent) bool {
	return live != nil && (live.Checksum.Reveal() == "" || live.Checksum == content.Checksum())
}

// surelyStays reports whether an object is in the model, and not on its way out.
func surelyStays(now *model.Snapshot, o object.Object) bool {
	switch o.Kind {
	case object.KindApplication:
		app := now.Applications[o.Name]
		return app != nil && !app.Dying
	case object.KindUnit:
		u := now.Unit(o.Name)
		return u != nil && !u.Dying
	case object.KindMachine:
		m := now.Machines[o.Name]
		return m != nil && !m.Dying
	case object.KindSaas:
		// One that is terminated looks the same while it goes.
		saas := now.Saas[o.Name]
		return saas != nil && !saas.Dying && !saas.Terminated()
	case object.KindOffer:
		return now.Offers[o.Name] != nil
	case object.KindSecret:
		return now.Secrets.Named(o.Name) != nil
	}
	// Status shows a dying relation as a normal one.
	return false
}
