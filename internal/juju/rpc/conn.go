package rpc

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"strconv"
	"strings"
)

// Conn is a connection that has logged in. It is safe for concurrent use.
type Conn struct {
	*calls
	Session Session

	controller Controller
	modelUUID  string
	route      route
	login      Login
}

// Open logs in to a model, or to the controller itself if modelUUID is empty.
// No credential is sent until the certificate has been verified.
func Open(ctx context.Context, controller Controller, modelUUID string, login Login) (*Conn, error) {
	c, err := open(ctx, controller, modelUUID, login)
	if host, ok := errors.AsType[*hostedElsewhere](err); ok {
		c, err = open(ctx, host.Controller, modelUUID, login)
	}
	return c, err
}

func open(ctx context.Context, controller Controller, modelUUID string, login Login) (*Conn, error) {
	socket, won, err := controller.race(ctx, modelUUID)
	if err != nil {
		return nil, err
	}
	c := &Conn{calls: newCalls(socket), controller: controller, modelUUID: modelUUID, route: won, login: login}
	if c.Session, err = login.logIn(ctx, c.calls); err != nil {
		defer c.Close()
		return nil, c.explainRedirection(ctx, err)
	}
	logger.Debugf("logged in at %s as %s, to Juju %s", won.root.Host, c.Session.User, c.Session.ServerVersion)
	go c.keepAlive()
	return c, nil
}

// Migrated means that the model has moved to another controller, which the same
// credentials are not for.
type Migrated struct {
	ControllerUUID string
	// Alias is what whoever moved the model calls that controller. It may be empty.
	Alias     string
	Endpoints []string
}

func (*Migrated) Error() string { return "the model has been migrated" }

// hostedElsewhere is how JAAS answered before it relayed connections itself.
type hostedElsewhere struct{ Controller }

func (*hostedElsewhere) Error() string { return "it redirects the login too many times" }

// explainRedirection turns a login's refusal into where the model is, if it tells that.
func (c *Conn) explainRedirection(ctx context.Context, err error) error {
	refusal, refused := errors.AsType[*Refusal](err)
	if !refused || refusal.Code != "redirection required" {
		return err
	}
	var target struct {
		Servers servers `json:"servers"`
		CACert  string  `json:"ca-cert"`
		Tag     string  `json:"controller-tag"`
		Alias   string  `json:"controller-alias"`
	}
	if json.Unmarshal(refusal.Info, &target) == nil && len(target.Servers) > 0 {
		return &Migrated{strings.TrimPrefix(target.Tag, "controller-"), target.Alias, target.Servers.endpoints(anyScope)}
	}
	if _, external := c.login.(*ExternalLogin); !external {
		// Only an identity provider can vouch for a user at two controllers.
		return err
	}
	if err := c.callPatiently(ctx, 3, "RedirectInfo", nil, &target); err != nil {
		return err
	}
	return &hostedElsewhere{Controller{Endpoints: target.Servers.endpoints(anyScope), CACert: target.CACert}}
}

// servers holds the addresses of each of a controller's machines.
type servers [][]struct {
	Value string `json:"value"`
	Port  int    `json:"port"`
	Scope string `json:"scope"`
}

func anyScope(string) bool { return true }

func routable(scope string) bool { return scope != "local-machine" && scope != "link-local" }

func (s servers) endpoints(inScope func(string) bool) []string {
	var endpoints []string
	for _, server := range s {
		for _, address := range server {
			if inScope(address.Scope) {
				endpoints = append(endpoints, net.JoinHostPort(address.Value, strconv.Itoa(address.Port)))
			}
		}
	}
	return endpoints
}
