package state

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Saas stands, in the model that consumes it, for an offer.
type Saas struct {
	Name string
	URL  string
	// ModelUUID is that of the model that has the offer.
	ModelUUID, OfferUUID string
	Endpoints            []charm.Relation
	// User consumed it.
	User string
	// Units has the numbers of the offered application's units.
	Units []int

	Life   Life
	Status Status
	// Unreachable says why the offering controller cannot be reached, if it cannot.
	Unreachable string

	suspensions map[int]Suspension // By relation.
}

// Consume adds a saas. For one that is there already, from the same model, it
// only adds endpoints. Read in Juju's source.
//
// Juju 4 does nothing for an offer that the model consumes already, under any name, and
// never gives a saas another offer. Read in its reference.
func (s *State) Consume(saas Saas) error {
	existing := s.Saas[saas.Name]
	switch {
	case !value.IsName(saas.Name):
		return NotValid.Errorf("cannot add saas application %q: name %[1]q not valid", saas.Name)
	case s.Rules.OneSaasPerOffer && s.consumes(saas.OfferUUID):
		return nil
	case s.Rules.OneSaasPerOffer && (existing != nil || s.Applications[saas.Name] != nil):
		return AlreadyExists.Errorf("application %q already exists", saas.Name)
	case s.Applications[saas.Name] != nil:
		return AlreadyExists.Errorf("cannot add saas application %q: local application with same name already exists", saas.Name)
	case existing == nil:
		// It is simply added.
	case existing.Life != Alive:
		return AlreadyExists.Errorf("saas application called %q exists but is terminating", saas.Name)
	case existing.ModelUUID != saas.ModelUUID:
		return AlreadyExists.Errorf("saas application called %q from a different model already exists", saas.Name)
	case existing.Status.Value == Terminated:
		for _, r := range s.RelationsOf(saas.Name) {
			s.RemoveRelation(r)
		}
	default:
		return existing.addEndpoints(saas.Endpoints)
	}
	saas.Life, saas.Status = Alive, NewStatus(Unknown, "")
	saas.suspensions = map[int]Suspension{}
	s.Saas[saas.Name] = &saas
	return nil
}

func (s *State) consumes(offerUUID string) bool {
	return slices.ContainsFunc(Sorted(s.Saas), func(saas *Saas) bool { return saas.OfferUUID == offerUUID })
}

// DestroySaas destroys a saas and its relations. It goes with the last of them.
func (s *State) DestroySaas(name string) error {
	saas := s.Saas[name]
	if saas == nil {
		return NotFound.Errorf("saas application %q not found", name)
	}
	saas.Life = Dying
	relations := s.RelationsOf(name)
	if len(relations) == 0 {
		delete(s.Saas, name)
	}
	for _, r := range relations {
		s.DestroyRelation(r)
	}
	return nil
}
