// Package controller speaks to a Juju controller. No other package calls Juju's
// API, so what is known of its quirks is all here.
//
// It turns each failure into one of the kinds in model/errors.go. Juju gives many refusals
// no code, so wordings.go knows them by their words: only for the calls that give them, and
// never inside quotes. Any other refusal is not retried.
package controller

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/juju/loggo"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/clientstore"
	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
	"github.com/juju-bundler/juju-bundler/internal/retry"
)

var logger = loggo.GetLogger("bundler.controller")

// An unreachable controller is tried for connectWithin at the start of a run.
// In the middle of one it gets reconnectWithin, which is enough to restart.
const (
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

	store  *clientstore.Store
	logins *logins
	// slots bounds the calls in flight, over all links.
	slots chan struct{}
	model atomic.Pointer[link]

	// seenToMerge is set once a write has left other annotations alone. Until then,
	// annotating is held from each read of the model's to the write that follows it.
	seenToMerge atomic.Bool
	annotating  sync.Mutex

	mu sync.Mutex
	// controllers holds the links that offers need, by controller name.
	controllers map[string]*link
}

// Options says which model to connect to, and how.
type Options struct {
	// Model and Controller are as for juju's -m and -c, and may be empty.
	Model, Controller string
	// Parallel bounds the calls in flight.
	Parallel int
	// Offers says that the model's offers will be read. That takes a login to the
	// controller itself, which is then made alongside the model's.
	Offers bool
}

// Store is Juju's client store. The models that are reached through one share their
// logins, so nobody is asked twice for a controller's password.
type Store struct{ logins *logins }

// OpenStore reads the client store. personFor returns who can renew a login to a
// controller, or nil if nobody can.
func OpenStore(personFor func(controller string) Person) (Store, error) {
	store, err := clientstore.Open(StoreDir())
	return Store{&logins{store: store, personFor: personFor, chosen: map[string]rpc.Login{}}}, err
}

// StoreDir returns the directory of Juju's client store.
func StoreDir() string { return clientstore.Dir() }

// SplitModelName splits "[CONTROLLER:]MODEL". Either part may be empty.
func SplitModelName(text string) (controller, model string) {
	return clientstore.SplitModelName(text)
}

// Connect logs in to the model that juju would, as the same user.
func (s Store) Connect(ctx context.Context, options Options) (*Client, error) {
	store := s.logins.store
	choice, err := store.Choose(clientstore.Request{
		Model: options.Model, EnvModel: os.Getenv("JUJU_MODEL"),
		Controller: cmp.Or(options.Controller, os.Getenv("JUJU_CONTROLLER")),
	})
	if err != nil {
		return nil, err
	}
	c := &connection{
		Controller: choice.Controller, store: store, logins: s.logins,
		slots: make(chan struct{}, options.Parallel), controllers: map[string]*link{},
	}
	var early sync.WaitGroup
	if options.Offers {
		// If this fails, the first call that needs it tries again, and reports that.
		early.Go(func() { _, _ = c.controllerLink(ctx, c.Controller) })
	}
	err = retry.Disconnected(ctx, connectWithin, func() error { return c.openChosen(ctx, choice) })
	early.Wait()
	if err == nil {
		err = c.checkVersion()
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return &Client{c, Reader{c}, Writer{c}}, nil
}

// openChosen finds the model and logs in to it. The store's list of models is only
// a cache, so the controller is asked if that lacks the model or has an old UUID.
func (c *connection) openChosen(ctx context.Context, choice clientstore.Choice) error {
	owner := c.logins.owner(c.Controller)
	if cached, err := choice.Find(c.store.Models(c.Controller), owner); err == nil {
		// JAAS says only "not found".
		if err := c.open(ctx, cached); !means(err, noSuchModel, gone) {
			return err
		}
	}
	listed, err := c.listModels(ctx)
	if err != nil {
		// A link that has been lost must not serve the next attempt.
		c.Close()
		return err
	}
	found, err := choice.Find(listed, owner)
	if err != nil {
		return err
	}
	return c.open(ctx, found)
}

func (c *connection) listModels(ctx context.Context) ([]clientstore.Model, error) {
	l, err := c.controllerLink(ctx, c.Controller)
	if err != nil {
		return nil, err
	}
	listed, err := l.api().Models(ctx, l.session.User)
	if err != nil {
		return nil, fmt.Errorf("cannot list the models of controller %s: %w", c.Controller, err)
	}
	models := make([]clientstore.Model, len(listed))
	for i, m := range listed {
		models[i] = clientstore.Model{Name: m.QualifiedName(), UUID: m.UUID, Kubernetes: m.Type == "caas"}
	}
	return models, nil
}

func (c *connection) open(ctx context.Context, m clientstore.Model) error {
	c.Model, c.UUID, c.Kubernetes = m.Name, m.UUID, m.Kubernetes
	return c.dialModel(ctx)
}

func (c *connection) dialModel(ctx context.Context) error {
	l, err := c.dial(ctx, c.Controller, c.UUID)
	if err == nil {
		c.model.Store(l)
	}
	return err
}

// Reconnect drops every connection and logs in again, at any of the
// controller's addresses. Any call in flight is lost.
func (c *connection) Reconnect(ctx context.Context) error {
	c.Close()
	return retry.Disconnected(ctx, reconnectWithin, func() error { return c.dialModel(ctx) })
}

// Close drops every connection.
func (c *connection) Close() {
	if l := c.model.Load(); l != nil {
		l.conn.Close()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, l := range c.controllers {
		l.conn.Close()
	}
	clear(c.controllers)
}

// ControllerUUID returns the UUID of the model's controller.
func (c *Client) ControllerUUID() string { return c.model.Load().session.ControllerUUID }

func (c *connection) user() string { return c.model.Load().session.User }

func (c *connection) server() api.Server { return c.model.Load().server }

// api makes calls on the model.
func (c *connection) api() api.Client { return c.model.Load().api() }

// controllerLink returns a link to a controller of the client store itself,
// rather than to one of its models.
func (c *connection) controllerLink(ctx context.Context, name string) (*link, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.controllers[name] == nil {
		l, err := c.dial(ctx, name, "")
		if err != nil {
			return nil, err
		}
		c.controllers[name] = l
	}
	return c.controllers[name], nil
}

// dropLink makes the next call to a controller log in again.
func (c *connection) dropLink(name string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if l := c.controllers[name]; l != nil {
		l.conn.Close()
		delete(c.controllers, name)
	}
}
