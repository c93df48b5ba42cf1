package model

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// RecordVersion is the newest format of the record that this release reads,
// and the one that it writes.
const RecordVersion = 1

const keyPrefix = "bundler-"

// entry is the value of one annotation. Exactly one pointer is set.
type entry struct {
	Version    int           `json:"version"`
	Binding    *Binding      `json:"binding,omitempty"`
	Created    *createdEntry `json:"created,omitempty"`
	Deployment *Deployment   `json:"deployment,omitempty"`
	Charm      *charmEntry   `json:"charm,omitempty"`
	Intent     *Intent       `json:"intent,omitempty"`
}

type createdEntry struct {
	Application string   `json:"application"`
	Machines    []string `json:"machines"`
}

type charmEntry struct {
	URL    string `json:"url"`
	Digest string `json:"digest"`
}

// key derives an entry's annotation key from its contents, so that two writers
// of different things never share one. It is empty if the entry is malformed.
func (e entry) key() string {
	var name string
	switch {
	case count(e.Binding != nil, e.Created != nil, e.Deployment != nil, e.Charm != nil, e.Intent != nil) != 1:
		return ""
	case e.Binding != nil && e.Binding.Machine != "" && len(e.Binding.Applications) > 0:
		name = "binding-" + e.Binding.ID + "-" + e.Binding.Applications[0]
	case e.Created != nil:
		name = "created-" + e.Created.Application
	case e.Deployment != nil:
		name = "deployment-" + e.Deployment.Name
	case e.Charm != nil:
		name = "charm-" + e.Charm.URL
	case e.Intent != nil && len(e.Intent.Applications) > 0:
		name = "intent-" + e.Intent.Applications[0]
	default:
		return ""
	}
	// Juju refuses a dot in a key.
	return keyPrefix + strings.ReplaceAll(url.QueryEscape(name), ".", "%2E")
}

func count(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

// ParseRecord reads the record from a model's annotations. It fails only if a
// newer release wrote some of it.
func ParseRecord(annotations map[string]string) (Record, error) {
	r := Record{}.Clone()
	for key, value := range natural.All(annotations) {
		if !strings.HasPrefix(key, keyPrefix) {
			continue
		}
		var e entry
		// A newer entry may not fit the struct, but its version is still read.
		err := json.Unmarshal([]byte(value), &e)
		switch {
		case e.Version > RecordVersion:
			return Record{}, fmt.Errorf("cannot read the model's record: %s has format %d, and this release reads up to %d; upgrade juju-bundler",
				key, e.Version, RecordVersion)
		case err != nil || e.Version < 1 || e.key() != key:
			r.Damaged = append(r.Damaged, key)
		default:
			r.add(e)
		}
	}
	return r, nil
}

func (r *Record) add(e entry) {
	switch {
	case e.Binding != nil:
		r.Bindings[e.Binding.ID] = append(r.Bindings[e.Binding.ID], *e.Binding)
	case e.Created != nil:
		r.Created[e.Created.Application] = e.Created.Machines
	case e.Deployment != nil:
		r.Deployments[e.Deployment.Name] = *e.Deployment
	case e.Charm != nil:
		r.Digests[e.Charm.URL] = e.Charm.Digest
	case e.Intent != nil:
		r.Intents = append(r.Intents, *e.Intent)
	}
}

// Annotations returns the record as it is stored.
func (r Record) Annotations() map[string]string {
	annotations := map[string]string{}
	put := func(e entry) {
		e.Version = RecordVersion
		value, _ := json.Marshal(e) // Strings, numbers and booleans always encode.
		annotations[e.key()] = string(value)
	}
	for _, bindings := range r.Bindings {
		for _, b := range bindings {
			put(entry{Binding: &b})
		}
	}
	for application, machines := range r.Created {
		put(entry{Created: &createdEntry{application, machines}})
	}
	for _, d := range r.Deployments {
		put(entry{Deployment: &d})
	}
	for charmURL, digest := range r.Digests {
		put(entry{Charm: &charmEntry{charmURL, digest}})
	}
	for _, intent := range r.Intents {
		put(entry{Intent: &intent})
	}
	return annotations
}

// Patch returns the annotations that turn r into next. As in Juju, an empty
// value deletes its key.
func (r Record) Patch(next Record) map[string]string {
	patch := next.Annotations()
	for key, old := range r.Annotations() {
		if value, kept := patch[key]; !kept {
			patch[key] = ""
		} else if value == old {
			delete(patch, key)
		}
	}
	return patch
}
