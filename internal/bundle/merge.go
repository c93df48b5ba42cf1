package bundle

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
)

// draft is the documents merged so far. Values are decoded only after the last
// overlay, so one that an overlay replaces need not be valid.
type draft struct {
	// at and origin are those of the first document.
	at     diag.Pos
	origin yamltree.Origin
	// overlaid is set once the first document is in.
	overlaid bool

	header       fields
	applications map[string]*section
	saas         map[string]*section
	secrets      map[string]*section
	actions      map[string]*section
	settings     settingsDraft
	// removed holds the applications and saas that any overlay has set to null.
	removed   map[string]bool
	relations []*yamltree.Node
	machines  []yamltree.Entry
	// machinesAt is the section that machines came from, and replacedMachines
	// holds the IDs of earlier sections.
	machinesAt       diag.Pos
	replacedMachines map[string]bool
	// machinesMalformed marks a section that was not a mapping.
	machinesMalformed bool
}

// section is an application, a saas, a secret or an entry of actions in a draft.
type section struct {
	at     diag.Pos
	fields fields
	// malformed marks one that was not a mapping, and has been reported.
	malformed bool
}

func newDraft() draft {
	return draft{
		header:           fields{},
		applications:     map[string]*section{},
		saas:             map[string]*section{},
		secrets:          map[string]*section{},
		actions:          map[string]*section{},
		removed:          map[string]bool{},
		replacedMachines: map[string]bool{},
	}
}

// merge lays one more document over the draft.
func (d *decoder) merge(document *yamltree.Node) {
	f := d.fields(document, bundleKeys)
	d.mergeHeader(f)
	d.mergeSettings(f)
	if services := f["services"]; services != nil {
		d.reportOnce(diag.Note, services.At, diag.ServicesReadAsApplications{})
	}
	applications := slices.Concat(d.entries(f["services"], "services"), d.entries(f["applications"], "applications"))
	removed := map[string]bool{}
	d.mergeSections(d.draft.applications, applications, applicationKeys, removed)
	d.mergeSections(d.draft.saas, d.entries(f["saas"], "saas"), saasKeys, removed)
	maps.Copy(d.draft.removed, removed)
	d.mergeOwnSection(document, "secrets", d.draft.secrets, secretKeys)
	d.mergeOwnSection(document, "actions", d.draft.actions, triggerKeys)

	d.draft.relations = slices.DeleteFunc(d.draft.relations, func(relation *yamltree.Node) bool { return JoinsAny(relation, removed) })
	d.draft.relations = append(d.draft.relations, d.items(f["relations"], "relations")...)

	if machines := f["machines"]; !machines.IsNull() {
		for _, machine := range d.draft.machines {
			d.draft.replacedMachines[machine.Key] = true
		}
		d.draft.machines, d.draft.machinesAt = d.entries(machines, "machines"), machines.At
		d.draft.machinesMalformed = isMalformed(machines)
	}
	d.draft.overlaid = true
}

func (d *decoder) mergeHeader(f fields) {
	header := d.draft.header
	// An overlay's name and description are its own, not the bundle's.
	if !d.draft.overlaid {
		header["name"], header["description"] = f["name"], f["description"]
	}
	if !f["bundle"].IsEmpty() {
		header["bundle"] = f["bundle"]
	}
	if !f["default-base"].IsEmpty() || !f["series"].IsEmpty() {
		header["default-base"], header["series"] = f["default-base"], f["series"]
	}
}

