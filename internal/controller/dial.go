package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/clientstore"
	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// dial logs in to a model of a controller in the client store, or to the controller
// itself if modelUUID is empty.
func (c *connection) dial(ctx context.Context, name, modelUUID string) (*link, error) {
	stored, known := c.store.Controller(name)
	if !known {
		return nil, fmt.Errorf("controller %s is not in this client's store; juju register or juju login adds it", name)
	}
	credentials, err := c.credentials(name, stored)
	if err != nil {
		return nil, err
	}
	conn, err := rpc.Open(ctx, rpc.Controller{
		Endpoints: c.endpoints(name, stored), CACert: stored.CACert, PublicHostname: stored.PublicHostname, DNSCache: stored.DNSCache,
	}, modelUUID, credentials)
	if err != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, dialError(name, stored, err)
	}
	number, err := version.Parse(conn.Session.ServerVersion)
	if err != nil {
		conn.Close()
		return nil, fmt.Errorf("cannot tell which Juju controller %s runs: %w", name, err)
	}
	server := api.Server{Version: number, Facades: conn.Session.Facades}
	return &link{conn: conn, session: conn.Session, server: server, modelUUID: modelUUID, slots: c.slots}, nil
}

// endpoints adds to the stored addresses those that the last login told of.
func (c *connection) endpoints(name string, stored clientstore.Controller) []string {
	endpoints := slices.Clone(stored.Endpoints)
	if last := c.model.Load(); last != nil && name == c.Controller {
		endpoints = append(endpoints, last.session.Endpoints...)
	}
	slices.Sort(endpoints)
	return slices.Compact(endpoints)
}

func (c *connection) account(controller string) (clientstore.Account, error) {
	account, loggedIn := c.store.Account(controller)
	if !loggedIn {
		return account, loginError(controller, errors.New("the client store has no account for it"))
	}
	return account, nil
}

// credentials reads the macaroons afresh each time, so that a long run can use a
// login that juju has renewed since it began.
func (c *connection) credentials(name string, stored clientstore.Controller) (rpc.Credentials, error) {
	account, err := c.account(name)
	switch {
	case err != nil:
		return rpc.Credentials{}, err
	case stored.OIDCLogin || account.AccessToken != "":
		return rpc.Credentials{}, fmt.Errorf("cannot log in to controller %s: this release of Bundler cannot log in to JAAS", name)
	case account.Password != "":
		return rpc.Credentials{User: account.User, Password: account.Password}, nil
	}
	macaroons, err := c.store.Macaroons(name, time.Now())
	return rpc.Credentials{User: account.User, Macaroons: macaroons}, err
}

// dialError says what to do about a failure to connect or log in.
func dialError(controller string, stored clientstore.Controller, err error) error {
	var described error
	switch {
	case isA[*rpc.Untrusted](err):
		described = fmt.Errorf("cannot connect to controller %s: %w; check its api-endpoints and ca-cert in controllers.yaml", controller, err)
	case errors.Is(err, rpc.ErrLoginExpired), means(err, loginNeeded):
		return loginError(controller, err)
	case means(err, unauthorized):
		return fmt.Errorf("cannot open the model on controller %s: %w; ask its admin for access", controller, err)
	case means(err, redirected):
		return fmt.Errorf("cannot open the model on controller %s: it is on another controller now; juju status says which", controller)
	case isLost(err) && stored.Proxy != nil:
		described = fmt.Errorf("cannot reach controller %s: %w; it is inside Kubernetes, and this release of Bundler cannot use its port-forward", controller, err)
	case isLost(err):
		described = fmt.Errorf("cannot reach controller %s: %w", controller, err)
	default:
		return fmt.Errorf("cannot connect to controller %s: %w", controller, err)
	}
	if isLost(err) {
		return classed{described, model.ErrDisconnected}
	}
	return described
}

func loginError(controller string, cause error) error {
	return fmt.Errorf("cannot log in to controller %s: %w; run: juju login -c %s", controller, cause, controller)
}
