// Package controller speaks to a Juju controller. No other package calls Juju's
// API, so what is known of its quirks is all here.
package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/juju/juju/api"
	"github.com/juju/juju/cmd/modelcmd"
	"github.com/juju/juju/juju/osenv"
	"github.com/juju/juju/jujuclient"
	"github.com/juju/juju/utils/proxy"
	proxysettings "github.com/juju/proxy"

	"github.com/juju-bundler/juju-bundler/internal/retry"
)

const (
	// dialTimeout bounds connecting and logging in, unless a person may be typing.
	dialTimeout = 15 * time.Second
	// An unreachable controller is tried for connectWithin at the start of a run.
	// In the middle of one it gets reconnectWithin, which is enough to restart.
	connectWithin   = time.Second
	reconnectWithin = time.Minute
)

// Client reads and writes one model.
type Client struct {
	*connection
	Reader
	Writer
}

// Reader makes the calls that change nothing.
type Reader struct{ *connection }

// Writer makes the calls that change the model.
type Writer struct{ *connection }

func (w Writer) reader() Reader { return Reader(w) }

// connection is a login to one model, and to the controllers of its offers.
type connection struct {
	// Controller is its name in the client store, and Model is "owner/name".
	Controller, Model string
	UUID              string
	Kubernetes        bool

	command *modelcmd.ModelCommandBase
	// slots bounds the calls in flight, over all connections.
	slots chan struct{}

	// mu guards the links, and the command, which is not safe for concurrent use.
	mu    sync.Mutex
	model *link
	// controllers holds the connections that offers need, by controller name.
	controllers map[string]*link
}

// Options says which model to connect to, and how.
type Options struct {
	// Model is as for juju's -m, and may be empty.
	Model string
	// Parallel bounds the calls in flight.
	Parallel int
	// Interactive says that a prompt could be answered.
	Interactive bool
}

// Connect logs in to a model just as juju would.
func Connect(ctx context.Context, command *modelcmd.ModelCommandBase, options Options) (*Client, error) {
	// Juju's own main does this, and a plugin does not inherit it.
	if err := errors.Join(proxy.DefaultConfig.Set(proxysettings.DetectProxies()), proxy.DefaultConfig.InstallInDefaultTransport()); err != nil {
		return nil, fmt.Errorf("cannot use the proxy settings: %w", err)
	}
	if err := command.SetModelIdentifier(options.Model, true); err != nil {
		if name := os.Getenv(osenv.JujuControllerEnvKey); name != "" {
			// Juju's own error would say that no controller is selected.
			_, missing := command.ClientStore().ControllerByName(name)
			err = cmp.Or(missing, err)
		}
		return nil, err
	}
	command.SetAPIOpen(opener(options.Interactive))
	c := &connection{command: command, slots: make(chan struct{}, options.Parallel), controllers: map[string]*link{}}
	var err error
	if c.Controller, err = command.ControllerName(); err != nil {
		return nil, err
	}
	if err := c.connect(ctx, connectWithin); err != nil {
		return nil, err
	}
	name, details, err := command.ModelDetails()
	if err != nil {
		c.Close()
		return nil, err
	}
	c.Model, c.UUID, c.Kubernetes = name, details.ModelUUID, details.ModelType == "caas"
	if !jujuclient.IsQualifiedModelName(name) {
		c.Model = c.user() + "/" + name
	}
	if err := c.checkVersion(); err != nil {
		c.Close()
		return nil, err
	}
	return &Client{c, Reader{c}, Writer{c}}, nil
}

// checkVersion refuses a controller that cannot be used, and warns of one that is untested.
func (c *connection) checkVersion() error {
	if err := checkFacades(c.model.conn, c.Kubernetes); err != nil {
		return fmt.Errorf("cannot use controller %s: %w", c.Controller, err)
	}
	number, _ := c.model.conn.ServerVersion()
	if isUntested(number) {
		logger.Warningf("controller %s runs Juju %s, and this release of Bundler was tested only up to Juju %d.%d",
			c.Controller, number, newestTested.Major, newestTested.Minor)
	}
	return nil
}

// Reconnect drops every connection and logs in again, at any of the
// controller's addresses. No call may be in flight.
func (c *connection) Reconnect(ctx context.Context) error {
	c.Close()
	return c.connect(ctx, reconnectWithin)
}

func (c *connection) connect(ctx context.Context, within time.Duration) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return retry.Disconnected(ctx, within, func() error {
		l, err := c.dial(ctx, c.Controller, c.command.NewAPIRoot)
		if err == nil {
			c.model = l
		}
		return err
	})
}

// ControllerUUID returns the UUID of the model's controller.
func (c *Client) ControllerUUID() string {
	return c.model.conn.ControllerTag().Id()
}

// Close drops every connection.
func (c *connection) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.model != nil {
		c.model.close()
	}
	for name, l := range c.controllers {
		l.close()
		delete(c.controllers, name)
	}
}

func (c *connection) dial(ctx context.Context, controller string, open func() (api.Connection, error)) (*link, error) {
	type dialled struct {
		conn api.Connection
		err  error
	}
	// Juju's dialling takes no context. If it is abandoned, the process is ending.
	result := make(chan dialled, 1)
	go func() {
		conn, err := open()
		result <- dialled{conn, err}
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case r := <-result:
		if r.err != nil {
			return nil, dialError(controller, r.err)
		}
		return newLink(r.conn, c.slots), nil
	}
}

func (c *connection) user() string {
	return c.model.conn.AuthTag().Id()
}

// conn returns the model's connection, for calls that end when ctx does.
func (c *connection) conn(ctx context.Context) caller {
	return c.model.caller(ctx)
}

// controllerConn returns a connection to a controller of the client store
// itself, rather than to one of its models.
func (c *connection) controllerConn(ctx context.Context, name string) (caller, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.controllers[name] == nil {
		store := c.command.ClientStore()
		if _, err := store.ControllerByName(name); err != nil {
			return caller{}, errors.New("controller " + name + " is not in this client's store; juju register or juju login adds it")
		}
		l, err := c.dial(ctx, name, func() (api.Connection, error) { return c.command.CommandBase.NewAPIRoot(store, name, "") })
		if err != nil {
			return caller{}, err
		}
		c.controllers[name] = l
	}
	return c.controllers[name].caller(ctx), nil
}
