package state

import (
	"cmp"
	"fmt"
	"slices"
)

// Suspension is what the offering model's admin has asked of a relation.
type Suspension struct {
	Suspended bool
	Reason    string
}

// Suspended reports whether a relation's units are to stay out of it.
func (r *Relation) Suspended() bool {
	return r.Status.Value == Suspending || r.Status.Value == Suspended
}

// setSuspended leaves the rest to the units, whose leader says when it has left or
// entered. Read in Juju's source.
func (r *Relation) setSuspended(suspended bool, message string) {
	switch {
	case suspended == r.Suspended():
		return
	case suspended:
		r.Status = NewStatus(Suspending, message)
	default:
		r.Status = NewStatus(Joining, "")
	}
}

// SetSuspended does to a consuming model what word from the offering one does. The
// message that stands in for a reason was read in Juju's source.
func (s *State) SetSuspended(r *Relation, suspended bool, reason string) error {
	i := slices.IndexFunc(r.Endpoints, func(end Endpoint) bool { return s.Saas[end.Application] != nil })
	if i < 0 {
		return fmt.Errorf("%q is not associated with an offer", r.Key())
	}
	r.setSuspended(suspended, cmp.Or(reason, "suspending after update from remote model"))
	s.Saas[r.Endpoints[i].Application].suspensions[r.ID] = Suspension{suspended, reason}
	return nil
}
