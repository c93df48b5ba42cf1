package server

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/controller"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/link"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
)

// A linkedController is a controller as one session has it: under a name, and
// behind a branch of the session's link.
type linkedController struct {
	*controller.Controller
	name    string
	link    *link.Link
	session *session
}

func (c *linkedController) linkConfig() link.Config {
	return link.Config{
		Upstream:    c.Addr(),
		UpstreamTLS: c.ClientTLS(),
		Certificate: c.Certificate(),
		Wrote:       c.session.wake,
		Target:      c.target,
	}
}

// target is C:MODEL, or C for the controller itself. An unknown model goes by its UUID.
func (c *linkedController) target(modelUUID string) string {
	if modelUUID == "" {
		return c.name
	}
	if m := c.Model(modelUUID); m != nil {
		return c.name + ":" + m.Name
	}
	return c.name + ":" + modelUUID
}

func (c *linkedController) details() store.Controller {
	return store.Controller{
		UUID:         c.UUID(),
		APIEndpoints: []string{c.link.Addr().String()},
		CACert:       c.CACert(),
		Cloud:        string(state.Machines),
		AgentVersion: c.Version(),
	}
}

// Reach implements agents.Controller. A controller looks for a model among its own, then
// among those that a Consume has told it of, and last among its migrations. That order
// was read in the source of Juju 3, as were the words, except for "unable to connect to
// API". Juju 4 is assumed to be alike.
func (c *linkedController) Reach(modelUUID string) (*state.Model, error) {
	for _, owner := range c.session.allControllers() {
		m := owner.Model(modelUUID)
		if m == nil {
			continue
		}
		at, known := c.External(modelUUID)
		switch {
		case owner == c:
		case !known:
			return nil, errors.New("cannot get controller api info for remote model: migration not found")
		case at.CACert != owner.CACert() || !slices.ContainsFunc(at.Addrs, owner.listensAt):
			return nil, errors.New("opening facade to remote model: unable to connect to API")
		}
		return m, nil
	}
	return nil, nil
}

func (c *linkedController) listensAt(addr string) bool {
	return addr == c.Addr() || addr == c.link.Addr().String()
}

// Lingers implements agents.Controller.
func (c *linkedController) Lingers() bool { return len(c.session.allControllers()) > 1 }

// addController starts a controller that no other session has.
func (s *session) addController(name string, config controller.Config) (*linkedController, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.ContainsFunc(s.controllers, func(c *linkedController) bool { return c.name == name }) {
		return nil, errors.New("it already exists")
	}
	started, err := controller.Start(config)
	if err != nil {
		return nil, err
	}
	c := &linkedController{Controller: started, name: name, session: s}
	if c.link, err = s.link.Branch(c.linkConfig()); err != nil {
		return nil, errors.Join(err, started.Close())
	}
	s.controllers = append(s.controllers, c)
	return c, nil
}

func (s *session) allControllers() []*linkedController {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.controllers)
}

func (s *session) controllerNamed(name string) (*linkedController, error) {
	for _, c := range s.allControllers() {
		if c.name == name {
			return c, nil
		}
	}
	return nil, fmt.Errorf("cannot find controller %q in this session", name)
}

// controllerOf finds the controller in [CONTROLLER:]MODEL. Any name but that of an added
// one means the shared one, which a store may hold under other names too.
func (s *session) controllerOf(model string) *linkedController {
	name, _, qualified := strings.Cut(model, ":")
	if c, err := s.controllerNamed(name); qualified && err == nil {
		return c
	}
	return s.shared
}
