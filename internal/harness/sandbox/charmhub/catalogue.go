// Package charmhub stands in for Charmhub: a catalogue of charms and bundles,
// and the part of the HTTP API that is used to deploy and download them.
package charmhub

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charmhub/transport"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Release says where a charm or bundle is published.
type Release struct {
	// Channels defaults to stable. A risk alone is in the default track.
	Channels []string
	// Revision is the number to publish under. Nil means the next one.
	Revision *int
	// DefaultTrack, if set, becomes the track that a risk alone means, for this
	// release and from now on. At first that is "latest".
	DefaultTrack string
}

// Charm is a charm to publish.
type Charm struct {
	Release
	// Metadata, Config and Actions are the contents of metadata.yaml, config.yaml and actions.yaml.
	Metadata, Config, Actions string
	// Code holds the archive's other files, if it has any.
	Code fs.FS
	// It runs on each of Architectures on each of Bases.
	Bases         []value.Base
	Architectures []string
	// Resources gives the revisions released with it. The default is 1.
	Resources map[string]int
	// ResourceSizes gives the bytes in those revisions of some file resources.
	ResourceSizes map[string]int64
	// Padding is the size of an incompressible file to add to the archive.
	Padding int64
	// StandIn marks a charm that was made up. Publishing one again unchanged
	// makes no new revision. Like most real charms, it is built once for each
	// architecture: the first build takes the release's revision, and each later
	// one is buildStride higher.
	StandIn bool
}

// buildStride keeps the builds for further architectures clear of the revisions
// that real bundles pin.
const buildStride = 100_000

// Bundle is a bundle to publish.
type Bundle struct {
	Release
	Name string
	// Archive is the zip file that clients download.
	Archive []byte
	// BadHash makes the catalogue state a hash that the archive does not have.
	BadHash bool
}

// Catalogue holds what has been published. It is safe for concurrent use.
type Catalogue struct {
	url string

	mu                  sync.Mutex
	entries             map[string]*entry
	faults              Faults
	requests, downloads int
}

// An entry is everything published under one name.
type entry struct {
	name string
	kind transport.Type
	// defaultTrack is the track of a channel that names none.
	defaultTrack string
	revisions    map[int]*revision
	// channels lists each channel's releases, newest first.
	channels map[string][]*revision
	// resources holds each resource's highest revision. All lower ones exist.
	resources map[string]int
	sized     map[resourceID]sizedFile
}

type revision struct {
	number    int
	bases     []transport.Base
	metadata  string
	config    string
	actions   string
	meta      *charm.Meta // Nil for a bundle.
	resources map[string]int
	sized     map[resourceID]sizedFile
	archive   []byte
	hash      string
	// filesHash is that of a charm's archive before it had a number.
	filesHash string
	standIn   bool
	// secondary marks a build for any architecture but a stand-in's first.
	secondary bool
}

// NewCatalogue returns an empty catalogue that will be served at url.
func NewCatalogue(url string) *Catalogue {
	return &Catalogue{url: url, entries: map[string]*entry{}}
}

// URL is the catalogue's charmhub-url.
func (c *Catalogue) URL() string { return c.url }

// PublishCharm releases a charm, and returns its revision.
func (c *Catalogue) PublishCharm(ch Charm) (int, error) {
	platforms := [][]string{ch.Architectures}
	if ch.StandIn && len(ch.Architectures) > 1 {
		platforms = slices.Collect(slices.Chunk(ch.Architectures, 1))
	}
	var builds []*revision
	for _, architectures := range platforms {
		rev, err := ch.build(architectures)
		if err != nil {
			return 0, fmt.Errorf("cannot publish charm: %w", err)
		}
		builds = append(builds, rev)
	}
	return c.publish(builds[0].meta.Name, transport.CharmType, builds, ch.Release)
}

// PublishBundle releases a bundle, and returns its revision.
func (c *Catalogue) PublishBundle(b Bundle) (int, error) {
	rev := &revision{archive: b.Archive, hash: digest(b.Archive)}
	if b.BadHash {
		rev.hash = digest([]byte(rev.hash))
	}
	return c.publish(b.Name, transport.BundleType, []*revision{rev}, b.Release)
}

