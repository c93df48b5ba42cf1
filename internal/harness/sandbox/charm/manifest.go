package charm

import (
	"cmp"
	"fmt"

	"gopkg.in/yaml.v2"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Manifest is a charm's manifest.yaml.
type Manifest struct{ Bases []Platform }

// Platform is a base, and the architectures that a charm supports on it.
type Platform struct {
	Base          value.Base
	Architectures []string
}

var architectureAliases = map[string]string{"x86_64": "amd64", "aarch64": "arm64", "ppc64": "ppc64el", "ppc64le": "ppc64el"}

// UnmarshalYAML reads a base, and gives its architectures Juju's names.
func (p *Platform) UnmarshalYAML(unmarshal func(any) error) (err error) {
	var doc struct {
		Name, Channel string
		Architectures []string
	}
	if err := unmarshal(&doc); err != nil {
		return err
	}
	for _, arch := range doc.Architectures {
		p.Architectures = append(p.Architectures, cmp.Or(architectureAliases[arch], arch))
	}
	p.Base, err = value.ParseBase(doc.Name + "@" + doc.Channel)
	return err
}

// ParseManifest reads the text of a manifest.yaml.
func ParseManifest(text string) (*Manifest, error) {
	var m Manifest
	if err := yaml.Unmarshal([]byte(text), &m); err != nil {
		return nil, fmt.Errorf("manifest: %w", err)
	}
	return &m, nil
}
