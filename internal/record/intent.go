package record

import (
	"errors"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
)

// Intent is written before machines or units are added, and erased once they
// all are. A run that finds one knows that it follows an interruption.
//
// It is needed because Juju lets no marker be attached to a new machine, and goes on
// with a call after its client has gone. Units are recorded once for the whole plan,
// since a write before each call would slow every deploy. The price is that a run
// which was killed is followed by a wait for quiet.
type Intent struct {
	Applications []string `json:"applications"`
	// Run identifies the run that wrote it.
	Run string `json:"run,omitempty"`
	// Seen lists the machines that were there before.
	Seen     []string  `json:"seen,omitempty"`
	Requests []Request `json:"requests,omitempty"`
	// Bases holds the base chosen for each application that is not deployed yet.
	// The machines that a run makes could lead the next run to choose another.
	Bases map[string]string `json:"bases,omitempty"`
	// Units holds how many units each growing application is to have. It is nil in
	// the first format, which leaves that unknown.
	Units map[string]int `json:"units,omitempty"`
	// Answered says that the controller has replied to every call that the run
	// made, so nothing more will appear.
	Answered bool `json:"answered,omitempty"`
}

// Request is all that tells one requested machine from another, since Juju
// lets no marker be attached to it.
type Request struct {
	Base        string `json:"base"`
	Constraints string `json:"constraints,omitempty"`
	Parent      string `json:"parent,omitempty"`
	Container   string `json:"container,omitempty"`
	// Directive is for the cloud, such as "zone=az1" or a MAAS host's name.
	Directive string `json:"directive,omitempty"`
	// BundleMachine, or else Application, is what the machine is for.
	BundleMachine string `json:"bundle-machine,omitempty"`
	Application   string `json:"application,omitempty"`
	// Machine is set once a later run has found which machine came of the request.
	Machine string `json:"machine,omitempty"`
}

// Parse returns the base and constraints that were asked for. Compare these and not
// their texts, which another release may have spelled in another way.
func (r Request) Parse() (base.Base, constraints.Value, error) {
	asked, err := constraints.ParseReported(r.Constraints)
	if r.Base == "" {
		return base.Base{}, asked, err
	}
	on, baseErr := base.ParseBaseFromString(r.Base)
	return on, asked, errors.Join(baseErr, err)
}

// isReadable reports whether all of its bases and constraints can be parsed.
func (i Intent) isReadable() bool {
	for _, r := range i.Requests {
		if _, _, err := r.Parse(); err != nil {
			return false
		}
	}
	for _, text := range i.Bases {
		if _, err := base.ParseBaseFromString(text); err != nil {
			return false
		}
	}
	return true
}

// fitsFirstFormat reports whether the first format has a place for all of it.
func (i Intent) fitsFirstFormat() bool {
	extended := func(r Request) bool { return r.Directive+r.BundleMachine+r.Application+r.Machine != "" }
	return i.Run == "" && len(i.Units) == 0 && !i.Answered && !slices.ContainsFunc(i.Requests, extended)
}

// IntentsFor returns the intents that concern any of the applications.
func (r Record) IntentsFor(applications []string) []Intent {
	return filter.Keep(r.Intents, func(i Intent) bool { return filter.Overlap(i.Applications, applications) })
}

// Intend writes an intent in place of any for the same applications.
func (r *Record) Intend(intent Intent) {
	r.EraseIntents(intent.Applications)
	r.Intents = append(r.Intents, intent)
}

// EraseIntents erases the intents that concern any of the applications.
func (r *Record) EraseIntents(applications []string) {
	r.Intents = filter.Keep(r.Intents, func(i Intent) bool { return !filter.Overlap(i.Applications, applications) })
}
