package clientstore

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// rereadAfter is ample time for juju to rewrite a cookie jar.
const rereadAfter = 100 * time.Millisecond

type cookie struct {
	Name, Value, Domain string
	Expires             time.Time
}

// Macaroons returns the logins that juju has stored for a controller and that
// have not expired. Each is a JSON list of a macaroon and its discharges.
func (s *Store) Macaroons(name string, now time.Time) ([]json.RawMessage, error) {
	path := filepath.Join(s.dir, "cookies", name+".json")
	jar, err := readJar(path)
	if err != nil || jar == nil {
		// Every juju command rewrites the jar in place as it ends.
		time.Sleep(rereadAfter)
		jar, err = readJar(path)
	}
	if err != nil {
		return nil, err
	}
	controller, _ := s.Controller(name)
	// The login's cookie is filed under a name for the controller, and not an address.
	domain := cmp.Or(controller.PublicHostname, controller.UUID)
	var logins []json.RawMessage
	for _, c := range jar {
		expired := !c.Expires.IsZero() && c.Expires.Before(now)
		if expired || !strings.HasPrefix(c.Name, "macaroon-") || !strings.EqualFold(c.Domain, domain) {
			continue
		}
		macaroons, err := base64.RawStdEncoding.DecodeString(plainBase64.Replace(c.Value))
		if err != nil || json.Unmarshal(macaroons, new([]struct{})) != nil {
			return nil, damagedJar(path)
		}
		logins = append(logins, macaroons)
	}
	return logins, nil
}

// plainBase64 brings both alphabets, padded or not, to one.
var plainBase64 = strings.NewReplacer("-", "+", "_", "/", "=", "")

func readJar(path string) ([]cookie, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read Juju's client store: %w", err)
	}
	var jar []cookie
	if len(data) > 0 && json.Unmarshal(data, &jar) != nil {
		return nil, damagedJar(path)
	}
	return jar, nil
}

func damagedJar(path string) error {
	return fmt.Errorf("cannot read Juju's client store: %s is damaged; remove it, and run juju login", path)
}
