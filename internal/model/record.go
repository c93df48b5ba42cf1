package model

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Record is what Bundler remembers in a model. Its methods never write to a
// slice in place, so a Clone is independent.
type Record struct {
	// Bindings is keyed by logical ID. Entries under one ID belong to different
	// bundles, and so share no application.
	Bindings map[string][]Binding
	// Created lists, by application, the machines made for its "new" slots.
	Created     map[string][]string
	Deployments map[string]Deployment
	// Digests maps a local charm's URL to the digest of its files.
	Digests map[string]string
	Intents []Intent
	// Damaged lists the keys of entries that could not be read.
	Damaged []string
}

// Binding remembers which machine a bundle's logical machine stands for.
type Binding struct {
	ID       string `json:"id"`
	Machine  string `json:"machine"`
	Hostname string `json:"hostname,omitempty"`
	// Applications are the bundle's own that it places there.
	Applications []string `json:"applications"`
	// Others are the other applications that were there.
	Others []string `json:"others,omitempty"`
	// Created says that Bundler made the machine.
	Created bool `json:"created,omitempty"`
	// New says that the machine is what a "new" map entry means from now on.
	New bool `json:"new,omitempty"`
}

// Deployment lists what a named bundle has put in the model.
type Deployment struct {
	Name         string   `json:"name"`
	Applications []string `json:"applications,omitempty"`
	Offers       []string `json:"offers,omitempty"`
	Saas         []string `json:"saas,omitempty"`
	// Relations holds each relation's Key.
	Relations []string `json:"relations,omitempty"`
	Overlays  int      `json:"overlays"`
}

// Intent is written before machines or units are added, and erased once they
// all are. A run that finds one knows that it follows an interruption.
type Intent struct {
	Applications []string `json:"applications"`
	// Seen lists the machines that were there before.
	Seen     []string  `json:"seen,omitempty"`
	Requests []Request `json:"requests,omitempty"`
	// Bases holds the base chosen for each application that is not deployed yet.
	// The machines that a run makes could sway the next to choose another.
	Bases map[string]string `json:"bases,omitempty"`
}

// Request is all that tells one requested machine from another, since Juju
// lets no marker be attached to it.
type Request struct {
	Base        string `json:"base"`
	Constraints string `json:"constraints,omitempty"`
	Parent      string `json:"parent,omitempty"`
	Container   string `json:"container,omitempty"`
}

// Clone returns a record that can be changed without changing r.
func (r Record) Clone() Record {
	r.Bindings, r.Created = cloneMap(r.Bindings), cloneMap(r.Created)
	r.Deployments, r.Digests = cloneMap(r.Deployments), cloneMap(r.Digests)
	return r
}

func cloneMap[V any](m map[string]V) map[string]V {
	clone := make(map[string]V, len(m))
	maps.Copy(clone, m)
	return clone
}

// BindingsFor returns the bindings that apply to a logical machine on which a
// bundle places the given applications.
func (r Record) BindingsFor(id string, applications []string) []Binding {
	var found []Binding
	for _, b := range r.Bindings[id] {
		if overlap(b.Applications, applications) {
			found = append(found, b)
		}
	}
	return found
}

// Bind remembers b. An earlier binding of the same applications is absorbed if
// it names the same machine, and otherwise keeps only its other applications.
func (r *Record) Bind(b Binding) {
	var kept []Binding
	for _, old := range r.Bindings[b.ID] {
		switch {
		case !overlap(old.Applications, b.Applications):
			kept = append(kept, old)
		case old.Machine == b.Machine:
			b.Applications = natural.Sorted(slices.Concat(b.Applications, old.Applications))
			b.Created, b.New = b.Created || old.Created, b.New || old.New
		default:
			if old.Applications = without(old.Applications, b.Applications); len(old.Applications) > 0 {
				kept = append(kept, old)
			}
		}
	}
	b.Others = without(b.Others, b.Applications)
	r.Bindings[b.ID] = append(kept, b)
}

// Unbind forgets a binding.
func (r *Record) Unbind(b Binding) {
	r.Bindings[b.ID] = slices.DeleteFunc(slices.Clone(r.Bindings[b.ID]), func(old Binding) bool {
		return old.Machine == b.Machine && overlap(old.Applications, b.Applications)
	})
}

// AddCreated remembers machines made for an application's "new" slots.
func (r *Record) AddCreated(application string, machines ...string) {
	r.Created[application] = natural.Sorted(slices.Concat(r.Created[application], machines))
}

// CreatedMachines returns the set of machines that Bundler made.
func (r Record) CreatedMachines() map[string]bool {
	created := map[string]bool{}
	for _, bindings := range r.Bindings {
		for _, b := range bindings {
			created[b.Machine] = created[b.Machine] || b.Created
		}
	}
	for _, machines := range r.Created {
		for _, id := range machines {
			created[id] = true
		}
	}
	return created
}

// IntentsFor returns the intents that concern any of the applications.
func (r Record) IntentsFor(applications []string) []Intent {
	return slices.DeleteFunc(slices.Clone(r.Intents), func(i Intent) bool {
		return !overlap(i.Applications, applications)
	})
}

// Intend writes an intent in place of any for the same applications.
func (r *Record) Intend(intent Intent) {
	r.Fulfil(intent.Applications)
	r.Intents = append(r.Intents, intent)
}

// Fulfil erases the intents that concern any of the applications.
func (r *Record) Fulfil(applications []string) {
	r.Intents = slices.DeleteFunc(slices.Clone(r.Intents), func(i Intent) bool {
		return overlap(i.Applications, applications)
	})
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

func without(names, drop []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(drop, name) })
}
