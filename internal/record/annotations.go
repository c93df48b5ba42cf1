package record

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Version is the newest format of the record that this release reads. Each entry
// is written in the oldest format that can hold it.
const Version = 6

const keyPrefix = "bundler-"

// EntryKind is the word that follows the prefix in an entry's key.
type EntryKind string

// The kinds of entry.
const (
	MappingEntry    EntryKind = "binding"
	CreatedEntry    EntryKind = "created"
	DirectiveEntry  EntryKind = "directive"
	DeploymentEntry EntryKind = "deployment"
	SourcesEntry    EntryKind = "sources"
	SensitiveEntry  EntryKind = "sensitive"
	FloatsEntry     EntryKind = "floats"
	CharmEntry      EntryKind = "charm"
	IntentEntry     EntryKind = "intent"
)

// DamagedEntry is an annotation under the record's prefix that could not be read.
type DamagedEntry struct {
	Key string
	// Kind is what the key says that it held.
	Kind EntryKind
}

// entry is the value of one annotation. Exactly one pointer is set.
type entry struct {
	Version    int               `json:"version"`
	Mapping    *Mapping          `json:"binding,omitempty"`
	Created    *createdMachines  `json:"created,omitempty"`
	Directive  *machineDirective `json:"directive,omitempty"`
	Deployment *Deployment       `json:"deployment,omitempty"`
	Sources    *Sources          `json:"sources,omitempty"`
	Sensitive  *Sensitive        `json:"sensitive,omitempty"`
	Floats     *floatOptions     `json:"floats,omitempty"`
	Charm      *charmDigest      `json:"charm,omitempty"`
	Intent     *Intent           `json:"intent,omitempty"`
}

type createdMachines struct {
	Application string   `json:"application"`
	Machines    []string `json:"machines"`
}

type machineDirective struct {
	Machine   string `json:"machine"`
	Directive string `json:"directive"`
}

type floatOptions struct {
	Application string            `json:"application"`
	Options     map[string]string `json:"options"`
}

type charmDigest struct {
	URL      string   `json:"url"`
	Digest   string   `json:"digest"`
	Original Original `json:"copy-of,omitzero"`
}

// key derives an entry's annotation key from its contents, so that two writers
// of different things never share one. It is empty if the entry is malformed.
func (e entry) key() string {
	set := []bool{
		e.Mapping != nil, e.Created != nil, e.Directive != nil, e.Deployment != nil,
		e.Sources != nil, e.Sensitive != nil, e.Floats != nil, e.Charm != nil, e.Intent != nil,
	}
	switch {
	case len(filter.Without(set, []bool{false})) != 1:
		return ""
	case e.Mapping != nil && e.Mapping.Machine != "" && len(e.Mapping.Applications) > 0:
		return keyOf(MappingEntry, e.Mapping.ID+"-"+e.Mapping.Applications[0])
	case e.Created != nil:
		return keyOf(CreatedEntry, e.Created.Application)
	case e.Directive != nil:
		return keyOf(DirectiveEntry, e.Directive.Machine)
	case e.Deployment != nil:
		return keyOf(DeploymentEntry, e.Deployment.Name)
	case e.Sources != nil && e.Sources.Deployment != "":
		return keyOf(SourcesEntry, "of-"+e.Sources.Deployment)
	case e.Sources != nil && len(e.Sources.Applications) > 0:
		return keyOf(SourcesEntry, "with-"+e.Sources.Applications[0])
	case e.Sensitive != nil:
		return keyOf(SensitiveEntry, e.Sensitive.Application)
	case e.Floats != nil:
		return keyOf(FloatsEntry, e.Floats.Application)
	case e.Charm != nil:
		return keyOf(CharmEntry, e.Charm.URL)
	case e.Intent != nil && len(e.Intent.Applications) > 0:
		return keyOf(IntentEntry, e.Intent.Applications[0])
	}
	return ""
}

func keyOf(kind EntryKind, name string) string {
	// Juju refuses a dot in a key.
	return keyPrefix + string(kind) + "-" + strings.ReplaceAll(url.QueryEscape(name), ".", "%2E")
}

// oldestFormat returns the first format that has a place for all of the entry.
// An earlier release refuses a newer entry, rather than rewriting it with less.
func (e entry) oldestFormat() int {
	switch {
	case e.Charm != nil && e.Charm.Original != (Original{}):
		return 6
	case e.Deployment != nil && len(e.Deployment.Settings) > 0:
		return 5
	case e.Deployment != nil && len(e.Deployment.Grants) > 0:
		return 4
	case e.Floats != nil:
		return 3
	case e.Directive != nil, e.Sources != nil, e.Sensitive != nil:
		return 2
	case e.Deployment != nil && len(e.Deployment.Charms)+len(e.Deployment.SaasURLs)+len(e.Deployment.Secrets) > 0:
		return 2
	case e.Intent != nil && !e.Intent.fitsFirstFormat():
		return 2
	}
	return 1
}

