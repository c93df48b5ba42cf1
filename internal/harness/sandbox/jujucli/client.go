package jujucli

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/store"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// clientVersion is the Juju that the stand-in claims to be at login.
const clientVersion = "3.6.11"

// A client is what a command works with: a controller of the client store, as a rule
// one of its models, and the connections to them.
type client struct {
	streams
	storeDir       string
	controllerName string
	user           string
	models         store.Models
	controller     *connection

	// modelName is qualified by its owner, as in "admin/default".
	modelName string
	modelUUID string
	model     *connection
}

// newClient reads the client store, and chooses the controller as Juju does: the one
// named, then $JUJU_CONTROLLER, then the current one. It chooses no model.
func newClient(s streams, controllerName string) (*client, error) {
	dir := os.Getenv("JUJU_DATA")
	if dir == "" {
		return nil, errors.New("JUJU_DATA must name the client store of a sandbox")
	}
	if err := store.CheckTarget(dir); err != nil {
		return nil, err
	}
	files, err := store.Load(dir)
	if err != nil {
		return nil, err
	}

	controllerName = cmp.Or(controllerName, os.Getenv("JUJU_CONTROLLER"), files.CurrentController)
	controller, ok := files.Controllers[controllerName]
	if !ok || len(controller.APIEndpoints) == 0 {
		return nil, fmt.Errorf("controller %q not found in %s", controllerName, dir)
	}
	account := files.Accounts[controllerName]
	c := &client{streams: s, storeDir: dir, controllerName: controllerName, user: account.User, models: files.Models[controllerName]}

	macaroons, err := store.ReadMacaroons(dir, controllerName)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(controller.CACert)) {
		return nil, fmt.Errorf("controller %s has no CA certificate", controllerName)
	}
	c.controller = &connection{
		url: url.URL{Scheme: "wss", Host: controller.APIEndpoints[0], Path: "/api"},
		tls: &tls.Config{RootCAs: roots, ServerName: "juju-apiserver"},
		login: loginRequest{
			AuthTag:       value.UserKind.Tag(account.User),
			Credentials:   account.Password,
			Macaroons:     macaroons,
			ClientVersion: clientVersion,
		},
	}
	return c, nil
}

// newModelClient takes [CONTROLLER:][MODEL]. What is left out is the current one.
func newModelClient(s streams, target string) (*client, error) {
	controllerName, modelName := splitModel(target)
	c, err := newClient(s, controllerName)
	if err != nil {
		return nil, err
	}
	if modelName = cmp.Or(modelName, c.models.Current); modelName == "" {
		return nil, fmt.Errorf("no model is selected on controller %s", c.controllerName)
	}
	c.modelName = c.qualify(modelName)
	if c.modelUUID, err = c.lookUp(c.modelName); err != nil {
		return nil, err
	}
	c.model = new(*c.controller)
	c.model.url.Path = "/model/" + c.modelUUID + "/api"
	return c, nil
}

func (c *client) close() {
	c.controller.close()
	if c.model != nil {
		c.model.close()
	}
}

// splitModel reads [CONTROLLER:]MODEL.
func splitModel(s string) (controller, model string) {
	if controller, model, ok := strings.Cut(s, ":"); ok {
		return controller, model
	}
	return "", s
}

// qualify makes the user the owner of a model whose name has none.
func (c *client) qualify(model string) string {
	if strings.Contains(model, "/") {
		return model
	}
	return c.user + "/" + model
}

func (c *client) lookUp(model string) (uuid string, err error) {
	found, ok := c.models.Models[model]
	if !ok {
		return "", fmt.Errorf("model %s:%s not found", c.controllerName, model)
	}
	return found.UUID, nil
}

func (c *client) modelTag() string { return value.ModelKind.Tag(c.modelUUID) }
