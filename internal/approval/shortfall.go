package approval

import (
	"errors"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// ErrShortfall is what every Shortfall wraps.
var ErrShortfall = errors.New("the model does not show what the controller accepted")

// Shortfall is the error of a run whose own changes are still to do.
type Shortfall struct{ Effects []Effect }

func (s *Shortfall) Error() string { return ErrShortfall.Error() }
func (s *Shortfall) Unwrap() error { return ErrShortfall }

// StillToDo returns the effects of an accepted change that a later snapshot does not show.
func StillToDo(r plan.Receipt, now *model.Snapshot) []Effect {
	var effects []Effect
	for _, action := range r.Remaining(now) {
		effects = append(effects, effectsOfAction(action)...)
	}
	for _, m := range r.Machines {
		effects = append(effects, lacksOfMachine(m, now)...)
	}
	for _, u := range r.Units {
		effects = append(effects, lacksOfUnit(u, now)...)
	}
	return effects
}

// lacksOfMachine needs nothing of the cloud, so it holds for a machine that is pending.
func lacksOfMachine(m plan.NewMachine, now *model.Snapshot) []Effect {
	live, asked := now.Machines[m.ID], m.Asked
	inPlace := model.ContainerOf(m.ID) == asked.Container && (m.Host == "" || m.Host == model.HostOf(m.ID))
	if live == nil || live.Dying || !inPlace {
		add := newMachine(asked)
		add.Place = Place{Machine: m.Host, NewContainer: asked.Container}
		return []Effect{add}
	}
	var effects []Effect
	if !asked.Base.Empty() && !live.Base.Empty() && !asked.Base.IsCompatible(live.Base) {
		effects = append(effects, set(object.Machine(m.ID), plan.AspectBase, "", asked.Base.DisplayString()))
	}
	if !m.HasConstraints(live, now.Capabilities) {
		effects = append(effects, set(object.Machine(m.ID), plan.AspectConstraints, "", asked.Constraints.String()))
	}
	return effects
}

// lacksOfUnit passes over a unit that has no machine yet.
func lacksOfUnit(u plan.NewUnit, now *model.Snapshot) []Effect {
	live := now.Unit(u.Name)
	switch {
	case live == nil || live.Dying:
		return []Effect{{Verb: AddUnit, Object: object.Application(model.ApplicationOf(u.Name)), Place: Place{Machine: u.Machine, JujuPicks: u.Machine == ""}}}
	case u.Machine != "" && live.Machine != "" && live.Machine != u.Machine:
		return []Effect{set(object.Unit(u.Name), plan.AspectMachine, "", u.Machine)}
	}
	return nil
}

// EntryEffect is the write of an annotation of Bundler's own. An empty value erases it.
func EntryEffect(key, value string) Effect {
	e := Effect{Verb: Add, Object: object.Object{Kind: object.KindRecordEntry, Name: key}}
	if value == "" {
		e.Verb = Remove
	}
	return e
}

// Retries reports whether the approved plan has another go at an effect of an earlier
// one, whatever the value or the place, or else removes its object.
func (a Approval) Retries(earlier Effect) bool {
	return slices.ContainsFunc(a.Effects, func(e Effect) bool {
		return e.Object == earlier.Object && (e.Verb == Remove || (e.Aspect == earlier.Aspect && e.Name == earlier.Name))
	})
}
