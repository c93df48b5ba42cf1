package agents

import (
	"errors"
	"fmt"
	"strings"

	"github.com/juju/charm/v12"
	jujuerrors "github.com/juju/errors"
	"github.com/juju/juju/core/status"
	"github.com/juju/juju/state"
	"github.com/juju/names/v5"
)

// A mirror is the offering model's copy of a relation to a saas. It is what
// makes an offer count its connections, and refuse to go while it has any.
type mirror struct {
	modelUUID string
	// proxy stands, in that model, for the consuming application.
	proxy      string
	relationID int
}

// tendMirror creates a relation's mirror, and ends the relation if the
// offering side has ended the mirror.
func (r *round) tendMirror(relation *state.Relation, memory *relationMemory) {
	local := func(end state.Endpoint) bool { return r.applications[end.ApplicationName] != nil }
	if ends := relation.Endpoints(); len(ends) < 2 || local(ends[0]) && local(ends[1]) {
		return
	}
	saas, remote, err := relation.RemoteApplication()
	if !r.ok(err) || !remote || saas.IsConsumerProxy() {
		return
	}
	source, err := r.controller.State(saas.SourceModel().Id())
	if errors.Is(err, jujuerrors.NotFound) {
		return // The offer is on another controller.
	}
	if !r.ok(err) {
		return
	}
	defer source.Release()
	if memory.mirror == nil {
		memory.mirror, err = r.addMirror(source.State, relation, saas)
		r.did(err)
		return
	}
	mirrored, err := source.Relation(memory.mirror.relationID)
	if errors.Is(err, jujuerrors.NotFound) || r.ok(err) && mirrored.Life() != state.Alive {
		r.did(relation.Destroy())
	}
}

func (m *Model) addMirror(source *state.State, relation *state.Relation, saas *state.RemoteApplication) (*mirror, error) {
	offer, err := state.NewApplicationOffers(source).ApplicationOfferForUUID(saas.OfferUUID())
	if err != nil {
		return nil, err
	}
	offered, consumer := relation.Endpoints()[0], relation.Endpoints()[1]
	if offered.ApplicationName != saas.Name() {
		offered, consumer = consumer, offered
	}
	// The saas knows neither the application's own name nor the endpoint's scope.
	offered = state.Endpoint{ApplicationName: offer.ApplicationName, Relation: offer.Endpoints[offered.Name]}
	offered.Scope = charm.ScopeGlobal
	consumer.ApplicationName = fmt.Sprintf("remote-%sx%d", strings.ReplaceAll(m.st.ModelUUID(), "-", ""), relation.Id())
	_, err = source.AddRemoteApplication(state.AddRemoteApplicationParams{
		Name:            consumer.ApplicationName,
		OfferUUID:       offer.OfferUUID,
		SourceModel:     names.NewModelTag(m.st.ModelUUID()),
		Endpoints:       []charm.Relation{consumer.Relation},
		IsConsumerProxy: true,
	})
	if err != nil && !errors.Is(err, jujuerrors.AlreadyExists) {
		return nil, err
	}
	mirrored, err := source.AddRelation(offered, consumer)
	if err != nil {
		return nil, err
	}
	_, err = source.AddOfferConnection(state.AddOfferConnectionParams{
		SourceModelUUID: m.st.ModelUUID(),
		OfferUUID:       offer.OfferUUID,
		Username:        "admin",
		RelationId:      mirrored.Id(),
		RelationKey:     mirrored.String(),
	})
	err = errors.Join(err, mirrored.SetStatus(status.StatusInfo{Status: status.Joined}))
	return &mirror{modelUUID: source.ModelUUID(), proxy: consumer.ApplicationName, relationID: mirrored.Id()}, err
}

func (m *Model) removeMirror(mirror *mirror) error {
	source, err := m.controller.State(mirror.modelUUID)
	if err != nil {
		return ignoreNotFound(err)
	}
	defer source.Release()
	proxy, err := source.RemoteApplication(mirror.proxy)
	if err != nil {
		return ignoreNotFound(err)
	}
	return proxy.Destroy()
}

// tendSaas gives each saas the status that its offer's controller would send.
func (r *round) tendSaas() {
	all, err := r.st.AllRemoteApplications()
	if !r.ok(err) {
		return
	}
	for _, saas := range all {
		if saas.IsConsumerProxy() || saas.Life() != state.Alive {
			continue
		}
		want, err := r.offerStatus(saas)
		if !r.ok(err) {
			continue
		}
		if have, err := saas.Status(); r.ok(err) && have.Status != want {
			r.did(saas.SetStatus(status.StatusInfo{Status: want}))
		}
	}
}

func (m *Model) offerStatus(saas *state.RemoteApplication) (status.Status, error) {
	source, err := m.controller.State(saas.SourceModel().Id())
	if err != nil {
		return status.Unknown, ignoreNotFound(err)
	}
	defer source.Release()
	if _, err := state.NewApplicationOffers(source.State).ApplicationOfferForUUID(saas.OfferUUID()); err != nil {
		return status.Terminated, ignoreNotFound(err)
	}
	return status.Active, nil
}

func ignoreNotFound(err error) error {
	if errors.Is(err, jujuerrors.NotFound) {
		return nil
	}
	return err
}
