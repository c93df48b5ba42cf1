package controller

import (
	"fmt"

	"github.com/google/uuid"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/facades"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// AddModel creates a model that the administrator owns. It has the pool "persistent",
// except on MAAS, which has no such storage and no pools of its own. Read in Juju's source.
func (c *Controller) AddModel(name string, cloud state.Cloud, config map[string]string) (*state.Model, error) {
	m, err := c.newModel(name, cloud, config)
	if err != nil {
		return nil, fmt.Errorf("cannot add model %q: %w", name, err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, other := range c.models {
		if other.Name == name {
			return nil, fmt.Errorf("cannot add model %q: it already exists", name)
		}
	}
	c.models[m.UUID] = m
	return m, nil
}

func (c *Controller) newModel(name string, cloud state.Cloud, config map[string]string) (*state.Model, error) {
	if !value.IsModelName(name) {
		return nil, fmt.Errorf("%q is not a valid name", name)
	}
	settings := state.Settings{}
	for key, text := range config {
		settings[key] = text
	}
	m, err := state.NewModel(state.Identity{
		UUID: uuid.NewString(), Name: name, Owner: AdminUser, Cloud: cloud,
		Version: c.release.Version, DefaultBase: c.release.DefaultBase, Rules: c.release.Rules,
	}, settings)
	if err == nil && c.config.ReplaceAnnotations {
		err = m.Do(func(s *state.State) error { return s.SetReplacing(true) })
	}
	if err != nil || cloud == state.MAAS {
		return m, err
	}
	return m, AddPool(m, "persistent")
}

// RemoveModel forgets a model.
func (c *Controller) RemoveModel(uuid string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.models, uuid)
}

// Model returns nil for a UUID that the controller does not have.
func (c *Controller) Model(uuid string) *state.Model {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.models[uuid]
}

// Models lists the models, in an order that means nothing.
func (c *Controller) Models() []*state.Model {
	c.mu.Lock()
	defer c.mu.Unlock()
	return state.Sorted(c.models)
}

// Migrate has logins to a model told that it has gone to another controller.
func (c *Controller) Migrate(uuid string, to apiserver.Migration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.migrated[uuid] = to
}

// Migration says where a model has gone, if it has.
func (c *Controller) Migration(uuid string) (apiserver.Migration, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	to, ok := c.migrated[uuid]
	return to, ok
}

// SaveExternal records where to find a model of another controller.
func (c *Controller) SaveExternal(modelUUID string, at facades.ExternalController) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.external[modelUUID] = at
}

// External returns what SaveExternal was last told of a model.
func (c *Controller) External(modelUUID string) (facades.ExternalController, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	at, ok := c.external[modelUUID]
	return at, ok
}

// Grant gives a user access to a model.
func (c *Controller) Grant(user, modelUUID string, access state.Access) error {
	m := c.Model(modelUUID)
	if m == nil {
		return fmt.Errorf("cannot grant access to %q: the model has gone", user)
	}
	return m.Do(func(s *state.State) error {
		s.Users[user] = access
		return nil
	})
}

// AddPool adds a storage pool of the cloud's own provider, unless the model knows
// the name already, as a pool or as a provider.
func AddPool(m *state.Model, name string) error {
	return m.Do(func(s *state.State) error {
		if s.HasPool(name) {
			return nil
		}
		if err := s.CreatePool(state.Pool{Name: name, Provider: s.CloudProvider()}); err != nil {
			return fmt.Errorf("cannot add pool %q: %w", name, err)
		}
		return nil
	})
}
