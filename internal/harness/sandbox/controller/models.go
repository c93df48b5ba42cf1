package controller

import (
	"errors"
	"fmt"
	"strings"

	"github.com/juju/clock"
	jujuerrors "github.com/juju/errors"
	"github.com/juju/juju/api/base"
	"github.com/juju/juju/api/client/modelmanager"
	"github.com/juju/juju/core/lease"
	"github.com/juju/juju/core/permission"
	"github.com/juju/juju/state"
	"github.com/juju/juju/state/stateenvirons"
	"github.com/juju/juju/storage"
	"github.com/juju/juju/storage/poolmanager"
	"github.com/juju/mgo/v3/txn"
	"github.com/juju/names/v5"
)

// AddModel creates a model that the administrator owns, and returns once
// clients can use it.
func (c *Controller) AddModel(name string, kind Cloud, config map[string]string) (base.ModelInfo, error) {
	attrs := map[string]any{}
	if kind == Kubernetes {
		attrs["workload-storage"] = "sandbox"
		// Juju would keep secrets in the cluster, and there is none to connect to.
		attrs["secret-backend"] = "internal"
	}
	for key, value := range config {
		attrs[key] = value
	}
	info, err := c.createModel(name, kind, attrs)
	if err != nil {
		return base.ModelInfo{}, fmt.Errorf("cannot add model %q: %w", name, err)
	}
	if err := c.awaitCached(info.UUID); err != nil {
		return base.ModelInfo{}, fmt.Errorf("cannot add model %q: %w", name, err)
	}
	return info, c.AddPool(info.UUID, "persistent")
}

// awaitCached outlasts Juju's own ten seconds: on a busy host, the cache can be
// that far behind with other models' changes.
func (c *Controller) awaitCached(uuid string) (err error) {
	for range 18 {
		if _, err = c.suite.Controller.WaitForModel(uuid, clock.WallClock); !errors.Is(err, jujuerrors.Timeout) {
			break
		}
	}
	return err
}

// createModel takes turns, because Juju aborts all but one of the creations
// that overlap. It may still lose to a client's, and then tries again.
func (c *Controller) createModel(name string, kind Cloud, attrs map[string]any) (info base.ModelInfo, err error) {
	c.creating.Lock()
	defer c.creating.Unlock()
	for range 5 {
		info, err = modelmanager.NewClient(c.admin).CreateModel(name, AdminUser, string(kind), "", credentialTag(kind), attrs)
		if err == nil || !strings.Contains(err.Error(), txn.ErrAborted.Error()) {
			break
		}
	}
	return info, err
}

// State opens a model's state. The caller must release it.
func (c *Controller) State(modelUUID string) (*state.PooledState, error) {
	return c.suite.StatePool.Get(modelUUID)
}

// Leases is the manager of application leadership.
func (c *Controller) Leases() lease.Manager { return c.suite.LeaseManager }

// AddUser creates a user who can log in and nothing more. It adds a number to
// a name that is taken, and returns the name used.
func (c *Controller) AddUser(name, password string) (string, error) {
	c.creating.Lock()
	defer c.creating.Unlock()
	for candidate, n := name, 2; ; candidate, n = fmt.Sprintf("%s%d", name, n), n+1 {
		_, err := c.suite.State.AddUser(candidate, "", password, AdminUser)
		if err == nil {
			return candidate, nil
		}
		if !errors.Is(err, jujuerrors.AlreadyExists) {
			return "", fmt.Errorf("cannot add user %q: %w", name, err)
		}
	}
}

// Grant gives a user access to a model.
func (c *Controller) Grant(user, modelUUID string, access permission.Access) error {
	model, helper, err := c.suite.StatePool.GetModel(modelUUID)
	if err != nil {
		return fmt.Errorf("cannot grant access to %q: %w", user, err)
	}
	defer helper.Release()
	spec := state.UserAccessSpec{User: names.NewUserTag(user), CreatedBy: names.NewUserTag(AdminUser), Access: access}
	if _, err := model.AddUser(spec); err != nil {
		return fmt.Errorf("cannot grant access to %q: %w", user, err)
	}
	return nil
}

// AddPool adds a storage pool whose storage is detachable and persistent,
// unless the model knows the name already, as a pool or as a provider.
func (c *Controller) AddPool(modelUUID, name string) error {
	st, err := c.State(modelUUID)
	if err != nil {
		return fmt.Errorf("cannot add pool %q: %w", name, err)
	}
	defer st.Release()
	registry, provider := stateenvirons.NewStorageProviderRegistry(c.suite.Environ), storage.ProviderType("modelscoped-block")
	if model, err := st.Model(); err == nil && model.Type() == state.ModelTypeCAAS {
		registry, provider = stateenvirons.NewStorageProviderRegistry(cluster{}), storage.ProviderType(Kubernetes)
	}
	if _, err := registry.StorageProvider(storage.ProviderType(name)); err == nil {
		return nil
	}
	pools := poolmanager.New(state.NewStateSettings(st.State), registry)
	if _, err := pools.Get(name); err == nil {
		return nil
	}
	if _, err := pools.Create(name, provider, map[string]any{}); err != nil {
		return fmt.Errorf("cannot add pool %q: %w", name, err)
	}
	return nil
}
