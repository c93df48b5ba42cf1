package facades

import (
	"cmp"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

type charmURL struct {
	URL string `json:"url"`
}

type charmInfo struct {
	URL        string                 `json:"url"`
	Revision   int                    `json:"revision"`
	Config     map[string]charmOption `json:"config"`
	Actions    charmActions           `json:"actions"`
	Meta       charmMeta              `json:"meta"`
	Manifest   *charmManifest         `json:"manifest,omitempty"`
	LXDProfile *charm.LXDProfile      `json:"lxd-profile,omitempty"`
}

type charmMeta struct {
	Name           string                       `json:"name"`
	Summary        string                       `json:"summary"`
	Description    string                       `json:"description"`
	Subordinate    bool                         `json:"subordinate"`
	Provides       map[string]charmRelation     `json:"provides,omitempty"`
	Requires       map[string]charmRelation     `json:"requires,omitempty"`
	Peers          map[string]charmRelation     `json:"peers,omitempty"`
	ExtraBindings  map[string]string            `json:"extra-bindings,omitempty"`
	Storage        map[string]charmStorage      `json:"storage,omitempty"`
	Devices        map[string]charm.Device      `json:"devices,omitempty"`
	Resources      map[string]charmResourceMeta `json:"resources,omitempty"`
	Containers     map[string]charmContainer    `json:"containers,omitempty"`
	Deployment     *charmDeployment             `json:"deployment,omitempty"`
	Assumes        charm.Assumes                `json:"assumes-expr,omitempty"`
	Series         []string                     `json:"series,omitempty"`
	Tags           []string                     `json:"tags,omitempty"`
	Terms          []string                     `json:"terms,omitempty"`
	MinJujuVersion string                       `json:"min-juju-version"`
	CharmUser      string                       `json:"charm-user,omitempty"`
}

type charmOption struct {
	Type        string `json:"type"`
	Description string `json:"description,omitempty"`
	Default     any    `json:"default,omitempty"`
}

type charmRelation struct {
	Name      string      `json:"name"`
	Role      charm.Role  `json:"role"`
	Interface string      `json:"interface"`
	Scope     charm.Scope `json:"scope"`
	Limit     int         `json:"limit"`
	Optional  bool        `json:"optional"`
}

type charmStorage struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Type        string   `json:"type"`
	Shared      bool     `json:"shared"`
	ReadOnly    bool     `json:"read-only"`
	Location    string   `json:"location,omitempty"`
	Properties  []string `json:"properties,omitempty"`
	CountMin    int      `json:"count-min"`
	CountMax    int      `json:"count-max"`
	MinimumSize uint64   `json:"minimum-size"`
}

type charmResourceMeta struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Path        string `json:"path"`
	Description string `json:"description"`
}

type charmContainer struct {
	Resource string       `json:"resource,omitempty"`
	Mounts   []charmMount `json:"mounts,omitempty"`
}

type charmMount struct {
	Storage  string `json:"storage,omitempty"`
	Location string `json:"location,omitempty"`
}

type charmDeployment struct {
	Type       string `json:"type"`
	Mode       string `json:"mode"`
	Service    string `json:"service"`
	MinVersion string `json:"min-version"`
}

type charmManifest struct {
	Bases []charmBase `json:"bases,omitempty"`
}

type charmBase struct {
	base
	Architectures []string `json:"architectures,omitempty"`
}

// charmInfo knows only the charms that the model has been given. Read in Juju's source.
func (c *caller) charmInfo(args charmURL) (charmInfo, error) {
	ch, err := state.Get(c.model, func(s *state.State) (*state.Charm, error) { return s.Charm(args.URL) })
	if err != nil {
		return charmInfo{}, err
	}
	info := charmInfo{
		URL: args.URL, Revision: ch.URL.Revision, Meta: charmMetaOf(ch.Meta, c.model.Provides(ch)), LXDProfile: ch.LXDProfile,
		Config: convert(ch.Config, func(o charm.Option) charmOption { return charmOption(o) }), Actions: c.charmActionsOf(ch),
	}
	if c.release.charmUser {
		info.Meta.CharmUser = ch.Meta.CharmUser
	}
	if ch.Manifest != nil {
		info.Manifest = &charmManifest{each(ch.Manifest.Bases, func(p charm.Platform) charmBase { return charmBase{baseOf(p.Base), p.Architectures} })}
	}
	return info, nil
}

func charmMetaOf(m *charm.Meta, provides map[string]charm.Relation) charmMeta {
	relation := func(r charm.Relation) charmRelation { return charmRelation(r) }
	return charmMeta{
		Name: m.Name, Summary: m.Summary, Description: m.Description, Subordinate: m.Subordinate,
		Provides: convert(provides, relation), Requires: convert(m.Requires, relation), Peers: convert(m.Peers, relation),
		ExtraBindings: keyBy(m.ExtraBindings, func(name string) (string, string) { return name, name }),
		Storage:       convert(m.Storage, func(s charm.Storage) charmStorage { return charmStorage(s) }),
		Resources:     convert(m.Resources, func(r charm.Resource) charmResourceMeta { return charmResourceMeta(r) }),
		Containers: convert(m.Containers, func(c charm.Container) charmContainer {
			return charmContainer{c.Resource, each(c.Mounts, func(m charm.Mount) charmMount { return charmMount(m) })}
		}),
		Devices: m.Devices, Deployment: (*charmDeployment)(m.Deployment), Assumes: m.Assumes,
		Series: m.Series, Tags: m.Tags, Terms: m.Terms, MinJujuVersion: cmp.Or(m.MinJujuVersion, "0.0.0"),
	}
}
