package approval

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// unsupplied is the value of a resource that is registered with nothing in it.
const unsupplied = "-1"

// overrideEffects returns the options that applications get only if their charms,
// which could not be read, turn out to have them.
func overrideEffects(unread []plan.UnreadCharm) []Effect {
	var effects []Effect
	for _, u := range unread {
		effects = append(effects, settings(Set, object.Application(u.Application), plan.AspectOption, u.Overrides)...)
		for _, s := range u.Overrides {
			if s.Secret != (plan.SecretRef{}) {
				effects = append(effects, effectsOfAction(plan.GrantSecret{Secret: s.Secret, Application: u.Application})...)
			}
		}
	}
	return effects
}

// writtenOptions returns the Written of each option that an action sets.
func writtenOptions(action plan.Action) map[string]sensitive.Value {
	deploy, _ := action.(plan.Deploy)
	configure, _ := action.(plan.Configure)
	written := map[string]sensitive.Value{}
	for _, s := range slices.Concat(deploy.Options, configure.Options) {
		written[s.Name] = s.Written
	}
	return written
}

// Unread names the applications whose charms each of two plans could not read.
type Unread struct {
	Approved []string
	// Later is only ever a dry run's. Their options are matched by name alone, so
	// both plans must be of one bundle.
	Later []string
}

// WithoutSpelling drops what differs only because one of the two plans could not read
// a charm, and so has the bundle's own words, such as "web db" for "db:sql web:backend".
func (d Difference) WithoutSpelling(unread Unread) Difference {
	left := map[Effect][]int{}
	for i, e := range d.Missing {
		left[e.outline()] = append(left[e.outline()], i)
	}
	var kept Difference
	matched := map[int]bool{}
	for _, e := range d.Excess {
		untyped, candidates := e.Aspect == plan.AspectOption && slices.Contains(unread.Later, e.Object.Name), left[e.outline()]
		found := slices.IndexFunc(candidates, func(i int) bool {
			return !matched[i] && (untyped || mayBeOneRelation(e.Object, d.Missing[i].Object))
		})
		switch {
		case found >= 0:
			matched[candidates[found]] = true
		case e.Aspect != plan.AspectResource || e.Value.String() != unsupplied || !slices.Contains(unread.Approved, e.Object.Name):
			kept.Excess = append(kept.Excess, e)
		}
	}
	for i, e := range d.Missing {
		if !matched[i] {
			kept.Missing = append(kept.Missing, e)
		}
	}
	return kept
}

// outline returns an effect without its value, and a relation's without its endpoints' names.
func (e Effect) outline() Effect {
	ends := e.Object.Ends
	e.Object.Ends = object.Between(object.Endpoint{Application: ends[0].Application}, object.Endpoint{Application: ends[1].Application})
	return Effect{Verb: e.Verb, Object: e.Object, Aspect: e.Aspect, Name: e.Name}
}

// mayBeOneRelation takes an endpoint with no name to be any.
func mayBeOneRelation(a, b object.Object) bool {
	for _, x := range a.Ends {
		for _, y := range b.Ends {
			if x.Application == y.Application && x.Name != "" && y.Name != "" && x.Name != y.Name {
				return false
			}
		}
	}
	return a.Kind == object.KindRelation
}