func (ch Charm) build(architectures []string) (*revision, error) {
	meta, err := charm.ParseMeta(ch.Metadata)
	if err != nil {
		return nil, err
	}
	rev := &revision{metadata: ch.Metadata, config: ch.Config, actions: ch.Actions, meta: meta, resources: map[string]int{}, standIn: ch.StandIn}
	for name := range meta.Resources {
		rev.resources[name] = 1
	}
	for name, number := range ch.Resources {
		if _, ok := meta.Resources[name]; !ok {
			return nil, fmt.Errorf("%s has no resource %q", meta.Name, name)
		}
		rev.resources[name] = number
	}
	for _, base := range ch.Bases {
		for _, arch := range architectures {
			rev.bases = append(rev.bases, transport.Base{Name: base.OS, Channel: base.Track, Architecture: arch})
		}
	}
	if rev.sized, err = rev.sizeFiles(ch.ResourceSizes); err != nil {
		return nil, err
	}
	if rev.archive, err = charmArchive(rev, ch.Code, ch.Padding); err != nil {
		return nil, err
	}
	rev.filesHash = digest(rev.archive)
	return rev, nil
}

// publish releases builds together, and returns the revision of the first.
func (c *Catalogue) publish(name string, kind transport.Type, builds []*revision, release Release) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[name]
	if e == nil {
		e = &entry{
			name: name, kind: kind, defaultTrack: "latest",
			revisions: map[int]*revision{}, channels: map[string][]*revision{},
			resources: map[string]int{}, sized: map[resourceID]sizedFile{},
		}
	}
	if e.kind != kind {
		return 0, fmt.Errorf("cannot publish %s: it is already a %s", name, e.kind)
	}
	track := cmp.Or(release.DefaultTrack, e.defaultTrack)
	channels, err := fullChannels(release.Channels, track)
	if err != nil {
		return 0, fmt.Errorf("cannot publish %s: %w", name, err)
	}
	c.entries[name], e.defaultTrack = e, track
	number := e.numberFor(builds[0], release.Revision)
	for i, rev := range builds {
		rev.number, rev.secondary = number+i*buildStride, i > 0
		if kind == transport.CharmType {
			rev.archive = numbered(rev.archive, rev.number)
			rev.hash = digest(rev.archive)
		}
		e.add(rev, channels)
	}
	return number, nil
}

func (e *entry) add(rev *revision, channels []string) {
	if old := e.revisions[rev.number]; old != nil {
		*old = *rev // The channels that hold this number follow.
		rev = old
	}
	e.revisions[rev.number] = rev
	for _, channel := range channels {
		e.channels[channel] = slices.Insert(e.channels[channel], 0, rev)
	}
	for resource, number := range rev.resources {
		e.resources[resource] = max(e.resources[resource], number)
	}
	maps.Copy(e.sized, rev.sized)
}

func (e *entry) numberFor(rev *revision, wanted *int) int {
	if wanted != nil {
		return *wanted
	}
	latest := e.latest()
	switch {
	case latest == nil:
		return 1
	case rev.standIn && latest.filesHash == rev.filesHash:
		return latest.number
	}
	return latest.number + 1
}

func (e *entry) latest() *revision {
	for _, number := range slices.Backward(slices.Sorted(maps.Keys(e.revisions))) {
		if rev := e.revisions[number]; !rev.secondary {
			return rev
		}
	}
	return nil
}

// id is opaque and 32 characters long, like Charmhub's.
func (e *entry) id() string { return digest([]byte(e.name))[:32] }

// Identify returns the ID and hash that a controller records when it has
// downloaded a revision of a charm.
func (c *Catalogue) Identify(name string, number int) (id, hash string, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[name]
	if e == nil || e.revisions[number] == nil {
		return "", "", false
	}
	return e.id(), e.revisions[number].hash, true
}

// Authored returns the newest metadata of a charm, or nil if the charm is
// absent or a stand-in.
func (c *Catalogue) Authored(name string) *charm.Meta {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e := c.entries[name]; e != nil && !e.latest().standIn {
		return e.latest().meta
	}
	return nil
}

func fullChannels(names []string, defaultTrack string) ([]string, error) {
	if len(names) == 0 {
		names = []string{""}
	}
	var channels []string
	for _, name := range names {
		channel, err := parseChannel(name, defaultTrack)
		if err != nil {
			return nil, err
		}
		channels = append(channels, channel.String())
	}
	return channels, nil
}

// parseChannel fills in the default track and risk.
func parseChannel(name, defaultTrack string) (value.Channel, error) {
	channel, err := value.ParseChannel(cmp.Or(name, value.Stable))
	if channel.Track == "" {
		channel.Track = defaultTrack
	}
	return channel, err
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
