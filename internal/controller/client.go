// Package controller speaks to a Juju controller. No other package calls Juju's
// API, so what is known of its quirks is all here.
package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/juju/juju/api"
	"github.com/juju/juju/cmd/modelcmd"
	"github.com/juju/juju/juju/osenv"
	"github.com/juju/juju/jujuclient"
	"github.com/juju/juju/rpc/params"
	"github.com/juju/juju/utils/proxy"
	proxysettings "github.com/juju/proxy"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/retry"
)

const (
	// dialTimeout bounds connecting and logging in, unless a person may be typing.
	dialTimeout = 15 * time.Second
	// A controller that cannot be reached is tried again for only a moment at the
	// start of a run, and for long enough to restart in the middle of one.
	connectWithin   = time.Second
	reconnectWithin = time.Minute
)

// Client is a connection to one model.
type Client struct {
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
			// Juju would say that none is selected.
			_, missing := command.ClientStore().ControllerByName(name)
			err = cmp.Or(missing, err)
		}
		return nil, err
	}
	command.SetAPIOpen(func(info *api.Info, opts api.DialOpts) (api.Connection, error) {
		// Juju would go on dialling for ten minutes.
		opts.DialTimeout, opts.RetryDelay = dialTimeout, 0
		if !options.Interactive || info.Password != "" {
			opts.Timeout = dialTimeout
		}
		return api.Open(info, opts)
	})
	c := &Client{command: command, slots: make(chan struct{}, options.Parallel), controllers: map[string]*link{}}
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
	if err := c.checkFacades(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Reconnect drops every connection and logs in again, at any of the
// controller's addresses. No call may be in flight.
func (c *Client) Reconnect(ctx context.Context) error {
	c.Close()
	return c.connect(ctx, reconnectWithin)
}

func (c *Client) connect(ctx context.Context, within time.Duration) error {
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

// Close drops every connection.
func (c *Client) Close() {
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

func (c *Client) dial(ctx context.Context, controller string, open func() (api.Connection, error)) (*link, error) {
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
			return nil, explainDial(controller, r.err)
		}
		return newLink(r.conn, c.slots), nil
	}
}

func explainDial(controller string, err error) error {
	text := err.Error()
	switch {
	case params.ErrCode(err) == params.CodeLoginExpired, params.IsCodeNoCreds(err), mentions(text, "cannot get discharge", "invalid entity name or password", "not logged in"):
		return fmt.Errorf("cannot log in to controller %s: %w; run: juju login -c %s", controller, err, controller)
	case params.IsCodeUnauthorized(err):
		return fmt.Errorf("cannot open the model on controller %s: %w; ask its admin for access", controller, err)
	case mentions(text, "unable to connect", "connection", "dial tcp", "deadline exceeded", "timed out", "timeout", "EOF", "websocket", "try again", "in progress"):
		return classed{fmt.Errorf("cannot reach controller %s: %w", controller, err), model.ErrDisconnected}
	}
	return err
}

// spoken lists the facades that a run cannot do without.
var spoken = []string{"Annotations", "Application", "Charms", "Client", "MachineManager", "ModelConfig"}

func (c *Client) checkFacades() error {
	var missing []string
	for _, facade := range spoken {
		if c.model.conn.BestFacadeVersion(facade) == 0 && (facade != "MachineManager" || !c.Kubernetes) {
			missing = append(missing, facade)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	version, _ := c.model.conn.ServerVersion()
	return fmt.Errorf("cannot use controller %s (Juju %s): it offers no version of the %s API that this client speaks; Juju 4 is not supported",
		c.Controller, version, strings.Join(missing, " or "))
}

func (c *Client) user() string {
	return c.model.conn.AuthTag().Id()
}

// conn returns the model's connection, for calls that end when ctx does.
func (c *Client) conn(ctx context.Context) caller {
	return caller{Connection: c.model.conn, link: c.model, ctx: ctx}
}

// controllerConn returns a connection to a controller of the client store
// itself, rather than to one of its models.
func (c *Client) controllerConn(ctx context.Context, name string) (caller, error) {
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
	l := c.controllers[name]
	return caller{Connection: l.conn, link: l, ctx: ctx}, nil
}
