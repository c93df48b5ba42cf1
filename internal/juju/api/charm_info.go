package api

import (
	"context"

	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
)

// Charm is what the controller knows of a charm in the model.
type Charm struct {
	Meta     *charm.Meta
	Config   *charm.Config
	Actions  charm.Actions
	Manifest *charm.Manifest
	// Profile is nil if the charm has none.
	Profile *charm.LXDProfile
}

// CharmInfo describes a charm that has been added to the model.
func (c Client) CharmInfo(ctx context.Context, url string) (Charm, error) {
	const call = "Charms.CharmInfo"
	args := struct {
		URL string `json:"url"`
	}{url}
	var reply charmInfo
	if err := c.call(ctx, call, args, &reply); err != nil {
		return Charm{}, err
	}
	if reply.Meta.Name == "" {
		return Charm{}, unreadable(call, "it has no metadata")
	}
	manifest, err := reply.Manifest.value()
	if err != nil {
		return Charm{}, unreadable(call, "a base of its manifest: %w", err)
	}
	return Charm{
		Meta: reply.Meta.value(), Manifest: manifest, Profile: (*charm.LXDProfile)(reply.Profile),
		Config:  &charm.Config{Options: convertValues(reply.Options, func(o charmOption) charm.Option { return charm.Option(o) })},
		Actions: convertValues(reply.Actions.Specs, func(a charmAction) charm.ParamSchema { return charm.NewParamSchema(a.Params) }),
	}, nil
}

// Most types below have the fields of their namesakes in package charm, and so convert to them.

type charmInfo struct {
	Meta     charmMeta              `json:"meta"`
	Options  map[string]charmOption `json:"config"`
	Manifest charmManifest          `json:"manifest"`
	Profile  *charmLXDProfile       `json:"lxd-profile"`
	Actions  struct {
		Specs map[string]charmAction `json:"specs"`
	} `json:"actions"`
}

type charmAction struct {
	// Params is a JSON schema.
	Params map[string]any `json:"params"`
}

type charmOption struct {
	Type string `json:"type"`
}

type charmLXDProfile struct {
	Description string                       `json:"description"`
	Config      map[string]string            `json:"config"`
	Devices     map[string]map[string]string `json:"devices"`
}

type charmManifest struct {
	Bases []struct {
		Base
		Architectures []string `json:"architectures"`
	} `json:"bases"`
}

func (m charmManifest) value() (*charm.Manifest, error) {
	manifest := &charm.Manifest{}
	for _, b := range m.Bases {
		channel, err := charm.ParseChannelNormalize(b.Channel)
		if err != nil {
			return nil, err
		}
		manifest.Bases = append(manifest.Bases, charm.Base{Name: b.Name, Channel: channel, Architectures: b.Architectures})
	}
	return manifest, nil
}

type charmMeta struct {
	Name           string                    `json:"name"`
	Subordinate    bool                      `json:"subordinate"`
	Provides       map[string]charmRelation  `json:"provides"`
	Requires       map[string]charmRelation  `json:"requires"`
	Peers          map[string]charmRelation  `json:"peers"`
	ExtraBindings  map[string]string         `json:"extra-bindings"`
	Storage        map[string]charmStorage   `json:"storage"`
	Devices        map[string]charmDevice    `json:"devices"`
	Resources      map[string]charmResource  `json:"resources"`
	Series         []string                  `json:"series"`
	Deployment     *charmDeployment          `json:"deployment"`
	MinJujuVersion version.Number            `json:"min-juju-version"`
	Containers     map[string]charmContainer `json:"containers"`
	Assumes        charm.Assumes             `json:"assumes-expr"`
}

func (m charmMeta) value() *charm.Meta {
	relation := func(r charmRelation) charm.Relation { return charm.Relation(r) }
	return &charm.Meta{
		Name:           m.Name,
		Subordinate:    m.Subordinate,
		Provides:       convertValues(m.Provides, relation),
		Requires:       convertValues(m.Requires, relation),
		Peers:          convertValues(m.Peers, relation),
		ExtraBindings:  convertValues(m.ExtraBindings, func(name string) charm.ExtraBinding { return charm.ExtraBinding{Name: name} }),
		Storage:        convertValues(m.Storage, func(s charmStorage) charm.Storage { return charm.Storage(s) }),
		Devices:        convertValues(m.Devices, func(d charmDevice) charm.Device { return charm.Device(d) }),
		Resources:      convertValues(m.Resources, func(r charmResource) charm.ResourceMeta { return charm.ResourceMeta(r) }),
		Series:         m.Series,
		Deployment:     (*charm.Deployment)(m.Deployment),
		MinJujuVersion: m.MinJujuVersion,
		Containers:     convertValues(m.Containers, func(c charmContainer) charm.Container { return charm.Container(c) }),
		Assumes:        m.Assumes,
	}
}

type charmRelation struct {
	Name      string              `json:"name"`
	Role      charm.RelationRole  `json:"role"`
	Interface string              `json:"interface"`
	Optional  bool                `json:"optional"`
	Limit     int                 `json:"limit"`
	Scope     charm.RelationScope `json:"scope"`
}

type charmStorage struct {
	Name        string            `json:"name"`
	Description string            `json:"description"`
	Type        charm.StorageType `json:"type"`
	Shared      bool              `json:"shared"`
	ReadOnly    bool              `json:"read-only"`
	CountMin    int               `json:"count-min"`
	CountMax    int               `json:"count-max"`
	MinimumSize uint64            `json:"minimum-size"`
	Location    string            `json:"location"`
	Properties  []string          `json:"properties"`
}

type charmDevice struct {
	Name        string           `json:"Name"`
	Description string           `json:"Description"`
	Type        charm.DeviceType `json:"Type"`
	CountMin    int64            `json:"CountMin"`
	CountMax    int64            `json:"CountMax"`
}

type charmResource struct {
	Name        string             `json:"name"`
	Type        charm.ResourceType `json:"type"`
	Path        string             `json:"path"`
	Description string             `json:"description"`
}

type charmDeployment struct {
	DeploymentType string `json:"type"`
	DeploymentMode string `json:"mode"`
	ServiceType    string `json:"service"`
	MinVersion     string `json:"min-version"`
}

type charmContainer struct {
	Resource string `json:"resource"`
}
