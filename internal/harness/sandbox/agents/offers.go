package agents

import "github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"

// This file does the work of Juju's remote-relations worker. It never holds two
// models' locks at once, so models may consume from each other.

// An offerID finds an offer, in whichever model has it.
type offerID struct{ modelUUID, offerUUID string }

func offerOf(saas *state.Saas) offerID { return offerID{saas.ModelUUID, saas.OfferUUID} }

// An offerView is what a consuming model learns of an offer.
type offerView struct {
	status state.StatusValue
	units  []int
}

// tendSaas brings offers and their saas up to date with each other, and reports
// whether that changed this model.
func (m *Model) tendSaas() (changed bool) {
	previous := m.consumed
	m.consumed = m.readSaas()
	for id := range previous {
		if _, kept := m.consumed[id]; !kept {
			m.updateOffer(id)
		}
	}
	views := map[offerID]offerView{}
	for id := range m.consumed {
		views[id] = m.updateOffer(id)
	}
	_ = m.model.Do(func(s *state.State) error { // It cannot fail.
		for _, saas := range s.Saas {
			view, ok := views[offerOf(saas)]
			if !ok {
				continue
			}
			saas.Units = view.units
			if view.status != saas.Status.Value {
				setSaasStatus(s, saas, view.status)
				changed = true
			}
		}
		return nil
	})
	return changed
}

// readSaas returns the offers that the model consumes, each with its relations to it.
func (m *Model) readSaas() map[offerID][]state.Consumer {
	consumed := map[offerID][]state.Consumer{}
	_ = m.model.Do(func(s *state.State) error { // It cannot fail.
		for _, saas := range state.Sorted(s.Saas) {
			consumers := consumed[offerOf(saas)]
			for _, relation := range s.RelationsOf(saas.Name) {
				offered, own := relation.Ends(saas.Name)
				consumers = append(consumers, state.Consumer{
					ModelUUID: s.UUID, RelationID: relation.ID, Endpoint: own, Units: s.Applications[own.Application].UnitNumbers(),
					OfferEndpoint: offered.Name, User: saas.User,
				})
			}
			consumed[offerOf(saas)] = consumers
		}
		return nil
	})
	return consumed
}

// updateOffer gives an offer this model's relations to it, which is what makes it
// refuse to go. The status of an offer on another controller stays unknown.
func (m *Model) updateOffer(id offerID) offerView {
	source := m.controller.Model(id.modelUUID)
	if source == nil {
		return offerView{status: state.Unknown}
	}
	view := offerView{status: state.Terminated}
	_ = source.Do(func(s *state.State) error { // It cannot fail.
		for _, offer := range s.Offers {
			if offer.UUID == id.offerUUID {
				s.SetConsumers(offer, m.model.UUID, m.consumed[id])
				view = offerView{state.Active, offer.Application.UnitNumbers()}
			}
		}
		return nil
	})
	return view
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
