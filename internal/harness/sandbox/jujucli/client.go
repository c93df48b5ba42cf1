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

// A client is what a command works with: one model of the client store, and the
// connections to it and to its controller.
type client struct {
	streams
	storeDir       string
	controllerName string
	user           string
	// modelName is qualified by its owner, as in "admin/default".
	modelName string
	modelUUID string

	model, controller *connection
}

// newClient reads the client store, and chooses the model as Juju does: the flag,
// then $JUJU_MODEL, then the current one.
func newClient(s streams, modelFlag string) (*client, error) {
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

	controllerName, modelName := splitModel(cmp.Or(modelFlag, os.Getenv("JUJU_MODEL")))
	controllerName = cmp.Or(controllerName, os.Getenv("JUJU_CONTROLLER"), files.CurrentController)
	controller, ok := files.Controllers[controllerName]
	if !ok || len(controller.APIEndpoints) == 0 {
		return nil, fmt.Errorf("controller %q not found in %s", controllerName, dir)
	}
	account := files.Accounts[controllerName]
	c := &client{streams: s, storeDir: dir, controllerName: controllerName, user: account.User}
	c.modelName = c.qualify(cmp.Or(modelName, files.Models[controllerName].Current))
	if c.modelUUID, err = c.lookUp(files, c.modelName); err != nil {
		return nil, err
	}

	macaroons, err := store.ReadMacaroons(dir, controllerName)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(controller.CACert)) {
		return nil, fmt.Errorf("controller %s has no CA certificate", controllerName)
	}
	connect := func(path string) *connection {
		return &connection{
			url: url.URL{Scheme: "wss", Host: controller.APIEndpoints[0], Path: path},
			tls: &tls.Config{RootCAs: roots, ServerName: "juju-apiserver"},
			login: loginRequest{
				AuthTag:       value.UserKind.Tag(account.User),
				Credentials:   account.Password,
				Macaroons:     macaroons,
				ClientVersion: clientVersion,
			},
		}
	}
	c.model, c.controller = connect("/model/"+c.modelUUID+"/api"), connect("/api")
	return c, nil
}

func (c *client) close() {
	c.model.close()
	c.controller.close()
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

func (c *client) lookUp(files *store.Client, model string) (uuid string, err error) {
	found, ok := files.Models[c.controllerName].Models[model]
	if !ok {
		return "", fmt.Errorf("model %s:%s not found", c.controllerName, model)
	}
	return found.UUID, nil
}

func (c *client) modelTag() string { return value.ModelKind.Tag(c.modelUUID) }

func switchModel(c *client, args []string) error {
	model := c.qualify(args[0])
	return store.Update(c.storeDir, func(files *store.Client) error {
		if _, err := c.lookUp(files, model); err != nil {
			return err
		}
		files.SetCurrentModel(c.controllerName, model)
		c.remarkf("%s:%s -> %[1]s:%[3]s", c.controllerName, c.modelName, model)
		return nil
	})
}
