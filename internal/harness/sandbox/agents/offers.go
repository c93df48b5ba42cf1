package agents

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// This file does the work of Juju's remote-relations worker. It never holds two
// models' locks at once, so models may consume from each other.

// An offerID finds an offer, in whichever model has it.
type offerID struct{ modelUUID, offerUUID string }

func offerOf(saas *state.Saas) offerID { return offerID{saas.ModelUUID, saas.OfferUUID} }

// A connection is a relation to a saas. Telling the offering model of it is what
// makes an offer refuse to go.
type connection struct {
	offer    offerID
	endpoint string
	user     string
}

// tendSaas brings offers and their saas up to date with each other, and reports
// whether that changed this model.
func (m *Model) tendSaas() (changed bool) {
	wanted, offers := m.readSaas()
	for _, c := range m.connections {
		offers[c.offer] = state.Unknown
	}
	m.connections = wanted
	for id := range offers {
		offers[id] = m.updateOffer(id)
	}
	_ = m.model.Do(func(s *state.State) error { // It cannot fail.
		for _, saas := range s.Saas {
			if status, ok := offers[offerOf(saas)]; ok && status != saas.Status.Value {
				setSaasStatus(s, saas, status)
				changed = true
			}
		}
		return nil
	})
	return changed
}

// readSaas returns the model's connections by relation, and the offers that it consumes.
func (m *Model) readSaas() (map[int]connection, map[offerID]state.StatusValue) {
	connections, offers := map[int]connection{}, map[offerID]state.StatusValue{}
	_ = m.model.Do(func(s *state.State) error { // It cannot fail.
		for _, saas := range s.Saas {
			offers[offerOf(saas)] = state.Unknown
			for _, relation := range s.RelationsOf(saas.Name) {
				end, _ := relation.Ends(saas.Name)
				connections[relation.ID] = connection{offerOf(saas), end.Name, saas.User}
			}
		}
		return nil
	})
	return connections, offers
}

// updateOffer gives an offer this model's connections to it, and returns the
// status for its saas. That of an offer on another controller stays unknown.
func (m *Model) updateOffer(id offerID) state.StatusValue {
	source := m.controller.Model(id.modelUUID)
	if source == nil {
		return state.Unknown
	}
	status := state.Terminated
	_ = source.Do(func(s *state.State) error { // It cannot fail.
		for _, offer := range s.Offers {
			if offer.UUID == id.offerUUID {
				m.connectOffer(offer, id)
				status = state.Active
			}
		}
		return nil
	})
	return status
}

func (m *Model) connectOffer(offer *state.Offer, id offerID) {
	known := map[int]bool{}
	offer.Connections = slices.DeleteFunc(offer.Connections, func(c state.Connection) bool {
		if c.ModelUUID != m.model.UUID {
			return false
		}
		known[c.RelationID] = true
		return m.connections[c.RelationID].offer != id
	})
	for _, relationID := range slices.Sorted(maps.Keys(m.connections)) {
		if c := m.connections[relationID]; c.offer == id && !known[relationID] {
			offer.Connections = append(offer.Connections, state.Connection{
				ModelUUID: m.model.UUID, RelationID: relationID, Endpoint: c.endpoint, User: c.user, Status: state.NewStatus(state.Joined, ""),
			})
		}
	}
}

// setSaasStatus ends the relations of a saas whose offer has gone.
func setSaasStatus(s *state.State, saas *state.Saas, status state.StatusValue) {
	saas.Status = state.NewStatus(status, "")
	if status == state.Terminated {
		for _, relation := range s.RelationsOf(saas.Name) {
			s.DestroyRelation(relation)
		}
	}
}
