package charm

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"gopkg.in/yaml.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Meta is a charm's metadata.yaml.
type Meta struct {
	Name        string
	Summary     string
	Description string
	Subordinate bool

	Provides map[string]Relation
	Requires map[string]Relation
	Peers    map[string]Relation
	// ExtraBindings is sorted.
	ExtraBindings []string `yaml:"-"`

	Storage    map[string]Storage
	Devices    map[string]Device
	Resources  map[string]Resource
	Containers map[string]Container

	Assumes        Assumes
	Series         []string
	MinJujuVersion string      `yaml:"min-juju-version"`
	Deployment     *Deployment // Nil unless this is a pod-spec charm.
	CharmUser      string      `yaml:"charm-user"`
	Tags           []string
	Terms          []string
}

// Device is a kind of device that a charm asks for.
type Device struct {
	Name        string `yaml:"-"`
	Description string
	Type        string
	CountMin    int64
	CountMax    int64
}

// UnmarshalYAML fills in the default counts.
func (d *Device) UnmarshalYAML(unmarshal func(any) error) error {
	type plain Device
	*d = Device{CountMin: 1, CountMax: 1}
	return unmarshal((*plain)(d))
}

// The types of resource.
const (
	FileResource  = "file"
	ImageResource = "oci-image"
)

// Resource is a file or image that a charm is deployed with.
type Resource struct {
	Name        string `yaml:"-"`
	Type        string
	Path        string `yaml:"filename"`
	Description string
}

// Container is a workload container of a sidecar charm.
type Container struct {
	Resource string
	Mounts   []Mount
}

// Mount puts one of the charm's stores in a container.
type Mount struct{ Storage, Location string }

// Deployment says how a pod-spec charm is run.
type Deployment struct {
	Type       string
	Mode       string
	Service    string
	MinVersion string `yaml:"min-version"`
}

// ParseMeta reads and checks the text of a metadata.yaml.
func ParseMeta(text string) (*Meta, error) {
	var doc struct {
		Meta          `yaml:",inline"`
		ExtraBindings map[string]struct{} `yaml:"extra-bindings"`
	}
	if err := yaml.Unmarshal([]byte(text), &doc); err != nil {
		return nil, fmt.Errorf("metadata: %w", err)
	}
	m := &doc.Meta
	m.ExtraBindings = slices.Sorted(maps.Keys(doc.ExtraBindings))
	m.fillIn()
	if err := m.check(); err != nil {
		return nil, fmt.Errorf("metadata: %w", err)
	}
	return m, nil
}

// fillIn gives each entry its name, and the defaults of the keys that it lacks.
func (m *Meta) fillIn() {
	for role, relations := range map[Role]map[string]Relation{Provider: m.Provides, Requirer: m.Requires, Peer: m.Peers} {
		for name, r := range relations {
			r.Name, r.Role, r.Scope = name, role, cmp.Or(r.Scope, GlobalScope)
			relations[name] = r
		}
	}
	for name, s := range m.Storage {
		s.Name = name
		m.Storage[name] = s
	}
	for name, d := range m.Devices {
		d.Name = name
		m.Devices[name] = d
	}
	for name, r := range m.Resources {
		r.Name, r.Type = name, cmp.Or(r.Type, FileResource)
		m.Resources[name] = r
	}
}

func (m *Meta) check() error {
	if !value.IsName(m.Name) {
		return fmt.Errorf("name %q not valid", m.Name)
	}
	if m.MinJujuVersion != "" {
		if _, err := value.ParseVersion(m.MinJujuVersion); err != nil {
			return fmt.Errorf("invalid min-juju-version: %w", err)
		}
	}
	problems := []error{m.checkRelations()}
	for _, name := range slices.Sorted(maps.Keys(m.Storage)) {
		problems = append(problems, m.Storage[name].check())
	}
	for _, name := range slices.Sorted(maps.Keys(m.Resources)) {
		problems = append(problems, m.Resources[name].check())
	}
	return errors.Join(problems...)
}

func (r Resource) check() error {
	switch {
	case r.Type != FileResource && r.Type != ImageResource:
		return fmt.Errorf("resource %q: unsupported resource type %q", r.Name, r.Type)
	case r.Type == FileResource && r.Path == "":
		return fmt.Errorf("resource %q missing filename", r.Name)
	}
	return nil
}
