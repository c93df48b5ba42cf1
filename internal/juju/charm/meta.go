package charm

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/juju-bundler/juju-bundler/internal/juju/version"
)

// Meta is what a charm declares in metadata.yaml. Each map is keyed by name.
type Meta struct {
	Name        string
	Subordinate bool

	Provides      map[string]Relation
	Requires      map[string]Relation
	Peers         map[string]Relation
	ExtraBindings map[string]ExtraBinding

	Storage   map[string]Storage
	Devices   map[string]Device
	Resources map[string]ResourceMeta

	// These are only in the first format.
	Series         []string
	Deployment     *Deployment
	MinJujuVersion version.Number

	// These are only in the second format.
	Containers map[string]Container
	Assumes    Assumes
}

// ExtraBinding is an endpoint that can be bound to a space, and takes no relation.
type ExtraBinding struct {
	Name string
}

// Container is a workload that runs beside a charm on Kubernetes.
type Container struct {
	// Resource names its image.
	Resource string `yaml:"resource"`
}

// Deployment says how a pod-spec charm runs on Kubernetes.
type Deployment struct {
	DeploymentType string `yaml:"type"`
	DeploymentMode string `yaml:"mode"`
	ServiceType    string `yaml:"service"`
	MinVersion     string `yaml:"min-version"`
}

type metaYAML struct {
	Name           *string                 `yaml:"name"`
	Summary        *string                 `yaml:"summary"`
	Description    *string                 `yaml:"description"`
	Subordinate    quotable[bool]          `yaml:"subordinate"`
	Provides       map[string]relationYAML `yaml:"provides"`
	Requires       map[string]relationYAML `yaml:"requires"`
	Peers          map[string]relationYAML `yaml:"peers"`
	ExtraBindings  map[string]any          `yaml:"extra-bindings"`
	Storage        map[string]storageYAML  `yaml:"storage"`
	Devices        map[string]deviceYAML   `yaml:"devices"`
	Resources      map[string]resourceYAML `yaml:"resources"`
	Series         []string                `yaml:"series"`
	Deployment     *Deployment             `yaml:"deployment"`
	MinJujuVersion string                  `yaml:"min-juju-version"`
	Containers     map[string]Container    `yaml:"containers"`
	Assumes        Assumes                 `yaml:"assumes"`
	CharmUser      string                  `yaml:"charm-user"`
}

// ReadMeta reads a metadata.yaml. What depends on the manifest is left to CheckFormat.
func ReadMeta(r io.Reader) (*Meta, error) {
	var doc metaYAML
	if err := decodeYAML(r, &doc); err != nil {
		return nil, err
	}
	if err := cmp.Or(doc.checkRequired(), doc.checkOneFormat()); err != nil {
		return nil, err
	}
	meta, err := doc.meta()
	if err != nil {
		return nil, err
	}
	if err := meta.checkEndpoints(); err != nil {
		return nil, err
	}
	return meta, nil
}

func (doc *metaYAML) checkRequired() error {
	switch {
	case doc.Name == nil:
		return errors.New("it has no name")
	case doc.Summary == nil:
		return errors.New("it has no summary")
	case doc.Description == nil:
		return errors.New("it has no description")
	}
	return nil
}

func (doc *metaYAML) checkOneFormat() error {
	first := doc.Series != nil || doc.Deployment != nil || doc.MinJujuVersion != ""
	second := doc.Containers != nil || doc.Assumes != nil || doc.CharmUser != ""
	if first && second {
		return errors.New("containers, assumes and charm-user cannot be used with series, deployment or min-juju-version")
	}
	return nil
}

func (doc *metaYAML) meta() (*Meta, error) {
	m := &Meta{
		Name: *doc.Name, Subordinate: doc.Subordinate.value,
		Series: doc.Series, Deployment: doc.Deployment,
		Containers: doc.Containers, Assumes: doc.Assumes,
	}
	var errs [8]error
	m.Provides, errs[0] = relations(doc.Provides, RoleProvider)
	m.Requires, errs[1] = relations(doc.Requires, RoleRequirer)
	m.Peers, errs[2] = relations(doc.Peers, RolePeer)
	m.ExtraBindings, errs[3] = convertEach("extra binding", doc.ExtraBindings, extraBinding)
	m.Storage, errs[4] = convertEach("storage", doc.Storage, storageYAML.storage)
	m.Devices, errs[5] = convertEach("device", doc.Devices, deviceYAML.device)
	m.Resources, errs[6] = convertEach("resource", doc.Resources, resourceYAML.resource)
	m.MinJujuVersion, errs[7] = minJujuVersion(doc.MinJujuVersion)
	return m, cmp.Or(errs[:]...)
}

func extraBinding(value any, name string) (ExtraBinding, error) {
	if value != nil {
		return ExtraBinding{}, errors.New("it takes no value")
	}
	return ExtraBinding{Name: name}, nil
}

func minJujuVersion(text string) (version.Number, error) {
	if text == "" {
		return version.Zero, nil
	}
	number, err := version.Parse(text)
	if err != nil {
		return version.Zero, fmt.Errorf("min-juju-version: %w", err)
	}
	return number, nil
}
