// Package store writes Juju client stores that lead to a sandbox.
package store

import (
	"crypto/ed25519"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	jujuerrors "github.com/juju/errors"
	"github.com/juju/juju/juju/osenv"
	"github.com/juju/juju/jujuclient"
	"golang.org/x/crypto/ssh"
)

const (
	controllerName = "sandbox"
	sessionFile    = "sandbox.json"
)

// Session says how to reach a server, and which of its sessions is meant.
type Session struct {
	// URL is where the server takes commands. It holds a secret.
	URL string `json:"url"`
	ID  string `json:"session,omitempty"`
}

// Contents is what a store holds, or what to add to one.
type Contents struct {
	Dir string
	// Login is nil when the store exists already.
	Login *Login
	// Models is keyed by qualified name, such as "admin/default".
	Models       map[string]jujuclient.ModelDetails
	CurrentModel string
}

// Login is what makes a store.
type Login struct {
	Session    Session
	Controller jujuclient.ControllerDetails
	Account    jujuclient.AccountDetails
	// ForgetPassword trades the password for a macaroon, as "juju login" does.
	ForgetPassword bool
}

// Write creates a store or adds to one.
func Write(c Contents) error {
	if err := write(c); err != nil {
		return fmt.Errorf("cannot write client store %s: %w", c.Dir, err)
	}
	return nil
}

func write(c Contents) error {
	if c.Login != nil {
		if err := create(c.Dir, *c.Login); err != nil {
			return err
		}
	}
	client := open(c.Dir)
	for name, details := range c.Models {
		if err := client.UpdateModel(controllerName, name, details); err != nil {
			return err
		}
	}
	if c.CurrentModel == "" {
		return nil
	}
	return client.SetCurrentModel(controllerName, c.CurrentModel)
}

// CheckTarget refuses a directory that holds a store other than a sandbox's.
func CheckTarget(dir string) error {
	if exists(filepath.Join(dir, "controllers.yaml")) && !exists(filepath.Join(dir, sessionFile)) {
		return fmt.Errorf("cannot use %s: it holds a client store that is not a sandbox's", dir)
	}
	return nil
}

func create(dir string, login Login) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if err := WriteSession(filepath.Join(dir, sessionFile), login.Session); err != nil {
		return err
	}
	client := open(dir)
	// The store may have served an earlier session.
	if err := client.RemoveController(controllerName); err != nil {
		return err
	}
	if err := client.AddController(controllerName, login.Controller); err != nil {
		return err
	}
	if login.ForgetPassword {
		if err := fetchMacaroon(client, login); err != nil {
			return fmt.Errorf("cannot log in: %w", err)
		}
		login.Account.Password = ""
	}
	return errors.Join(
		client.UpdateAccount(controllerName, login.Account),
		client.SetCurrentController(controllerName),
		writeSSHKey(filepath.Join(dir, "ssh")),
	)
}

// writeSSHKey spares the first Juju command the making of an RSA key.
func writeSSHKey(dir string) error {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	private, err := ssh.MarshalPrivateKey(key, "")
	if err != nil {
		return err
	}
	public, err := ssh.NewPublicKey(key.Public())
	if err != nil {
		return err
	}
	path := filepath.Join(dir, "juju_id_ed25519")
	return errors.Join(
		os.MkdirAll(dir, 0o700),
		os.WriteFile(path, pem.EncodeToMemory(private), 0o600),
		os.WriteFile(path+".pub", ssh.MarshalAuthorizedKey(public), 0o600),
	)
}

// Read returns a store's session, and its current model if it has one.
func Read(dir string) (session Session, model string, err error) {
	if session, err = ReadSession(filepath.Join(dir, sessionFile)); err != nil {
		return Session{}, "", fmt.Errorf("cannot find a sandbox session in %s: %w", dir, err)
	}
	model, err = open(dir).CurrentModel(controllerName)
	if err != nil && !errors.Is(err, jujuerrors.NotFound) {
		return Session{}, "", fmt.Errorf("cannot read client store %s: %w", dir, err)
	}
	return session, model, nil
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

// open moves Juju's idea of where the store is, which is a global.
func open(dir string) jujuclient.ClientStore {
	osenv.SetJujuXDGDataHome(dir)
	return jujuclient.NewFileClientStore()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
