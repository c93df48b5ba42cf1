package agents

import (
	"reflect"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// This file does the work of Juju's remote-relations worker. It never holds two
// models' locks at once, so models may consume from each other.

// An offerID finds an offer, in whichever model has it.
type offerID struct{ modelUUID, offerUUID string }

func offerOf(saas *state.Saas) offerID { return offerID{saas.ModelUUID, saas.OfferUUID} }

// An offerView is what a consuming model learns of an offer.
type offerView struct {
	status  state.StatusValue
	message string
	units   []int
	gone    bool
}

// viewOf gives an offer the status of its application. Read in Juju's source.
func viewOf(offer *state.Offer) offerView {
	status := offer.Application.Status()
	return offerView{status: status.Value, message: status.Message, units: offer.Application.UnitNumbers()}
}

// cutOff is the view of an offer that cannot be reached. The words were read in Juju's source.
func cutOff(reason string, units []int) offerView {
	return offerView{status: state.Error, message: "cannot connect to external controller: " + reason, units: units}
}

// crossModel is all that a model has to tell other models.
type crossModel struct {
	// consumed holds the model's relations to each offer that it consumes.
	consumed map[offerID][]state.Consumer
	// offered holds the model's own offers, by UUID.
	offered map[string]offerView
}

// tendSaas brings offers and their saas up to date with each other, and reports
// whether that changed this model.
func (m *Model) tendSaas() (changed bool) {
	previous := m.told
	told, unreachable := m.readCrossModel()
	m.told = told
	for id := range previous.consumed {
		if _, kept := told.consumed[id]; !kept {
			m.updateOffer(id)
		}
	}
	views := map[offerID]offerView{}
	for id := range told.consumed {
		if !unreachable[id] {
			views[id] = m.updateOffer(id)
		}
	}
	if len(told.consumed)+len(told.offered)+len(previous.consumed) > 0 && !reflect.DeepEqual(previous, told) {
		go m.wakeOthers() // Each takes its own lock, and may be waking this one.
	}
	_ = m.model.Do(func(s *state.State) error { // It cannot fail.
		for _, saas := range s.Saas {
			view, ok := views[offerOf(saas)]
			if saas.Unreachable != "" {
				view, ok = cutOff(saas.Unreachable, saas.Units), true
			}
			changed = ok && updateSaas(s, saas, view) || changed
		}
		return nil
	})
	return changed
}

func (m *Model) readCrossModel() (told crossModel, unreachable map[offerID]bool) {
	told, unreachable = crossModel{map[offerID][]state.Consumer{}, map[string]offerView{}}, map[offerID]bool{}
	_ = m.model.Do(func(s *state.State) error { // It cannot fail.
		for _, saas := range state.Sorted(s.Saas) {
			id := offerOf(saas)
			told.consumed[id] = append(told.consumed[id], s.ConsumersOf(saas)...)
			unreachable[id] = unreachable[id] || saas.Unreachable != ""
		}
		for _, offer := range s.Offers {
			told.offered[offer.UUID] = viewOf(offer)
		}
		return nil
	})
	return told, unreachable
}

// updateOffer gives an offer this model's relations to it, which is what makes it
// refuse to go. The status of an offer in no known model stays unknown. The
// message for one that has gone was read in Juju's source.
func (m *Model) updateOffer(id offerID) offerView {
	source, err := m.controller.Reach(id.modelUUID)
	if err != nil {
		return cutOff(err.Error(), nil)
	}
	if source == nil {
		return offerView{status: state.Unknown}
	}
	lingers := m.controller.Lingers()
	view := offerView{status: state.Terminated, message: "offer has been removed", gone: true}
	_ = source.Do(func(s *state.State) error { // It cannot fail.
		for _, offer := range s.Offers {
			if offer.UUID == id.offerUUID {
				s.SetConsumers(offer, m.model.UUID, m.told.consumed[id], lingers)
				view = viewOf(offer)
			}
		}
		return nil
	})
	return view
}

// tendConnections removes a connection that its consumer has ended. The offering model's
// relation is dying until its own units have left it, and the offer counts the connection
// until that relation is removed. Read in the source of Juju 3 and 4. The lag stands for
// the time that the word and the removal take.
func (r *round) tendConnections() {
	for _, c := range r.state.Connections {
		left := c.Relation.Life != state.Alive && len(r.members[c.Relation]) == 0
		if left && r.waited(slowWork{endConnection, strconv.Itoa(c.Relation.ID)}, max(r.lag, gather)) {
			r.state.RemoveConnection(c)
			r.changed = true
		}
	}
}

// updateSaas ends the relations of a saas whose offer has gone. It reports whether
// anything was new.
func updateSaas(s *state.State, saas *state.Saas, view offerView) bool {
	changed := !reflect.DeepEqual(saas.Units, view.units)
	saas.Units = view.units
	if saas.Status.Value == view.status && saas.Status.Message == view.message {
		return changed
	}
	saas.Status = state.NewStatus(view.status, view.message)
	if view.gone {
		for _, relation := range s.RelationsOf(saas.Name) {
			s.DestroyRelation(relation)
		}
	}
	return true
}
