// Package store reads and writes Juju client stores that lead to a sandbox.
package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"

	"gopkg.in/macaroon.v2"
)

// ControllerName is what every store calls the controller that sessions share.
const ControllerName = "sandbox"

const sessionFile = "sandbox.json"

// Session says how to reach a server, and which of its sessions is meant.
type Session struct {
	// URL is where the server takes commands. It holds a secret.
	URL string `json:"url"`
	ID  string `json:"session,omitempty"`
}

// Contents is what a store holds, or what to add to one.
type Contents struct {
	Dir string
	// Controller is the name of the one that the rest is about. Default: ControllerName.
	Controller string
	// Account is for a controller that joins a store which exists already.
	Account *Account
	// Login is nil when the store exists already.
	Login *Login
	// Models is keyed by qualified name, such as "admin/default".
	Models       map[string]Model
	CurrentModel string
	// RemovedModel is the qualified name of one to take out.
	RemovedModel string
	// Controllers replaces or adds entries of controllers.yaml, by name.
	Controllers map[string]Controller
}

// Login is what makes a store.
type Login struct {
	Session    Session
	Controller Controller
	Account    Account
	// Macaroons is for an account with no password, as "juju login" leaves it.
	Macaroons macaroon.Slice
	// Cookies holds the jar's other cookies. Each has its Domain.
	Cookies []*http.Cookie
	// Files holds other files to put in the store, by name.
	Files map[string]string
}

// Write creates a store or adds to one.
func Write(c Contents) error {
	if err := write(c); err != nil {
		return fmt.Errorf("cannot write client store %s: %w", c.Dir, err)
	}
	return nil
}

func write(c Contents) error {
	controller, account := cmp.Or(c.Controller, ControllerName), c.Account
	if c.Login != nil {
		if err := create(c.Dir, controller, *c.Login); err != nil {
			return err
		}
	}
	return Update(c.Dir, func(client *Client) error {
		if c.Login != nil {
			client.CurrentController, account = controller, &c.Login.Account
			client.Controllers[controller] = c.Login.Controller
		}
		if account != nil {
			client.Accounts[controller] = *account
			delete(client.Models, controller) // The store may have served an earlier session.
		}
		maps.Copy(client.Controllers, c.Controllers)
		for name, model := range c.Models {
			client.SetModel(controller, name, model)
		}
		if c.RemovedModel != "" {
			client.RemoveModel(controller, c.RemovedModel)
		}
		if c.CurrentModel != "" {
			client.SetCurrentModel(controller, c.CurrentModel)
		}
		return nil
	})
}

// CheckTarget refuses a directory that holds a store other than a sandbox's.
func CheckTarget(dir string) error {
	if exists(filepath.Join(dir, controllersFile)) && !exists(filepath.Join(dir, sessionFile)) {
		return fmt.Errorf("cannot use %s: it holds a client store that is not a sandbox's", dir)
	}
	return nil
}

func create(dir, controller string, login Login) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := WriteSession(filepath.Join(dir, sessionFile), login.Session); err != nil {
		return err
	}
	for name, content := range login.Files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return WriteMacaroons(dir, controller, login.Controller.UUID, login.Macaroons, login.Cookies...)
}

// Read returns a store's session, and its current model if it has one.
func Read(dir string) (session Session, model string, err error) {
	if session, err = ReadSession(filepath.Join(dir, sessionFile)); err != nil {
		return Session{}, "", fmt.Errorf("cannot find a sandbox session in %s: %w", dir, err)
	}
	client, err := Load(dir)
	if err != nil {
		return Session{}, "", err
	}
	return session, client.Models[ControllerName].Current, nil
}

// ReadSession reads a file that WriteSession wrote.
func ReadSession(path string) (Session, error) {
	var session Session
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &session)
	}
	return session, err
}

// WriteSession writes a file that only its owner can read.
func WriteSession(path string, session Session) error {
	data, err := json.Marshal(session)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
