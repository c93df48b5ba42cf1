package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/clientstore"
	"github.com/juju-bundler/juju-bundler/internal/juju/kube"
	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// dial logs in to a model of a controller in the client store, or to the controller
// itself if modelUUID is empty.
func (c *connection) dial(ctx context.Context, name, modelUUID string) (*link, error) {
	target, err := c.whereIs(name)
	if err != nil {
		return nil, err
	}
	login, err := c.logins.at(name)
	if err != nil {
		return nil, err
	}
	conn, err := rpc.Open(ctx, target, modelUUID, login)
	if err != nil {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, c.dialError(name, err)
	}
	number, err := version.Parse(conn.Session.ServerVersion)
	if err != nil {
		conn.Close()
		return nil, fmt.Errorf("cannot tell which Juju controller %s runs: %w", name, err)
	}
	server := api.Server{Version: number, Facades: conn.Session.Facades}
	return &link{conn: conn, session: conn.Session, server: server, modelUUID: modelUUID, slots: c.slots}, nil
}

// whereIs returns the way to a controller of the client store.
func (c *connection) whereIs(name string) (rpc.Controller, error) {
	stored, known := c.store.Controller(name)
	target := rpc.Controller{CACert: stored.CACert, PublicHostname: stored.PublicHostname, DNSCache: stored.DNSCache}
	switch {
	case !known:
		return target, fmt.Errorf("controller %s is not in this client's store; juju register or juju login adds it", name)
	case stored.Proxy == nil:
		target.Endpoints = c.endpoints(name, stored)
	case stored.Proxy.Type == clientstore.PortForward:
		// Its api-endpoints are addresses inside the cluster.
		config := stored.Proxy.Config
		target.Endpoints = []string{net.JoinHostPort(config.Service, config.RemotePort)}
		target.Tunnel = kube.Service{
			APIHost: config.APIHost, CACert: config.CACert, Token: config.Token,
			Namespace: config.Namespace, Name: config.Service, Port: config.RemotePort,
		}.Dial
	default:
		return target, fmt.Errorf("cannot connect to controller %s: its proxy-config is of type %q, and this release of Bundler knows only %s",
			name, stored.Proxy.Type, clientstore.PortForward)
	}
	return target, nil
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

// dialError says what to do about a failure to connect or log in.
func (c *connection) dialError(controller string, err error) error {
	if moved, ok := errors.AsType[*rpc.Migrated](err); ok {
		return c.migratedError(moved)
	}
	switch {
	case isLoginFailure(err):
		return c.logins.failure(controller, err)
	case means(err, unauthorized):
		return fmt.Errorf("cannot open the model on controller %s: %w; ask its admin for access", controller, err)
	case errors.Is(err, kube.ErrNoCA):
		return fmt.Errorf("cannot connect to controller %s: %w; copy ca-cert under proxy-config from its admin's controllers.yaml into yours", controller, err)
	case errors.Is(err, kube.ErrUntrusted):
		return fmt.Errorf("cannot connect to controller %s: %w; check api-host and ca-cert under its proxy-config in controllers.yaml", controller, err)
	case errors.Is(err, kube.ErrDenied):
		return fmt.Errorf("cannot connect to controller %s: %w; ask its admin for a new registration", controller, err)
	}
	failed, cure := "cannot connect to", ""
	switch {
	case isA[*rpc.Untrusted](err):
		cure = "; check its api-endpoints and ca-cert in controllers.yaml"
	case isLost(err):
		failed, cure = "cannot reach", "; check that it is up, and that juju status reaches it"
	}
	if isA[*rpc.Proxied](err) {
		// A proxy that opens TLS shows a certificate of its own.
		cure = "; check https_proxy and http_proxy, or add the controller's addresses to no_proxy"
	}
	described := fmt.Errorf("%s controller %s: %w%s", failed, controller, err, cure)
	if isLost(err) {
		return classed{described, model.ErrDisconnected}
	}
	return described
}

// migratedError does not follow the model, since a script may mean this controller.
func (c *connection) migratedError(moved *rpc.Migrated) error {
	if name, known := c.store.FindController(moved.ControllerUUID, moved.Endpoints); known {
		return fmt.Errorf("model %s has been migrated to controller %s; give -m %[2]s:%[1]s", c.Model, name)
	}
	return fmt.Errorf("model %s has been migrated to a controller that is not in this client's store, at %s; run: juju login ADDRESS -c %s",
		c.Model, strings.Join(moved.Endpoints, ", "), cmp.Or(moved.Alias, "NAME"))
}
