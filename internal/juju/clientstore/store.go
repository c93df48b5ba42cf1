// Package clientstore reads the files in which juju keeps its controllers, logins
// and models. It never writes them, and so takes no lock.
//
// juju locks the store in ways of its own, so a login that Bundler renews stays in memory.
package clientstore

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"

	"gopkg.in/yaml.v3"

	"github.com/juju-bundler/juju-bundler/internal/juju/names"
)

// Dir returns the directory of the user's client store.
func Dir() string {
	if dir := os.Getenv("JUJU_DATA"); dir != "" {
		return dir
	}
	if runtime.GOOS == "windows" {
		return filepath.Join(os.Getenv("APPDATA"), "Juju")
	}
	// Inside a snap, HOME is the snap's own.
	home := cmp.Or(os.Getenv("SNAP_REAL_HOME"), os.Getenv("HOME"))
	return filepath.Join(cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share")), "juju")
}

// Controller is an entry of controllers.yaml.
type Controller struct {
	UUID           string              `yaml:"uuid"`
	Endpoints      []string            `yaml:"api-endpoints"`
	CACert         string              `yaml:"ca-cert"`
	PublicHostname string              `yaml:"public-hostname"`
	DNSCache       map[string][]string `yaml:"dns-cache"`
	// OIDCLogin marks JAAS.
	OIDCLogin bool `yaml:"oidc-login"`
	// Proxy is set for a controller inside Kubernetes.
	Proxy *Proxy `yaml:"proxy-config"`
}

// PortForward is the only type of Proxy that Juju has.
const PortForward = "kubernetes-port-forward"

// Proxy is the way to a controller that has no address outside its cluster.
type Proxy struct {
	Type   string `yaml:"type"`
	Config struct {
		APIHost    string `yaml:"api-host"`
		CACert     string `yaml:"ca-cert"`
		Token      string `yaml:"service-account-token"`
		Namespace  string `yaml:"namespace"`
		Service    string `yaml:"service"`
		RemotePort string `yaml:"remote-port"`
	} `yaml:"config"`
}

// Account is an entry of accounts.yaml.
type Account struct {
	User string `yaml:"user"`
	// Password is empty after juju login, which leaves a macaroon instead.
	Password string `yaml:"password"`
	// AccessToken is a session of JAAS.
	AccessToken string `yaml:"access-token"`
	// Type is how juju marked JAAS before March 2025.
	Type string `yaml:"type"`
}

// Store is a client store as it was when it was opened.
type Store struct {
	dir         string
	controllers struct {
		ByName  map[string]Controller `yaml:"controllers"`
		Current string                `yaml:"current-controller"`
	}
	accounts struct {
		ByController map[string]Account `yaml:"controllers"`
	}
	models struct {
		ByController map[string]cachedModels `yaml:"controllers"`
	}
}

// Open reads the store in a directory. A missing file counts as an empty one.
func Open(dir string) (*Store, error) {
	s := &Store{dir: dir}
	err := cmp.Or(s.read("controllers.yaml", &s.controllers), s.read("accounts.yaml", &s.accounts), s.read("models.yaml", &s.models))
	if err != nil {
		return nil, err
	}
	return s, nil
}

var lineNumber = regexp.MustCompile(`^yaml: (?:unmarshal errors:\s+)?line (\d+):`)

func (s *Store) read(name string, into any) error {
	path := filepath.Join(s.dir, name)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("cannot read Juju's client store: %w", err)
	}
	if err = yaml.Unmarshal(data, into); err == nil {
		return nil
	}
	// The parser's own message quotes the file, which may be a password.
	if line := lineNumber.FindStringSubmatch(err.Error()); line != nil {
		return fmt.Errorf("cannot read Juju's client store: %s is damaged near line %s", path, line[1])
	}
	return fmt.Errorf("cannot read Juju's client store: %s is damaged", path)
}

// Controller returns the controller of that name.
func (s *Store) Controller(name string) (Controller, bool) {
	controller, found := s.controllers.ByName[name]
	return controller, found
}

// FindController returns the name of the controller with a UUID, or else with one
// of some endpoints.
func (s *Store) FindController(uuid string, endpoints []string) (name string, found bool) {
	for _, matches := range []func(Controller) bool{
		func(c Controller) bool { return uuid != "" && c.UUID == uuid },
		func(c Controller) bool {
			return slices.ContainsFunc(c.Endpoints, func(endpoint string) bool { return slices.Contains(endpoints, endpoint) })
		},
	} {
		for _, name := range slices.Sorted(maps.Keys(s.controllers.ByName)) {
			if matches(s.controllers.ByName[name]) {
				return name, true
			}
		}
	}
	return "", false
}

// IsJAAS reports whether a controller takes JAAS's logins in place of Juju's.
func (s *Store) IsJAAS(controller string) bool {
	account := s.accounts.ByController[controller]
	return s.controllers.ByName[controller].OIDCLogin || account.AccessToken != "" || account.Type == "oauth2-device"
}

// AccessToken reads the session of JAAS that is stored now, which juju may have renewed.
func (s *Store) AccessToken(controller string) (string, error) {
	var now Store
	err := s.read("accounts.yaml", &now.accounts)
	return now.accounts.ByController[controller].AccessToken, err
}

// Account returns the login to a controller. There is none after juju logout.
func (s *Store) Account(controller string) (Account, bool) {
	account := s.accounts.ByController[controller]
	account.User = names.UserID(account.User)
	return account, account.User != ""
}
