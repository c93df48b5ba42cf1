package store

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gopkg.in/macaroon.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/bakery"
)

// A cookie is an entry of a controller's jar.
type cookie struct {
	Name, Value          string
	Domain, Path         string
	HostOnly, Persistent bool
	Expires              time.Time
	CanonicalHost        string
}

func jarEntry(c *http.Cookie) cookie {
	return cookie{
		Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path,
		HostOnly: true, Persistent: true, Expires: c.Expires, CanonicalHost: c.Domain,
	}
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
		if !strings.HasPrefix(c.Name, bakery.CookiePrefix) || c.Expires.Before(time.Now()) {
			continue
		}
		login, err := bakery.ParseCookie(c.Value)
		if err != nil {
			return nil, fmt.Errorf("cannot read cookie %s: %w", c.Name, err)
		}
		logins = append(logins, login)
	}
	return logins, nil
}

// WriteMacaroons replaces a controller's cookie jar with one that holds login,
// unless that is empty, and the other cookies. Juju files a login under the
// controller's UUID, and not under an address.
func WriteMacaroons(dir, controller, controllerUUID string, login macaroon.Slice, others ...*http.Cookie) error {
	var jar []cookie
	if len(login) > 0 {
		c, err := bakery.NewCookie(hex.EncodeToString(login[0].Signature()), login)
		if err != nil {
			return err
		}
		c.Domain = controllerUUID
		jar = append(jar, jarEntry(c))
	}
	for _, c := range others {
		jar = append(jar, jarEntry(c))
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
