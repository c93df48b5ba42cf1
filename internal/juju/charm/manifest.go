package charm

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/base"
)

// Manifest is what a charm was built for, from manifest.yaml.
type Manifest struct {
	Bases []Base
}

// Base is one operating system in a manifest.
type Base struct {
	Name    string
	Channel Channel
	// Architectures has Juju's names, or "all". It may be empty.
	Architectures []string
}

type manifestYAML struct {
	Bases []baseYAML `yaml:"bases"`
}

type baseYAML struct {
	Name string `yaml:"name"`
	// Channel would be a number if it were left without quotes, and Juju refuses that.
	Channel       any      `yaml:"channel"`
	Architectures []string `yaml:"architectures"`
}

// jujuArch has Juju's names for the architectures that a kernel calls otherwise.
var jujuArch = map[string]string{"x86_64": "amd64", "aarch64": "arm64", "ppc64": "ppc64el", "ppc64le": "ppc64el"}

// ReadManifest reads a manifest.yaml.
func ReadManifest(r io.Reader) (*Manifest, error) {
	var doc manifestYAML
	if err := decodeYAML(r, &doc); err != nil {
		return nil, err
	}
	manifest := &Manifest{}
	for i, entry := range doc.Bases {
		b, err := entry.base()
		if err != nil {
			return nil, fmt.Errorf("base %d: %w", i+1, err)
		}
		manifest.Bases = append(manifest.Bases, b)
	}
	return manifest, nil
}

func (doc baseYAML) base() (Base, error) {
	b := Base{Name: strings.ToLower(doc.Name)}
	if !base.IsKnownOS(b.Name) {
		return Base{}, fmt.Errorf("%.80q is not an operating system that Juju knows", doc.Name)
	}
	text, isText := doc.Channel.(string)
	if !isText {
		return Base{}, errors.New(`it needs a channel in quotes, such as "24.04"`)
	}
	var err error
	if b.Channel, err = ParseChannelNormalize(text); err != nil {
		return Base{}, fmt.Errorf("cannot read channel %.80q: %w", text, err)
	}
	for _, name := range doc.Architectures {
		if juju, differs := jujuArch[name]; differs {
			name = juju
		}
		b.Architectures = append(b.Architectures, name)
	}
	return b, nil
}

func (m *Manifest) hasBases() bool { return m != nil && len(m.Bases) > 0 }

// ComputedBases returns the bases that a charm runs on, in its order of preference:
// the manifest's, or else those of its series. The manifest may be nil.
func ComputedBases(meta *Meta, manifest *Manifest) ([]base.Base, error) {
	if !manifest.hasBases() {
		return basesOfSeries(meta.Series)
	}
	var bases []base.Base
	for _, b := range manifest.Bases {
		parsed, err := base.ParseBase(b.Name, b.Channel.String())
		if err != nil {
			return nil, err
		}
		bases = append(bases, parsed)
	}
	return bases, nil
}

// basesOfSeries leaves out a series that we do not know, so that nothing is taken
// to run on it. It fails if that leaves none, since no bases would mean any.
func basesOfSeries(series []string) ([]base.Base, error) {
	var bases []base.Base
	var unknown error
	for _, name := range series {
		if name == base.KubernetesSeries {
			bases = append(bases, base.LegacyKubernetesBase())
		} else if b, err := base.GetBaseFromSeries(name); err == nil {
			bases = append(bases, b)
		} else {
			unknown = err
		}
	}
	if len(bases) == 0 {
		return nil, unknown
	}
	return bases, nil
}
