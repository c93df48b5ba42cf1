// Package approval answers one question: is this plan within that one? It is, if
// it has only changes that the other has, to the same values, revisions and
// machines, and only losses that the other lists. What has been done in between
// simply drops out. The same effects name what a model lacks of a plan that has been applied.
//
// An approval is a list of effects, such as "add a unit on that machine", with no order
// and whatever the old values. So one comparison serves a prompt, a saved plan and the
// last look before a removal.
package approval

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Approval is all that a plan would do, for a later plan to be held against.
type Approval struct {
	// NextMachine tells the machines that were made since the plan: they have this
	// number or a higher one.
	NextMachine int
	// Effects may hold one effect several times, such as a unit on a new machine.
	Effects []Effect
	// Seal is how the values of the effects that are Sealed were hashed.
	Seal func(Effect) string
}

// Of returns what a yes to the plan allows.
func Of(p *plan.Plan) Approval {
	a := Approval{NextMachine: p.Model.NextMachine}
	for _, found := range effectsOf(p) {
		a.Effects = append(a.Effects, found.effect)
	}
	a.Effects = append(a.Effects, overrideEffects(p.Unread)...)
	return a
}

// Sealed returns the approval with a seal in place of each secret value.
func (a Approval) Sealed(seal func(Effect) string) Approval {
	a.Effects, a.Seal = slices.Clone(a.Effects), seal
	for i, e := range a.Effects {
		if e.Value.IsSecret() {
			a.Effects[i] = e.withSeal(seal(e))
		}
	}
	return a
}

// Difference is how a later plan differs from an approved one.
type Difference struct {
	// Excess is what only the later plan does. It is within the other if this is empty.
	Excess []Effect
	// Missing is what only the approved plan does, which may have been done since.
	Missing []Effect
	// Undone is what only the approved plan does, and is known not to have been done.
	Undone []Effect
}

// Excess returns the effects of a later plan that the approval does not cover.
func (a Approval) Excess(later *plan.Plan) []Effect {
	return a.Compare(later).Excess
}

// Compare holds a later plan against the approval.
func (a Approval) Compare(later *plan.Plan) Difference {
	allowance, places := newAllowance(a), newPlaces(later, a.NextMachine)
	// Exact matches go first, so that no looser match uses up what one of them needs.
	unmatched := filter.Keep(effectsOf(later), func(found planned) bool { return !allowance.take(found.effect) })
	var difference Difference
	for _, found := range unmatched {
		e := found.effect
		if e.Verb == RemoveStranded && allowance.growing[model.ApplicationOf(e.Object.Name)] {
			// A call that is cut short can leave such a unit, and it holds nothing.
			continue
		}
		if e.Verb == Lose && slices.Contains(later.Losses.Subordinates, e.Object.Name) && allowance.isCutFromGrowing(model.ApplicationOf(e.Object.Name)) {
			// A unit that the plan has added gets a subordinate before their relation goes.
			continue
		}
		if found.restores && allowance.refreshed[e.Object.Name] {
			// It is the end of that refresh.
			continue
		}
		if found.written.IsSecret() && allowance.take(e.withValue(found.written)) {
			// The approved plan could not read the charm, and has "yes" for "true".
			continue
		}
		covered := slices.ContainsFunc(places.asFirstPlanned(found.destination, found.besideUnit), func(earlier Place) bool {
			e.Place = earlier
			return allowance.take(e)
		})
		if !covered {
			difference.Excess = append(difference.Excess, found.effect)
		}
	}
	difference.Missing = filter.Keep(a.Effects, allowance.take)
	return difference
}

// allowance counts what is left of an approval.
type allowance struct {
	left map[Effect]int
	// sealed holds the effects whose values are sealed, without their seals.
	sealed map[Effect]bool
	seal   func(Effect) string
	// growing holds the applications that get units, and refreshed those that get a charm or a resource.
	growing, refreshed map[string]bool
	// unrelated lists the relations that are removed.
	unrelated []object.Relation
}

func newAllowance(a Approval) allowance {
	al := allowance{left: map[Effect]int{}, sealed: map[Effect]bool{}, seal: a.Seal, growing: map[string]bool{}, refreshed: map[string]bool{}}
	for _, e := range a.Effects {
		al.left[e.comparable()]++
		if e.Sealed != "" {
			al.sealed[e.withSeal("")] = true
		}
		if e.Verb == AddUnit {
			al.growing[e.Object.Name] = true
		}
		if e.Aspect == plan.AspectCharm || e.Aspect == plan.AspectResource {
			al.refreshed[e.Object.Name] = true
		}
		if e.Verb == Remove && e.Object.Kind == object.KindRelation {
			al.unrelated = append(al.unrelated, e.Object.Ends)
		}
	}
	return al
}

// isCutFromGrowing reports whether an application loses a relation to one that gets units.
func (al allowance) isCutFromGrowing(application string) bool {
	return slices.ContainsFunc(al.unrelated, func(r object.Relation) bool {
		return r.Joins(application) && (al.growing[r[0].Application] || al.growing[r[1].Application])
	})
}

// take uses up one effect, and reports whether there was one left.
func (al allowance) take(e Effect) bool {
	if e.Sealed == "" && al.sealed[e.withSeal("")] {
		e = e.withSeal(al.seal(e))
	}
	if al.left[e.comparable()] == 0 {
		return false
	}
	al.left[e.comparable()]--
	return true
}
