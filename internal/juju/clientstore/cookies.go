package clientstore

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gopkg.in/macaroon.v2"
)

// rereadAfter is ample time for juju to rewrite a cookie jar.
const rereadAfter = 100 * time.Millisecond

type cookie struct {
	Name, Value, Domain, Path string
	Secure, HostOnly          bool
	Expires                   time.Time
}

// Cookies returns what juju has stored of the logins to a controller, less those that
// have expired. Each of macaroons is a JSON list of a macaroon and its discharges,
// for the controller itself. An identity provider finds its own in providers.
func (s *Store) Cookies(name string, now time.Time) (macaroons []json.RawMessage, providers http.CookieJar, _ error) {
	path := filepath.Join(s.dir, "cookies", name+".json")
	jar, err := readJar(path)
	if err != nil || jar == nil {
		// Every juju command rewrites the jar in place as it ends.
		time.Sleep(rereadAfter)
		jar, err = readJar(path)
	}
	if err != nil {
		return nil, nil, err
	}
	controller, _ := s.Controller(name)
	// The login's cookie is filed under a name for the controller, and not an address.
	domain := cmp.Or(controller.PublicHostname, controller.UUID)
	providers, _ = cookiejar.New(nil) // It has no way to fail.
	for _, c := range jar {
		if !c.Expires.IsZero() && c.Expires.Before(now) {
			continue
		}
		c.addTo(providers)
		if !strings.HasPrefix(c.Name, "macaroon-") || !strings.EqualFold(c.Domain, domain) {
			continue
		}
		list, err := macaroon.Base64Decode([]byte(c.Value))
		if err != nil || json.Unmarshal(list, new([]struct{})) != nil {
			return nil, nil, damagedJar(path)
		}
		macaroons = append(macaroons, list)
	}
	return macaroons, providers, nil
}

func (c cookie) addTo(jar http.CookieJar) {
	added := &http.Cookie{Name: c.Name, Value: c.Value, Path: c.Path, Secure: c.Secure}
	if !c.HostOnly {
		added.Domain = c.Domain
	}
	jar.SetCookies(&url.URL{Scheme: "https", Host: net.JoinHostPort(c.Domain, "443")}, []*http.Cookie{added})
}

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
