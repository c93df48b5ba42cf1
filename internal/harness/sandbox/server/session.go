package server

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/agents"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/controller"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/link"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
)

// A session is one user's share of the controller: some models, with a link
// and a catalogue that no other session can disturb.
type session struct {
	id         string
	controller *controller.Controller
	catalogue  *charmhub.Catalogue
	link       *link.Link
	routes     routes
	logins     logins

	mu     sync.Mutex
	models map[string]*simulatedModel // By name.
}

type simulatedModel struct {
	*agents.Model
	state   *state.Model
	name    string
	details store.Model
}

// qualifiedName is the model's key in a client store.
func (m *simulatedModel) qualifiedName() string { return controller.AdminUser + "/" + m.name }

func newSession(id string, c *controller.Controller, catalogueURL string) (*session, error) {
	s := &session{id: id, controller: c, catalogue: charmhub.NewCatalogue(catalogueURL), models: map[string]*simulatedModel{}}
	var err error
	s.link, err = link.Open(link.Config{
		Upstream:    c.Addr(),
		UpstreamTLS: c.ClientTLS(),
		Certificate: c.Certificate(),
		Wrote:       s.wake,
	})
	return s, err
}

// close stops the link, and has the controller forget the session's models.
func (s *session) close() error {
	err := errors.Join(s.routes.close(), s.logins.close(), s.link.Close())
	for _, m := range s.allModels() {
		s.removeModel(m)
	}
	return err
}

func (s *session) addModel(name string, cloud state.Cloud, config map[string]string) (*simulatedModel, error) {
	settings := map[string]string{"charmhub-url": s.catalogue.URL()}
	maps.Copy(settings, config)
	model, err := s.controller.AddModel(name, cloud, settings)
	if err != nil {
		return nil, err
	}
	m := &simulatedModel{
		Model:   agents.Simulate(s.controller, model, s.wake),
		state:   model,
		name:    name,
		details: store.Model{UUID: model.UUID, Type: model.Type()},
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.models[name] = m
	return m, nil
}

// removeModel stops a model's simulation, and has the controller forget it.
func (s *session) removeModel(m *simulatedModel) {
	s.mu.Lock()
	_, present := s.models[m.name]
	delete(s.models, m.name)
	s.mu.Unlock()
	if present {
		m.Close()
		s.controller.RemoveModel(m.details.UUID)
	}
}

// model finds a model by name, ignoring any controller and owner.
func (s *session) model(name string) (*simulatedModel, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if m := s.models[name[strings.LastIndexAny(name, ":/")+1:]]; m != nil {
		return m, nil
	}
	return nil, fmt.Errorf("cannot find model %q in this session", name)
}

func (s *session) allModels() []*simulatedModel {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Values(s.models))
}

// wake rouses every model, since offers let a write to one matter to another.
func (s *session) wake() {
	for _, m := range s.allModels() {
		m.Wake()
	}
}

func (s *session) controllerDetails() store.Controller {
	return store.Controller{
		UUID:         s.controller.UUID(),
		APIEndpoints: []string{s.link.Addr().String()},
		CACert:       s.controller.CACert(),
		Cloud:        string(state.Machines),
		AgentVersion: s.controller.Version(),
	}
}
