package controller

import (
	"errors"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/apiserver"
)

// Bakery mints the macaroons that the controller accepts.
func (c *Controller) Bakery() *apiserver.Bakery { return c.bakery }

// Close stops the controller and its identity provider.
func (c *Controller) Close() error { return errors.Join(c.Server.Close(), c.bakery.Close()) }