// mergeSections adds to, changes or removes sections, and notes in removed the
// names that an overlay sets to null.
func (d *decoder) mergeSections(sections map[string]*section, entries []yamltree.Entry, s Schema, removed map[string]bool) {
	for _, entry := range entries {
		lower, exists := sections[entry.Key]
		if entry.Value.IsNull() && d.draft.overlaid {
			if !exists {
				d.problems.Warn(entry.At, diag.OverlayRemovesUnknown{
					Section: s.section, Name: diag.Excerpt(entry.Key), Alternatives: d.alternatives(entry.Key, sections),
				})
			}
			delete(sections, entry.Key)
			removed[entry.Key] = true
			continue
		}
		upper := d.fields(entry.Value, s)
		d.moveTrustOption(upper)
		if exists {
			mergeFields(lower.fields, upper)
			continue
		}
		if options := upper["options"]; options != nil && d.draft.overlaid {
			// Only the bundle's own null resets an option. An overlay's drops it.
			upper["options"] = mergeEntries(nil, options, (*yamltree.Node).IsNull)
		}
		sections[entry.Key] = &section{at: entry.At, fields: upper, malformed: isMalformed(entry.Value)}
	}
}

// mergeOwnSection merges a top-level section that Juju does not have. Juju ignores it, so
// some bundles keep their anchors there, and those entries are passed over.
func (d *decoder) mergeOwnSection(document *yamltree.Node, name string, into map[string]*section, s Schema) {
	for _, top := range document.Pairs() {
		if top.Key != name || (top.Value.Kind != yamltree.Mapping && top.HoldsAnchor) {
			continue
		}
		entries := filter.Keep(d.entries(top.Value, diag.BundleField(name)), func(entry yamltree.Entry) bool {
			return s.knowsAnyKey(entry.Value) || entry.Value.IsEmpty() || (!top.Anchored && !entry.HoldsAnchor)
		})
		// No relation goes with an entry that an overlay removes.
		d.mergeSections(into, entries, s, map[string]bool{})
	}
}

// isMalformed reports whether n cannot count as a mapping.
func isMalformed(n *yamltree.Node) bool {
	return !n.IsEmpty() && n.Kind != yamltree.Mapping
}

// moveTrustOption moves the option "trust" to the key of that name, so that an
// overlay can override either spelling with the other.
func (d *decoder) moveTrustOption(f fields) {
	option := f["options"].Get("trust")
	if option == nil {
		return
	}
	f["options"] = f["options"].Without("trust")
	if f["trust"].IsNull() {
		f["trust"] = option
		return
	}
	key, other := d.boolean(f["trust"], "trust"), d.boolean(option, "trust")
	if key.Stated && other.Stated && key.Value != other.Value {
		d.problems.Error(other.At, diag.TrustOptionContradictsKey{KeyAt: key.At})
	}
}

// synonyms are the pairs of keys that state one thing. An overlay that uses
// either replaces both.
var synonyms = [][2]string{{"base", "series"}, {"num_units", "scale"}, {"to", "placement"}}

func mergeFields(lower, upper fields) {
	for _, pair := range synonyms {
		if upper[pair[0]] != nil || upper[pair[1]] != nil {
			delete(lower, pair[0])
			delete(lower, pair[1])
		}
	}
	for key, value := range upper {
		switch key {
		case "options", "resources", "offers", "storage", "devices", "content":
			lower[key] = mergeEntries(lower[key], value, (*yamltree.Node).IsNull)
		case "exposed-endpoints":
			// As in Juju, {} removes an endpoint. If kept, it would be open to everyone.
			lower[key] = mergeEntries(lower[key], value, (*yamltree.Node).IsEmpty)
		case "annotations", "bindings":
			// Null stays as empty text, which resets the value in the model.
			lower[key] = mergeEntries(lower[key], value, func(*yamltree.Node) bool { return false })
		default:
			lower[key] = value
		}
	}
}

// mergeEntries lays one mapping over another, key by key. Anything but a
// mapping, null included, replaces the lower one whole.
func mergeEntries(lower, upper *yamltree.Node, removes func(*yamltree.Node) bool) *yamltree.Node {
	if upper.Kind != yamltree.Mapping {
		return upper
	}
	var entries []yamltree.Entry
	replaced := map[string]bool{}
	for _, entry := range upper.Entries {
		replaced[entry.Key] = true
		if !removes(entry.Value) {
			entries = append(entries, entry)
		}
	}
	if lower != nil {
		for _, entry := range lower.Entries {
			if !replaced[entry.Key] {
				entries = append(entries, entry)
			}
		}
	}
	return upper.With(entries)
}