// Parse reads the record from a model's annotations. It fails only if a newer
// release wrote some of it.
func Parse(annotations map[string]string) (Record, error) {
	r := Record{}.Clone()
	for key, value := range natural.All(annotations) {
		if id, isLease := strings.CutPrefix(key, leasePrefix); isLease {
			r.Leases = append(r.Leases, parseLease(id, value))
		}
		name, isEntry := strings.CutPrefix(key, keyPrefix)
		if !isEntry {
			continue
		}
		var e entry
		// A newer entry may not fit the struct, but its version is still read.
		err := json.Unmarshal([]byte(value), &e)
		switch {
		case e.Version > Version:
			return Record{}, fmt.Errorf("cannot read the model's record: %s has format %d, and this release reads up to %d; upgrade juju-bundler",
				key, e.Version, Version)
		case err != nil || e.Version < 1 || e.key() != key || (e.Intent != nil && !e.Intent.isReadable()):
			kind, _, _ := strings.Cut(name, "-")
			r.Damaged = append(r.Damaged, DamagedEntry{Key: key, Kind: EntryKind(kind)})
		default:
			r.add(e)
		}
	}
	return r, nil
}

func (r *Record) add(e entry) {
	switch {
	case e.Mapping != nil:
		r.Mappings[e.Mapping.ID] = append(r.Mappings[e.Mapping.ID], *e.Mapping)
	case e.Created != nil:
		r.Created[e.Created.Application] = e.Created.Machines
	case e.Directive != nil:
		r.Directives[e.Directive.Machine] = e.Directive.Directive
	case e.Deployment != nil:
		r.Deployments[e.Deployment.Name] = *e.Deployment
	case e.Sources != nil:
		r.Sources = append(r.Sources, *e.Sources)
	case e.Sensitive != nil:
		r.Sensitive[e.Sensitive.Application] = *e.Sensitive
	case e.Floats != nil:
		r.Floats[e.Floats.Application] = e.Floats.Options
	case e.Charm != nil:
		r.Digests[e.Charm.URL] = e.Charm.Digest
		if e.Charm.Original != (Original{}) {
			r.Originals[e.Charm.URL] = e.Charm.Original
		}
	case e.Intent != nil:
		r.Intents = append(r.Intents, *e.Intent)
	}
}

func (r Record) entries() []entry {
	var entries []entry
	for _, mappings := range r.Mappings {
		for _, m := range mappings {
			entries = append(entries, entry{Mapping: &m})
		}
	}
	for application, machines := range r.Created {
		entries = append(entries, entry{Created: &createdMachines{application, machines}})
	}
	for machine, directive := range r.Directives {
		entries = append(entries, entry{Directive: &machineDirective{machine, directive}})
	}
	for _, d := range r.Deployments {
		entries = append(entries, entry{Deployment: &d})
	}
	for _, s := range r.Sources {
		entries = append(entries, entry{Sources: &s})
	}
	for _, s := range r.Sensitive {
		entries = append(entries, entry{Sensitive: &s})
	}
	for application, options := range r.Floats {
		entries = append(entries, entry{Floats: &floatOptions{application, options}})
	}
	for charmURL, digest := range r.Digests {
		entries = append(entries, entry{Charm: &charmDigest{charmURL, digest, r.Originals[charmURL]}})
	}
	for _, intent := range r.Intents {
		entries = append(entries, entry{Intent: &intent})
	}
	return entries
}

// Annotations returns the record as it is stored, without its leases and its
// damaged entries.
func (r Record) Annotations() map[string]string {
	annotations := map[string]string{}
	for _, e := range r.entries() {
		e.Version = e.oldestFormat()
		value, _ := json.Marshal(e) // Its fields always encode.
		annotations[e.key()] = string(value)
	}
	return annotations
}

// Patch returns the annotations that turn r into next. As in Juju, an empty
// value deletes its key. A damaged entry is deleted if next no longer lists it.
func (r Record) Patch(next Record) map[string]string {
	patch := next.Annotations()
	for _, damaged := range filter.Without(r.Damaged, next.Damaged) {
		if _, rewritten := patch[damaged.Key]; !rewritten {
			patch[damaged.Key] = ""
		}
	}
	for key, old := range r.Annotations() {
		value, kept := patch[key]
		if !kept {
			patch[key] = ""
		} else if value == old {
			delete(patch, key)
		}
	}
	return patch
}

// Lacks returns the keys of a patch that the record does not show, in order.
func (r Record) Lacks(patch map[string]string) []string {
	has := r.Annotations()
	// Reading the patch as the record was read spells both alike. This release wrote it.
	parsed, _ := Parse(patch)
	wanted := parsed.Annotations()
	return filter.Keep(natural.Keys(patch), func(key string) bool {
		return has[key] != wanted[key] || slices.ContainsFunc(r.Damaged, func(d DamagedEntry) bool { return d.Key == key })
	})
}
