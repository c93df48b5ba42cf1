package juju4

import (
	"fmt"
	"strings"

	"github.com/juju/juju/api/base"
	"github.com/juju/juju/api/client/modelmanager"
	"github.com/juju/juju/api/client/usermanager"
	"github.com/juju/juju/core/permission"
	"github.com/juju/names/v5"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/controller"
)

// AddModel creates a model that the administrator owns.
func (c *Controller) AddModel(name string, kind controller.Cloud, config map[string]string) (base.ModelInfo, error) {
	cloudName := string(kind)
	if kind == controller.Machines {
		cloudName = c.Cloud()
	}
	attrs := map[string]any{}
	for key, value := range config {
		attrs[key] = value
	}
	info, err := modelmanager.NewClient(c.admin).CreateModel(name, controller.AdminUser, cloudName, "", names.CloudCredentialTag{}, attrs)
	if err != nil {
		return base.ModelInfo{}, fmt.Errorf("cannot add model %q: %w", name, err)
	}
	return info, nil
}

// AddUser creates a user who can log in and nothing more. It adds a number to
// a name that is taken, and returns the name used.
func (c *Controller) AddUser(name, password string) (string, error) {
	c.addingUser.Lock()
	defer c.addingUser.Unlock()
	for candidate, n := name, 2; ; candidate, n = fmt.Sprintf("%s%d", name, n), n+1 {
		_, _, err := usermanager.NewClient(c.admin).AddUser(candidate, "", password)
		if err == nil {
			return candidate, nil
		}
		if !strings.Contains(err.Error(), "already exists") {
			return "", fmt.Errorf("cannot add user %q: %w", name, err)
		}
	}
}

// Grant gives a user access to a model.
func (c *Controller) Grant(user, modelUUID string, access permission.Access) error {
	if err := modelmanager.NewClient(c.admin).GrantModel(user, string(access), modelUUID); err != nil {
		return fmt.Errorf("cannot grant access to %q: %w", user, err)
	}
	return nil
}

// AddPool adds a storage pool whose storage is detachable, unless the model has one of that name.
func (c *Controller) AddPool(modelUUID, name string) error {
	model := Model{c.commands, modelUUID}
	return model.do("AddPool", request{Name: name})
}
