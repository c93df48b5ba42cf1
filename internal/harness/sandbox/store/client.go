package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"gopkg.in/yaml.v2"
)

const (
	controllersFile = "controllers.yaml"
	modelsFile      = "models.yaml"
	accountsFile    = "accounts.yaml"
)

// Controller is an entry of controllers.yaml.
type Controller struct {
	UUID         string   `yaml:"uuid"`
	APIEndpoints []string `yaml:"api-endpoints,flow"`
	CACert       string   `yaml:"ca-cert"`
	Cloud        string   `yaml:"cloud"`
	AgentVersion string   `yaml:"agent-version,omitempty"`

	PublicHostname string              `yaml:"public-hostname,omitempty"`
	DNSCache       map[string][]string `yaml:"dns-cache,omitempty,flow"`
	OIDCLogin      bool                `yaml:"oidc-login,omitempty"`
	Proxy          *Proxy              `yaml:"proxy-config,omitempty"`
}

// Proxy is how a controller inside Kubernetes is reached.
type Proxy struct {
	Type   string            `yaml:"type"`
	Config map[string]string `yaml:"config"`
}

// Account is an entry of accounts.yaml.
type Account struct {
	User     string `yaml:"user"`
	Password string `yaml:"password,omitempty"`
	// AccessToken is a session of JAAS.
	AccessToken string `yaml:"access-token,omitempty"`
	// Type is "oauth2-device" for JAAS in a store from before March 2025.
	Type string `yaml:"type,omitempty"`
}

// Model is an entry of models.yaml.
type Model struct {
	UUID string `yaml:"uuid"`
	Type string `yaml:"type"` // "iaas" or "caas".
}

// Models is what models.yaml holds for one controller. Names are qualified, as
// in "admin/default".
type Models struct {
	Models  map[string]Model `yaml:"models,omitempty"`
	Current string           `yaml:"current-model,omitempty"`
}

// Client is the YAML files of a client store. The maps are keyed by the
// controller's name.
type Client struct {
	CurrentController string
	Controllers       map[string]Controller
	Models            map[string]Models
	Accounts          map[string]Account
}

// A document is the shape that the three files share.
type document[T any] struct {
	Controllers map[string]T `yaml:"controllers"`
	Current     string       `yaml:"current-controller,omitempty"`
}

// Load reads a client store. A missing file is an empty one, and no map is nil.
func Load(dir string) (*Client, error) {
	controllers, err1 := load[Controller](filepath.Join(dir, controllersFile))
	models, err2 := load[Models](filepath.Join(dir, modelsFile))
	accounts, err3 := load[Account](filepath.Join(dir, accountsFile))
	if err := errors.Join(err1, err2, err3); err != nil {
		return nil, fmt.Errorf("cannot read client store %s: %w", dir, err)
	}
	return &Client{
		CurrentController: controllers.Current,
		Controllers:       controllers.Controllers,
		Models:            models.Controllers,
		Accounts:          accounts.Controllers,
	}, nil
}

// Update changes a client store, and keeps other updates out meanwhile. It
// saves nothing if change fails.
func Update(dir string, change func(*Client) error) error {
	lock, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return fmt.Errorf("cannot lock %s: %w", dir, err)
	}
	c, err := Load(dir)
	if err != nil {
		return err
	}
	if err := change(c); err != nil {
		return err
	}
	return errors.Join(
		save(filepath.Join(dir, controllersFile), document[Controller]{Controllers: c.Controllers, Current: c.CurrentController}),
		save(filepath.Join(dir, modelsFile), document[Models]{Controllers: c.Models}),
		save(filepath.Join(dir, accountsFile), document[Account]{Controllers: c.Accounts}),
	)
}

// SetModel adds or replaces one of a controller's models.
func (c *Client) SetModel(controller, name string, model Model) {
	models := c.Models[controller]
	if models.Models == nil {
		models.Models = map[string]Model{}
	}
	models.Models[name] = model
	c.Models[controller] = models
}

// RemoveModel forgets one of a controller's models. If that was current, none is.
func (c *Client) RemoveModel(controller, name string) {
	models := c.Models[controller]
	delete(models.Models, name)
	if models.Current == name {
		c.SetCurrentModel(controller, "")
	}
}

// SetCurrentModel makes one of a controller's models current.
func (c *Client) SetCurrentModel(controller, name string) {
	models := c.Models[controller]
	models.Current = name
	c.Models[controller] = models
}

func load[T any](path string) (document[T], error) {
	var doc document[T]
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return doc, err
	}
	if err := yaml.Unmarshal(data, &doc); err != nil {
		return doc, fmt.Errorf("%s: %w", filepath.Base(path), err)
	}
	if doc.Controllers == nil {
		doc.Controllers = map[string]T{}
	}
	return doc, nil
}

// save replaces a file atomically, since readers take no lock.
func save[T any](path string, doc document[T]) error {
	data, err := yaml.Marshal(doc)
	if err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", data, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
