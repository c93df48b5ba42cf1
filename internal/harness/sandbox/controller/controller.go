// Package controller puts together a Juju controller that lives in memory: its
// users and models, behind the facades and a TLS server.
package controller

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/facades"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/schema"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// The administrator's login.
const (
	AdminUser     = "admin"
	AdminPassword = "dummy-secret"
)

// Controller is a running controller. It is safe for concurrent use.
type Controller struct {
	*apiserver.Server
	uuid    string
	config  Config
	release facades.Release
	bakery  *apiserver.Bakery

	mu     sync.Mutex
	users  map[string]facades.User // By name.
	models map[string]*state.Model // By UUID.
	// migrated says where models have gone, by UUID.
	migrated map[string]apiserver.Migration
	// external says where the models of other controllers are, by UUID.
	external map[string]facades.ExternalController
}

// Config says what a controller is to imitate.
type Config struct {
	// Release is a name such as "3.6".
	Release string
	// ReplaceAnnotations starts each model with state.State.SetReplacing on.
	ReplaceAnnotations bool
}

// Check reports whether there can be such a controller.
func (c Config) Check() error {
	_, err := c.release()
	return err
}

func (c Config) release() (facades.Release, error) {
	release, err := facades.FindRelease(c.Release)
	if err == nil && c.ReplaceAnnotations && !release.Rules.ReplaceableAnnotations {
		err = fmt.Errorf("cannot replace annotations: Juju %s always merges them", c.Release)
	}
	return release, err
}

// Start starts a controller.
func Start(config Config) (*Controller, error) {
	c := &Controller{
		config:   config,
		uuid:     uuid.NewString(),
		bakery:   apiserver.NewBakery(),
		users:    map[string]facades.User{AdminUser: {Name: AdminUser, Password: AdminPassword, Superuser: true, Created: time.Now()}},
		models:   map[string]*state.Model{},
		migrated: map[string]apiserver.Migration{},
		external: map[string]facades.ExternalController{},
	}
	var err error
	if c.release, err = config.release(); err != nil {
		return nil, err
	}
	checks, err := schema.FromEnvironment(c.release.Schema)
	if err != nil {
		return nil, err
	}
	if c.Server, err = apiserver.Start(facades.New(c, c.release, c.bakery), checks); err != nil {
		return nil, fmt.Errorf("cannot start controller: %w", err)
	}
	return c, nil
}

// UUID identifies the controller.
func (c *Controller) UUID() string { return c.uuid }

// Version is that of the Juju which it imitates.
func (c *Controller) Version() string { return c.release.Version.String() }

// Bakery mints the macaroons that the controller accepts.
func (c *Controller) Bakery() *apiserver.Bakery { return c.bakery }

// Close stops the controller and its identity provider.
func (c *Controller) Close() error { return errors.Join(c.Server.Close(), c.bakery.Close()) }
