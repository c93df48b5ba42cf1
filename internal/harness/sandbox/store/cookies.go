package store

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gopkg.in/macaroon.v2"
)

const (
	cookiePrefix   = "macaroon-"
	cookieLifetime = 24 * time.Hour
)

// A cookie is an entry of a controller's jar.
type cookie struct {
	Name, Value          string
	Domain, Path         string
	HostOnly, Persistent bool
	Expires              time.Time
	CanonicalHost        string
}

func jarPath(dir, controller string) string {
	return filepath.Join(dir, "cookies", controller+".json")
}

// ReadMacaroons returns the unexpired logins in a controller's cookie jar.
func ReadMacaroons(dir, controller string) ([]macaroon.Slice, error) {
	data, err := os.ReadFile(jarPath(dir, controller))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var jar []cookie
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &jar)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read cookie jar: %w", err)
	}
	var logins []macaroon.Slice
	for _, c := range jar {
		if !strings.HasPrefix(c.Name, cookiePrefix) || c.Expires.Before(time.Now()) {
			continue
		}
		login, err := c.macaroons()
		if err != nil {
			return nil, fmt.Errorf("cannot read cookie %s: %w", c.Name, err)
		}
		logins = append(logins, login)
	}
	return logins, nil
}

func (c cookie) macaroons() (macaroon.Slice, error) {
	data, err := base64.StdEncoding.DecodeString(c.Value)
	if err != nil {
		return nil, err
	}
	var ms macaroon.Slice
	err = json.Unmarshal(data, &ms)
	return ms, err
}

// WriteMacaroons replaces a controller's cookie jar with one that holds login,
// or nothing if that is empty. Juju files a login under the controller's UUID,
// and not under an address.
func WriteMacaroons(dir, controller, controllerUUID string, login macaroon.Slice) error {
	var jar []cookie
	if len(login) > 0 {
		data, err := json.Marshal(login)
		if err != nil {
			return err
		}
		jar = append(jar, cookie{
			Name:   fmt.Sprintf("%s%x", cookiePrefix, login[0].Signature()),
			Value:  base64.StdEncoding.EncodeToString(data),
			Domain: controllerUUID, CanonicalHost: controllerUUID, Path: "/",
			HostOnly: true, Persistent: true,
			Expires: time.Now().Add(cookieLifetime).UTC(),
		})
	}
	data, err := json.Marshal(jar)
	if err != nil {
		return err
	}
	path := jarPath(dir, controller)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
