// Package charmstest is a charm store in memory, for tests.
//
// It has a charm of any name. One whose name starts with "logger" is
// subordinate, "osd" has storage, "packaged" has resources, and "postgresql" has a
// database's actions for a refresh.
package charmstest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Store implements charms.Store. It lists what each channel holds, whatever the
// charm. An empty Store has revision 10 in stable, for Ubuntu 22.04 and 24.04.
type Store []Head

// Head is the revision that a channel holds for a base.
type Head struct {
	Channel, Base string
	Revision      int
}

const config = `
options:
  port: {type: int, default: 80}
  ratio: {type: float}
  debug: {type: boolean}
  motd: {type: string}
  password: {type: string}
  users: {type: secret}
  tls: {type: secret}
`

const actions = `
prepare: {}
drain:
  params:
    osds: {type: string}
    wait: {type: integer}
    share: {type: number}
    purge: {type: boolean}
    mode: {type: string, enum: [fast, safe]}
    disks: {type: array, items: {type: string}}
    login: {type: object, properties: {user: {type: string}, password: {type: string}}, required: [user]}
    either: {type: [integer, string]}
    anything: {}
evacuate: {params: {to: {type: string}}, required: [to]}
`

const principal = `
provides: {sql: sql}
requires: {backend: sql}
extra-bindings: {admin: null, public: null}
`

var metadata = map[string]string{
	"logger":   "subordinate: true\nrequires: {host: {interface: juju-info, scope: container}}",
	"osd":      "storage: {data: {type: block}, cache: {type: block, multiple: {range: 0-1}}}",
	"packaged": "resources: {bin: {type: file, filename: bin}, doc: {type: file, filename: doc}}",
}

// Resolve implements charms.Store.
func (s Store) Resolve(_ context.Context, q charms.Query) (charms.Release, error) {
	if len(s) == 0 {
		s = Store{{"stable", "ubuntu@22.04", 10}, {"stable", "ubuntu@24.04", 10}}
	}
	heads := slices.DeleteFunc(slices.Clone(s), func(h Head) bool { return h.Channel != q.Channel.String() })
	var release charms.Release
	for _, h := range heads {
		on := base.MustParseBaseFromString(h.Base)
		release.Bases = append(release.Bases, on)
		if release.Base.Empty() && (q.Base.Empty() || q.Base.IsCompatible(on)) {
			release.Base, release.Ref.Revision = on, h.Revision
		}
	}
	if release.Base.Empty() {
		return charms.Release{}, errors.New("charm not found")
	}
	revision := release.Ref.Revision
	if q.Revision != charms.AnyRevision {
		revision = q.Revision
	}
	release.Ref = model.CharmRef{URL: fmt.Sprintf("ch:%s/%s-%d", q.Arch, q.Name, revision), Name: q.Name, Revision: revision, Channel: q.Channel, Arch: q.Arch}
	return release, nil
}

// Resources implements charms.Store. Every channel has revision 1 of each.
func (Store) Resources(_ context.Context, q charms.Query) (map[string]charms.Listing, error) {
	metadata, err := describe(q.Name)
	if err != nil {
		return nil, err
	}
	listings := map[string]charms.Listing{}
	for name, meta := range metadata.Meta.Resources {
		listings[name] = charms.Listing{Meta: meta, Revision: 1}
	}
	return listings, nil
}

// Describe implements charms.Store.
func (Store) Describe(_ context.Context, ref model.CharmRef, _ base.Base, _ bool) (*charms.Metadata, error) {
	return describe(ref.Name)
}

// Installed implements charms.Store.
func (Store) Installed(_ context.Context, url string) (*charms.Metadata, error) {
	parsed, err := charm.ParseURL(url)
	if err != nil {
		return nil, err
	}
	return describe(parsed.Name)
}

// Bastion is a Store as a dry run sees it on a host with no route to Charmhub.
type Bastion struct{ Store }

// Describe implements charms.Store.
func (Bastion) Describe(context.Context, model.CharmRef, base.Base, bool) (*charms.Metadata, error) {
	return nil, charms.ErrUnchecked
}

// described spares property tests from parsing the same YAML for every plan.
var described sync.Map

func describe(name string) (*charms.Metadata, error) {
	once, _ := described.LoadOrStore(name, sync.OnceValues(func() (*charms.Metadata, error) { return parse(name) }))
	return once.(func() (*charms.Metadata, error))()
}

func parse(name string) (*charms.Metadata, error) {
	declared := principal
	for prefix, text := range metadata {
		if strings.HasPrefix(name, prefix) {
			declared = text
		}
	}
	meta, metaErr := charm.ReadMeta(strings.NewReader(fmt.Sprintf("name: %q\nsummary: s\ndescription: d\n%s", name, declared)))
	options, configErr := charm.ReadConfig(strings.NewReader(config))
	declared = actions
	if strings.HasPrefix(name, "postgresql") {
		declared += "pre-refresh-check: {}\nresume-refresh: {}"
	}
	runnable, actionsErr := charm.ReadActions(strings.NewReader(declared))
	return &charms.Metadata{Meta: meta, Config: options, Actions: runnable}, errors.Join(metaErr, configErr, actionsErr)
}
