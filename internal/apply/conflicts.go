package apply

import (
	"math"

	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Share is how much of a document a change claims. Claims on one document may
// add up to Whole.
type Share int

// The shares.
const (
	Whole   Share = math.MaxInt16
	Quarter Share = Whole / 4
	// Sliver leaves room for any number of others, but not for a Whole.
	Sliver Share = 1
)

// Rule says what a kind of change may run beside. The zero Rule conflicts with nothing.
type Rule struct {
	// Model is its claim on the one document that every new machine, container
	// and application writes.
	Model Share
	// Application is its claim on each application that it changes.
	Application Share
	// Once marks a call that must not simply be repeated after a passing
	// failure. The model is read again, and a new plan made.
	Once bool
	// Urgent starts it ahead of all else that is ready.
	Urgent bool
}

// Rules is a controller's statement of what may run together.
type Rules map[plan.Kind]Rule

// MayOverlap reports whether all the actions may be under way at once.
func (rules Rules) MayOverlap(actions ...plan.Action) bool {
	held := claims{}
	for _, action := range actions {
		if !held.take(rules.claimsOf(action)) {
			return false
		}
	}
	return true
}

// claims holds shares by application. The model's is under the empty name.
type claims map[string]Share

func (rules Rules) claimsOf(action plan.Action) claims {
	rule := rules[action.Kind()]
	wanted := claims{"": rule.Model}
	if units, ok := action.(plan.AddUnits); ok && units.Unplaced() {
		// Juju may make machines for them.
		wanted[""] = rules[plan.KindAddMachines].Model
	}
	if annotate, ok := action.(plan.Annotate); ok && annotate.Application != "" {
		// This changes nothing that the application does, but it is a write beside it.
		wanted[annotate.Application] = rule.Application
	}
	for _, name := range plan.Touches(action) {
		wanted[name] = rule.Application
	}
	return wanted
}

// take claims all that is wanted, or nothing.
func (held claims) take(wanted claims) bool {
	for name, share := range wanted {
		if held[name]+share > Whole {
			return false
		}
	}
	for name, share := range wanted {
		held[name] += share
	}
	return true
}

func (held claims) release(taken claims) {
	for name, share := range taken {
		held[name] -= share
	}
}
