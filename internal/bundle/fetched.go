package bundle

import (
	"slices"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/bundle/yamltree"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// An overlay that a fetch wrote puts its files in the place of what the bundle names. Merged
// like any other, it would hide each later change to the bundle. So it is merged last, without
// what the bundle no longer needs, and it is an error if the bundle needs something else.

// FetchedForKey holds, in each application of such an overlay, what the bundle asked
// for at the time. Its value has the form of an application.
const FetchedForKey = "fetched-for"

// IsFetched reports whether a fetch wrote an overlay's entry for an application.
func IsFetched(application yamltree.Entry) bool {
	return application.Value.Get(FetchedForKey) != nil
}

func (d *decoder) mergeAll(tree Tree) {
	var fetched []*yamltree.Node
	for _, document := range tree.Documents {
		if d.draft.overlaid && slices.ContainsFunc(document.Get("applications").Pairs(), IsFetched) {
			fetched = append(fetched, document)
		} else {
			d.merge(document)
		}
	}
	// Each is fitted to the bundle, before another hides that.
	for i, document := range fetched {
		fetched[i] = d.fitDocument(document, tree.Rejected)
	}
	for _, document := range fetched {
		d.merge(document)
	}
}

// fitDocument returns the part of a fetched overlay that the draft needs.
func (d *decoder) fitDocument(document *yamltree.Node, rejected map[string]bool) *yamltree.Node {
	applications := document.Get("applications")
	var entries []yamltree.Entry
	for _, entry := range applications.Entries {
		if IsFetched(entry) {
			if entry.Value = d.fitApplication(entry, rejected); entry.Value == nil {
				continue
			}
		}
		entries = append(entries, entry)
	}
	return document.Replacing("applications", applications.With(entries))
}

// fitApplication returns the part of an entry that the draft needs, which may be nil.
func (d *decoder) fitApplication(entry yamltree.Entry, rejected map[string]bool) *yamltree.Node {
	lower := d.draft.applications[entry.Key]
	if lower == nil || rejected[entry.Key] {
		return nil
	}
	asked, _ := applicationKeys.Fields(entry.Value.Get(FetchedForKey), true)
	now, then := d.demand(entry.Key, lower.fields), d.demand(entry.Key, asked)
	if now.Charm.Name == "" && now.Charm.Portable() != then.Charm.Portable() {
		// The charm is now the operator's own, or it is faulty.
		return nil
	}
	d.checkUnchanged(now, then, entry.At.File)
	resources := entry.Value.Get("resources")
	fitted := entry.Value.Without(FetchedForKey).Without("resources")
	if now.Charm.Path != "" {
		// The entry's path is for a juju-deployer branch, and has been looked up by now.
		fitted = fitted.Without("charm")
	}
	// Where the bundle now names another file or image, that one counts.
	kept := filter.Keep(resources.Pairs(), func(r yamltree.Entry) bool { return now.Resources[r.Key].Source == then.Resources[r.Key].Source })
	if len(kept) > 0 {
		fitted = fitted.Replacing("resources", resources.With(kept))
	}
	return fitted
}

// demand decodes as much of an application as decides what is fetched for it. It
// reports nothing, since a value that stays is decoded again.
func (d *decoder) demand(name string, f fields) *Application {
	quiet := &decoder{draft: d.draft, forcedBase: d.forcedBase, keepBases: d.keepBases}
	app := &Application{
		Name:        name,
		Channel:     parseField(quiet, f["channel"], "channel", charm.ParseChannelNormalize),
		Revision:    parseField(quiet, f["revision"], "revision", ParseCount),
		Base:        quiet.base(f["base"], f["series"]),
		Constraints: quiet.constraints(f["constraints"]),
		Resources:   quiet.resources(name, f["resources"]),
	}
	quiet.decodeCharm(app, f)
	app.Base = app.Base.Or(quiet.base(d.draft.header["default-base"], d.draft.header["series"]))
	return app
}

// checkUnchanged reports what an application now states, and was not fetched for. What it
// does not state is no change, since the fetch may have had the pins of lock, or a --base.
func (d *decoder) checkUnchanged(now, then *Application, overlay string) {
	report := func(at diag.Pos, what diag.BundleValue, stated, fetched string) {
		d.problems.Error(at, diag.FetchOutdated{Application: now.Name, Value: what, Stated: stated, Fetched: fetched, Overlay: overlay})
	}
	if fetched := then.Charm.Portable(); now.Charm.Portable() != fetched {
		report(now.Charm.At, diag.BundleValue{Field: "charm"}, now.Charm.String(), fetched.String())
		return
	}
	// A stated revision decides the archive, and is compared with that.
	if !now.Revision.Stated && differ(now.Channel, then.Channel, charm.Channel.Means) {
		report(now.Channel.At, diag.BundleValue{Field: "channel"}, now.Channel.Value.String(), then.Channel.Value.String())
	}
	if !now.Base.Value.IsRetired() && differ(now.Base, then.Base, base.Base.IsCompatible) {
		report(now.Base.At, diag.BundleValue{Field: "base"}, now.Base.Value.DisplayString(), then.Base.Value.DisplayString())
	}
	if differ(now.Constraints, then.Constraints, func(a, b constraints.Value) bool { return a.String() == b.String() }) {
		report(now.Constraints.At, diag.BundleValue{Field: "constraints"}, now.Constraints.Value.String(), then.Constraints.Value.String())
	}
	for name, fetched := range natural.All(then.Resources) {
		switch stated, isStated := now.Resources[name]; {
		case stated.Source != "" || now.Charm.Name == "":
			// It is not Charmhub's.
		case fetched.Source != "":
			d.problems.Error(now.Charm.At, diag.ResourceNotFetched{Application: now.Name, Resource: name, Source: fetched.Source, Overlay: overlay})
		case isStated && stated.Revision >= 0 && stated.Revision != fetched.Revision:
			report(stated.At, diag.BundleValue{Field: diag.ResourceField, Key: name}, strconv.Itoa(stated.Revision), strconv.Itoa(fetched.Revision))
		}
	}
}

// differ reports whether two fields are stated, and do not agree.
func differ[T any](a, b Field[T], agree func(T, T) bool) bool {
	return a.Stated && b.Stated && !agree(a.Value, b.Value)
}
