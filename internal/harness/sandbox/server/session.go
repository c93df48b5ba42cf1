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

// A session is one user's share of the server: some models, with a link, a
// catalogue and any added controllers, which no other session can disturb.
type session struct {
	id        string
	shared    *linkedController // The server's own.
	catalogue *charmhub.Catalogue
	link      *link.Link
	routes    routes
	logins    logins

	mu          sync.Mutex
	controllers []*linkedController        // The shared one, and then those added.
	models      map[string]*simulatedModel // By CONTROLLER:NAME.
}

type simulatedModel struct {
	*agents.Model
	controller *linkedController
	state      *state.Model
	name       string
	details    store.Model
}

// qualifiedName is the model's key in a client store.
func (m *simulatedModel) qualifiedName() string { return controller.AdminUser + "/" + m.name }

func modelKey(c *linkedController, name string) string { return c.name + ":" + name }

func newSession(id string, c *controller.Controller, catalogueURL string) (*session, error) {
	s := &session{id: id, catalogue: charmhub.NewCatalogue(catalogueURL), models: map[string]*simulatedModel{}}
	s.shared = &linkedController{Controller: c, name: store.ControllerName, session: s}
	var err error
	s.link, err = link.Open(s.shared.linkConfig())
	s.shared.link, s.controllers = s.link, []*linkedController{s.shared}
	return s, err
}

// close stops the link and the added controllers, and has the shared one forget the
// session's models.
func (s *session) close() error {
	err := errors.Join(s.routes.close(), s.logins.close(), s.link.Close())
	for _, m := range s.allModels() {
		s.removeModel(m)
	}
	for _, added := range s.allControllers()[1:] {
		err = errors.Join(err, added.Close())
	}
	return err
}

func (s *session) addModel(c *linkedController, name string, cloud state.Cloud, config map[string]string) (*simulatedModel, error) {
	settings := map[string]string{"charmhub-url": s.catalogue.URL()}
	maps.Copy(settings, config)
	model, err := c.AddModel(name, cloud, settings)
	if err != nil {
		return nil, err
	}
	m := &simulatedModel{
		Model:      agents.Simulate(c, model, s.wake),
		controller: c,
		state:      model,
		name:       name,
		details:    store.Model{UUID: model.UUID, Type: model.Type()},
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.models[modelKey(c, name)] = m
	return m, nil
}

// removeModel stops a model's simulation, and has the controller forget it.
func (s *session) removeModel(m *simulatedModel) {
	key := modelKey(m.controller, m.name)
	s.mu.Lock()
	_, present := s.models[key]
	delete(s.models, key)
	s.mu.Unlock()
	if present {
		m.Close()
		m.controller.RemoveModel(m.details.UUID)
	}
}

// model finds a model by [CONTROLLER:][OWNER/]NAME, ignoring the owner.
func (s *session) model(name string) (*simulatedModel, error) {
	key := modelKey(s.controllerOf(name), name[strings.LastIndexAny(name, ":/")+1:])
	s.mu.Lock()
	defer s.mu.Unlock()
	if m := s.models[key]; m != nil {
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
