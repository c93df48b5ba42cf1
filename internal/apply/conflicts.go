package apply

import (
	"math"

	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// share is how much of a document a change claims. Claims on one document may
// add up to whole.
type share int

const (
	whole share = math.MaxInt16
	// The controller serves about four Deploy calls at once best.
	quarter share = whole / 4
	// A sliver leaves room for any number of others, but not for a whole.
	sliver share = 1
)

// rule says what a kind of change may run beside.
type rule struct {
	// model is its claim on the one document that every new machine, container
	// and application writes.
	model share
	// application is its claim on each application that it changes.
	application share
	// once marks a call that must not simply be repeated after a passing
	// failure. The model is read again, and a new plan made.
	once bool
	// urgent starts it ahead of all else that is ready. A cloud takes minutes over
	// a machine, and a stream of Deploy calls would keep it waiting to the end.
	urgent bool
}

// rules is the one statement of what may run together. Juju retries a write
// conflict for some calls and not for others, and one that it does not retry
// can leave a unit with no machine. A kind that is not listed conflicts with nothing.
var rules = map[plan.Kind]rule{
	plan.KindAddMachines: {model: whole, once: true, urgent: true},
	plan.KindAddUnits:    {application: whole, once: true},
	plan.KindDeploy:      {model: quarter},
	plan.KindRefresh:     {application: whole},
	plan.KindExpose:      {application: whole},
	plan.KindScale:       {application: whole},
	plan.KindRelate:      {application: sliver},
	plan.KindConfigure:   {application: sliver},
	plan.KindConstrain:   {application: sliver},
	plan.KindBind:        {application: sliver},
	plan.KindOffer:       {application: sliver},
	plan.KindRemove:      {model: whole},
}

// ruleFor refines the table for what the kind alone does not tell.
func ruleFor(action plan.Action) rule {
	r := rules[action.Kind()]
	if units, ok := action.(plan.AddUnits); ok && units.Unplaced() {
		r.model = whole // Juju may make machines for them.
	}
	return r
}

// claims holds the shares taken, by application. The model's is under the empty name.
type claims map[string]share

func claimsOf(action plan.Action) claims {
	r := ruleFor(action)
	wanted := claims{"": r.model}
	for _, name := range plan.Touches(action) {
		wanted[name] = r.application
	}
	return wanted
}

// take claims all that an action needs, or nothing.
func (held claims) take(action plan.Action) bool {
	wanted := claimsOf(action)
	for name, s := range wanted {
		if held[name]+s > whole {
			return false
		}
	}
	for name, s := range wanted {
		held[name] += s
	}
	return true
}

func (held claims) release(action plan.Action) {
	for name, s := range claimsOf(action) {
		held[name] -= s
	}
}
