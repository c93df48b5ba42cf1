package record

import (
	"maps"
)

// Record is what Bundler remembers in a model. Its methods never write to a
// slice in place, so a Clone is independent.
type Record struct {
	// Mappings is keyed by the bundle's ID for a machine. Entries under one ID
	// belong to different bundles, and so share no application.
	Mappings map[string][]Mapping
	// Created lists, by application, the machines made for its "new" slots.
	Created map[string][]string
	// Directives maps the machines that Bundler asked for with a directive to
	// that directive. Status tells neither name nor zone of a pending machine.
	Directives  map[string]string
	Deployments map[string]Deployment
	// Sources has one entry for each bundle that was given overlays or variables.
	Sources []Sources
	// Sensitive is keyed by application, or by AnyMachine or TheModel.
	Sensitive map[string]Sensitive
	// Floats holds, by application, the float options that a refresh under way resets.
	Floats map[string]map[string]string
	// Digests maps a local charm's URL to the digest of its files.
	Digests map[string]string
	// Originals holds, by the same URLs, those that are copies of Charmhub's charms.
	Originals map[string]Original
	Intents   []Intent

	// Leases are read with the record, but each is written by its own holder.
	Leases []Lease
	// Damaged lists the entries that could not be read.
	Damaged []DamagedEntry
}

// AnyMachine stands in place of an application: in Sensitive for the annotations of machines,
// whose IDs are not known in time, and in Created for machines that a mapping has left.
const AnyMachine = "*"

// Sensitive names an application's values that were secret when they were set.
// They stay masked after the bundle has dropped them.
type Sensitive struct {
	Application string   `json:"application"`
	Options     []string `json:"options,omitempty"`
	Annotations []string `json:"annotations,omitempty"`
}

// Original is the Charmhub charm that a local one is a copy of. The zero value stands for none.
type Original struct {
	Name     string `json:"name"`
	Revision int    `json:"revision"`
	// Track is empty if nothing had told it by the time of the upload.
	Track string `json:"track,omitempty"`
}

// Withheld stands in Floats for a secret value.
const Withheld = ""

// SetFloats replaces an application's floats. With none, it erases the entry.
func (r *Record) SetFloats(application string, options map[string]string) {
	r.Floats[application] = options
	if len(options) == 0 {
		delete(r.Floats, application)
	}
}

// Clone returns a record that can be changed without changing r.
func (r Record) Clone() Record {
	r.Mappings = cloneMap(r.Mappings)
	r.Created = cloneMap(r.Created)
	r.Directives = cloneMap(r.Directives)
	r.Deployments = cloneMap(r.Deployments)
	r.Sensitive = cloneMap(r.Sensitive)
	r.Floats = cloneMap(r.Floats)
	r.Digests = cloneMap(r.Digests)
	r.Originals = cloneMap(r.Originals)
	return r
}

// cloneMap never returns nil, so that the result can be written to.
func cloneMap[V any](m map[string]V) map[string]V {
	clone := make(map[string]V, len(m))
	maps.Copy(clone, m)
	return clone
}
