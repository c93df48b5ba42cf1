package record

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Mapping remembers which machine a bundle machine stands for.
type Mapping struct {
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

// MappingsFor returns the mappings that apply to a bundle machine on which a
// bundle places the given applications.
func (r Record) MappingsFor(id string, applications []string) []Mapping {
	return filter.Keep(r.Mappings[id], func(m Mapping) bool { return filter.Overlap(m.Applications, applications) })
}

// Remember adds a mapping. An earlier one for the same applications is merged
// into it if it names the same machine, and otherwise keeps only its other
// applications.
func (r *Record) Remember(m Mapping) {
	var kept []Mapping
	for _, old := range r.Mappings[m.ID] {
		if !filter.Overlap(old.Applications, m.Applications) {
			kept = append(kept, old)
			continue
		}
		if old.Machine == m.Machine {
			m.Applications = natural.Sorted(slices.Concat(m.Applications, old.Applications))
			m.Created = m.Created || old.Created
			m.New = m.New || old.New
			continue
		}
		old.Applications = filter.Without(old.Applications, m.Applications)
		if len(old.Applications) > 0 {
			kept = append(kept, old)
		}
	}
	m.Others = filter.Without(m.Others, m.Applications)
	r.Mappings[m.ID] = append(kept, m)
}

// Forget erases a mapping.
func (r *Record) Forget(m Mapping) {
	r.Mappings[m.ID] = filter.Keep(r.Mappings[m.ID], func(old Mapping) bool {
		return old.Machine != m.Machine || !filter.Overlap(old.Applications, m.Applications)
	})
}

// AddCreated remembers machines made for an application's "new" slots.
func (r *Record) AddCreated(application string, machines ...string) {
	r.Created[application] = natural.Sorted(slices.Concat(r.Created[application], machines))
}

// CreatedMachines returns the set of machines that Bundler made.
func (r Record) CreatedMachines() map[string]bool {
	created := map[string]bool{}
	for _, mappings := range r.Mappings {
		for _, m := range mappings {
			created[m.Machine] = created[m.Machine] || m.Created
		}
	}
	for _, machines := range r.Created {
		for _, id := range machines {
			created[id] = true
		}
	}
	return created
}
