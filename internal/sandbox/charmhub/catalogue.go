// Package charmhub stands in for Charmhub: a catalogue of charms and bundles,
// and the part of the HTTP API that Juju uses to deploy them.
package charmhub

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/juju/charm/v12"
	"github.com/juju/juju/charmhub/transport"
	corebase "github.com/juju/juju/core/base"
)

// Release says where a charm or bundle is published.
type Release struct {
	// Channels defaults to latest/stable.
	Channels []string
	// Revision is the number to publish under. Nil means the next one.
	Revision *int
}

// Charm is a charm to publish.
type Charm struct {
	Release
	// Metadata and Config are the contents of metadata.yaml and config.yaml.
	Metadata, Config string
	// It is built for each of Architectures on each of Bases.
	Bases         []corebase.Base
	Architectures []string
	// Resources gives the revisions released with it. The default is 1.
	Resources map[string]int
	// StandIn marks a charm that was made up. Publishing one again unchanged
	// makes no new revision.
	StandIn bool
}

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

	mu       sync.Mutex
	entries  map[string]*entry
	delay    time.Duration
	failures int
	requests int
}

// An entry is everything published under one name.
type entry struct {
	name      string
	kind      transport.Type
	revisions map[int]*revision
	// channels lists each channel's releases, newest first.
	channels map[string][]*revision
	// resources holds each resource's highest revision. All lower ones exist.
	resources map[string]int
}

type revision struct {
	number    int
	bases     []transport.Base
	metadata  string
	config    string
	meta      *charm.Meta // Nil for a bundle.
	resources map[string]int
	archive   []byte
	hash      string
	standIn   bool
}

// NewCatalogue returns an empty catalogue that will be served at url.
func NewCatalogue(url string) *Catalogue {
	return &Catalogue{url: url, entries: map[string]*entry{}}
}

// URL is the catalogue's charmhub-url.
func (c *Catalogue) URL() string { return c.url }

// PublishCharm releases a charm, and returns its revision.
func (c *Catalogue) PublishCharm(ch Charm) (int, error) {
	rev, err := ch.build()
	if err != nil {
		return 0, fmt.Errorf("cannot publish charm: %w", err)
	}
	return c.publish(rev.meta.Name, transport.CharmType, rev, ch.Release)
}

// PublishBundle releases a bundle, and returns its revision.
func (c *Catalogue) PublishBundle(b Bundle) (int, error) {
	rev := &revision{archive: b.Archive, hash: digest(b.Archive)}
	if b.BadHash {
		rev.hash = digest([]byte(rev.hash))
	}
	return c.publish(b.Name, transport.BundleType, rev, b.Release)
}

func (ch Charm) build() (*revision, error) {
	meta, err := charm.ReadMeta(strings.NewReader(ch.Metadata))
	if err != nil {
		return nil, err
	}
	rev := &revision{metadata: ch.Metadata, config: ch.Config, meta: meta, resources: map[string]int{}, standIn: ch.StandIn}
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
		for _, arch := range ch.Architectures {
			rev.bases = append(rev.bases, transport.Base{Name: base.OS, Channel: base.Channel.Track, Architecture: arch})
		}
	}
	if rev.archive, err = charmArchive(rev); err != nil {
		return nil, err
	}
	rev.hash = digest(rev.archive)
	return rev, nil
}

func (c *Catalogue) publish(name string, kind transport.Type, rev *revision, release Release) (int, error) {
	channels, err := fullChannels(release.Channels)
	if err != nil {
		return 0, fmt.Errorf("cannot publish %s: %w", name, err)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[name]
	if e == nil {
		e = &entry{name: name, kind: kind, revisions: map[int]*revision{}, channels: map[string][]*revision{}, resources: map[string]int{}}
		c.entries[name] = e
	}
	if e.kind != kind {
		return 0, fmt.Errorf("cannot publish %s: it is already a %s", name, e.kind)
	}
	rev.number = e.numberFor(rev, release.Revision)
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
	return rev.number, nil
}

func (e *entry) numberFor(rev *revision, wanted *int) int {
	if wanted != nil {
		return *wanted
	}
	latest := e.latest()
	switch {
	case latest == nil:
		return 1
	case rev.standIn && latest.hash == rev.hash:
		return latest.number
	}
	return latest.number + 1
}

func (e *entry) latest() *revision {
	if len(e.revisions) == 0 {
		return nil
	}
	return e.revisions[slices.Max(slices.Collect(maps.Keys(e.revisions)))]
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

func fullChannels(names []string) ([]string, error) {
	if len(names) == 0 {
		names = []string{""}
	}
	var channels []string
	for _, name := range names {
		channel, err := parseChannel(name)
		if err != nil {
			return nil, err
		}
		channels = append(channels, channel.String())
	}
	return channels, nil
}

// parseChannel fills in the default track and risk.
func parseChannel(name string) (charm.Channel, error) {
	if name == "" {
		name = "stable"
	}
	channel, err := charm.ParseChannelNormalize(name)
	if channel.Track == "" {
		channel.Track = "latest"
	}
	return channel, err
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
