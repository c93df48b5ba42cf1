package server

import (
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/juju/juju/core/model"
	"github.com/juju/juju/jujuclient"
	"github.com/juju/juju/rpc/params"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/controller"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/link"
)

// A session is one user's share of the controller: some models, with a link
// and a catalogue that no other session can disturb.
type session struct {
	id         string
	controller backend
	catalogue  *charmhub.Catalogue
	link       *link.Link

	mu     sync.Mutex
	models map[string]*simulatedModel // By name.
}

type simulatedModel struct {
	simulation
	name    string
	details jujuclient.ModelDetails
}

// qualifiedName is the model's key in a client store.
func (m *simulatedModel) qualifiedName() string { return controller.AdminUser + "/" + m.name }

func newSession(id string, c backend, catalogueURL string) (*session, error) {
	s := &session{id: id, controller: c, catalogue: charmhub.NewCatalogue(catalogueURL), models: map[string]*simulatedModel{}}
	var err error
	s.link, err = link.Open(link.Config{
		Upstream:    c.Addr(),
		UpstreamTLS: c.ClientTLS(),
		Certificate: c.Certificate(),
		CharmhubURL: catalogueURL,
		Cloud:       c.Cloud(),
		Wrote:       s.wake,
		Created: func(info params.ModelInfo) {
			if _, err := s.adopt(info.Name, info.UUID, model.ModelType(info.Type)); err != nil {
				log.Print(err)
			}
		},
	})
	return s, err
}

func (s *session) close() error {
	err := s.link.Close()
	s.mu.Lock()
	models := s.models
	s.models = map[string]*simulatedModel{}
	s.mu.Unlock()
	for _, m := range models {
		m.Close()
	}
	return err
}

func (s *session) addModel(name string, cloud controller.Cloud, config map[string]string) (*simulatedModel, error) {
	attrs := map[string]string{"charmhub-url": s.catalogue.URL()}
	maps.Copy(attrs, config)
	info, err := s.controller.AddModel(name, cloud, attrs)
	if err != nil {
		return nil, err
	}
	return s.adopt(name, info.UUID, info.Type)
}

// adopt starts to simulate a model.
func (s *session) adopt(name, uuid string, kind model.ModelType) (*simulatedModel, error) {
	simulated, err := s.controller.simulate(uuid, s.catalogue)
	if err != nil {
		return nil, err
	}
	m := &simulatedModel{simulation: simulated, name: name, details: jujuclient.ModelDetails{ModelUUID: uuid, ModelType: kind}}
	s.mu.Lock()
	destroyed := s.models[name]
	s.models[name] = m
	s.mu.Unlock()
	if destroyed != nil {
		destroyed.Close()
	}
	return m, nil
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

func (s *session) controllerDetails() jujuclient.ControllerDetails {
	return jujuclient.ControllerDetails{
		ControllerUUID: s.controller.UUID(),
		APIEndpoints:   []string{s.link.Addr().String()},
		CACert:         s.controller.CACert(),
		Cloud:          s.controller.Cloud(),
		AgentVersion:   s.controller.Version(),
	}
}
