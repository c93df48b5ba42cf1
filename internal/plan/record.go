package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// openRecord writes down, before anything else happens, what is already known
// and what the run is about to do. It returns nil if that is not worth a write.
func openRecord(in Input, want wanted, w work, r removal) *Record {
	edit := Record{
		Forget:       in.Layout.Forgotten,
		Remember:     knownMappings(in),
		Deployment:   nextDeployment(in, want, r.before, nil),
		Sources:      nextSources(in, want, r, r.before),
		Sensitive:    nextSensitive(in, want),
		Floats:       nextFloats(in, want),
		EraseIntents: in.applicationsInScope(),
		Deferred:     in.Layout.Deferred,
		DropEntries:  in.Options.DropEntries,
	}
	edit.Created, edit.Directives = recoveredMachines(in)
	if left := createdAndUnmapped(in); len(left) > 0 {
		edit.Created[record.AnyMachine] = left
	}
	if len(in.Layout.Units) > 0 {
		edit.Intent = new(newIntent(in, want))
		return &edit
	}
	if in.Model.Saved || !edit.alters(in.Model.Record) {
		return nil
	}
	if !w.changesModel() && !essentialEdits(in, edit).alters(in.Model.Record) {
		return nil
	}
	return &edit
}

// essentialEdits leaves out what is written only along with some other change, so
// that an unchanged bundle makes no write:
//   - a hostname, which a new machine gets only after the run that made it;
//   - what the first format did not record of a named deployment;
//   - that a grant on record has gone;
//   - an overlay's new name, unless it is a placeholder's.
func essentialEdits(in Input, edit Record) Record {
	old := in.Model.Record
	edit.Remember = slices.Clone(edit.Remember)
	for i, mapping := range edit.Remember {
		for _, recorded := range old.MappingsFor(mapping.ID, mapping.Applications) {
			edit.Remember[i].Hostname = recorded.Hostname
		}
	}
	if edit.Deployment != nil {
		edit.Deployment = new(*edit.Deployment)
		edit.Deployment.Grants = in.recorded().Grants
	}
	if recorded, named := old.Deployments[in.Options.Name]; named && len(recorded.Charms)+len(recorded.SaasURLs) == 0 {
		firstFormat := *edit.Deployment
		firstFormat.Charms, firstFormat.SaasURLs = nil, nil
		firstFormat.Overlays = max(firstFormat.Overlays, len(in.Bundle.OverlayFiles))
		edit.Deployment, edit.Sources, edit.Sensitive = &firstFormat, nil, nil
		return edit
	}
	newlyStanding := filter.Without(placeholderNames(edit.Sources.List), placeholdersOf(in).standing)
	if len(newlyStanding) == 0 && guardTheSame(recordedSources(in), edit.Sources.List) {
		edit.Sources = nil
	}
	return edit
}

// guardTheSame reports whether next differs from the recorded sources only in their
// names, and in new ones that supply nothing.
func guardTheSame(recorded, next []record.Source) bool {
	next = slices.Clone(next)
	for _, old := range recorded {
		i := slices.IndexFunc(next, func(s record.Source) bool { return s.Kind == old.Kind && slices.Equal(supplied(s), supplied(old)) })
		if i < 0 {
			return false
		}
		next = slices.Delete(next, i, i+1)
	}
	return !slices.ContainsFunc(next, func(s record.Source) bool { return len(supplied(s)) > 0 })
}

// closeRecord erases the intent once every unit is in, and what has been pruned
// once it is gone. Either edit is nil if there is no need for it.
func closeRecord(in Input, want wanted, r removal) (afterUnits, afterRemovals *Record) {
	if len(in.Layout.Units) > 0 {
		afterUnits = &Record{EraseIntents: in.applicationsInScope()}
	}
	if !r.empty() {
		afterRemovals = &Record{
			Deployment: nextDeployment(in, want, r.after, r.revokes), Sources: nextSources(in, want, r, r.after), Floats: noFloats(r.objects), AfterRemovals: true,
		}
	}
	return afterUnits, afterRemovals
}

func knownMappings(in Input) []record.Mapping {
	var known []record.Mapping
	for _, mapping := range in.Layout.Mappings {
		if mapping.Machine.ID != "" && !mapping.Provisional {
			entry := mapping.Entry
			// A machine that only looks like one that another run asked for may be anyone's.
			entry.Created = mapping.Reason == layout.Recovered && in.Options.OwnIntent
			known = append(known, entry)
		}
	}
	return known
}

// createdAndUnmapped returns the machines that Bundler made for bundle machines which are now
// mapped elsewhere, and that still hold units. Their mappings are about to be replaced.
func createdAndUnmapped(in Input) []string {
	var machines []string
	for _, mapping := range in.Layout.Mappings {
		for _, old := range in.Model.Record.MappingsFor(mapping.ID, mapping.Entry.Applications) {
			live := in.Model.Machines[old.Machine]
			if old.Created && !mapping.Provisional && old.Machine != mapping.Machine.ID && live != nil && len(live.AllUnits()) > 0 {
				machines = append(machines, old.Machine)
			}
		}
	}
	return machines
}

// recoveredMachines returns what to record of the top-level machines that an
// interrupted run asked for, beside the mappings.
func recoveredMachines(in Input) (created map[string][]string, directives map[string]string) {
	created, directives = map[string][]string{}, map[string]string{}
	for _, d := range filter.Keep(in.Layout.Destinations, func(d layout.Destination) bool { return d.Recovered && d.Host == 0 }) {
		if d.BundleMachine == "" && in.Options.OwnIntent {
			created[d.Application] = append(created[d.Application], d.Machine.ID)
		}
		if d.Directive != "" {
			directives[d.Machine.ID] = d.Directive
		}
	}
	return created, directives
}

// newIntent carries over the machines of an interrupted run that only an intent
// can remember. The executor adds the requests for new ones as it makes them.
func newIntent(in Input, want wanted) record.Intent {
	intent := record.Intent{Run: in.Options.Run, Applications: in.applicationsInScope(), Units: in.Layout.UnitsToAdd()}
	for name := range intent.Units {
		intent.Units[name] += in.Model.Applications[name].PlacedUnits()
	}
	carried := map[string]bool{}
	for _, d := range in.Layout.Destinations {
		if d.Recovered && d.BundleMachine == "" {
			carried[d.Machine.ID] = true
			request := d.Request(in.Layout.Destination(d.Host).Machine.ID)
			request.Machine = d.Machine.ID
			intent.Requests = append(intent.Requests, request)
		}
	}
	if len(carried) > 0 || slices.ContainsFunc(in.Layout.Destinations, layout.Destination.ToMake) {
		intent.Seen = filter.Keep(natural.Keys(in.Model.Machines), func(id string) bool { return !carried[id] })
		intent.Bases = chosenBases(want)
	}
	return intent
}

func chosenBases(want wanted) map[string]string {
	bases := map[string]string{}
	for _, app := range want.applications {
		if app.live == nil && app.choice != nil && !app.choice.Base.Empty() {
			bases[app.name] = app.choice.Base.DisplayString()
		}
	}
	return bases
}

// nextDeployment lists what the bundle has in the model after this run, along with
// what is left of the unwanted. It is nil for a bundle with no name.
func nextDeployment(in Input, want wanted, left unwanted, revoked []RevokeSecret) *record.Deployment {
	if in.Options.Name == "" {
		return nil
	}
	old := in.recorded()
	// What is out of scope stays as it was recorded.
	belongsOnRecord := filter.SetOf(slices.Concat(old.Objects(), objectsInScope(in, want)))
	stated := filter.Keep(statedObjects(in.Bundle, want.relations), func(o object.Object) bool { return belongsOnRecord[o] })
	d := record.NewDeployment(in.Options.Name, append(stated, left.dropped...))
	d.Charms, d.SaasURLs = entriesOf(d.Applications, old.Charms), entriesOf(d.Saas, old.SaasURLs)
	d.Settings = settingsToRecord(in.Model, want.ownSettings)
	// A secret that is pruned takes its grants with it.
	d.SetGrants(filter.Keep(nextGrants(in, want, revoked), func(g record.Grant) bool {
		return slices.Contains(d.Secrets, g.Secret) || !isOwnSecret(in, object.Secret(g.Secret))
	}))
	for _, name := range filter.Among(d.Saas, natural.Keys(in.Bundle.Saas)) {
		// Juju cannot move a saas to the bundle's new URL, so the old one still tells it.
		if live := in.Model.Saas[name]; live == nil || !live.Consumes(d.SaasURLs[name]) {
			d.SaasURLs[name] = in.Bundle.Saas[name].URL
		}
	}
	for _, app := range want.applications {
		if app.choice != nil {
			d.Charms[app.name] = app.choice.Name
		}
	}
	// The first format's guard stays for as long as a forgotten overlay could be why
	// something is unwanted.
	if in.Options.Scope.Partial() || !left.empty() {
		d.Overlays = old.Overlays
	}
	return &d
}

// entriesOf returns the part of a map that has the given keys.
func entriesOf(keys []string, recorded map[string]string) map[string]string {
	kept := map[string]string{}
	for _, key := range keys {
		if value := recorded[key]; value != "" {
			kept[key] = value
		}
	}
	return kept
}

// objectsInScope lists the stated objects that the model will have thanks to this run.
func objectsInScope(in Input, want wanted) []object.Object {
	objects := object.Named(object.KindSecret, secretsInScope(in, want))
	for _, app := range want.applications {
		objects = append(objects, app.object())
		objects = append(objects, object.Named(object.KindOffer, natural.Keys(app.spec.Offers))...)
	}
	objects = append(objects, object.Named(object.KindSaas, slices.DeleteFunc(in.Options.Scope.Saas(in.Bundle), in.leavesOut))...)
	for _, r := range want.relations {
		if o := r.relation.ID().Object(); r.toAdd || (r.live && mayRemove(in, o)) {
			objects = append(objects, o)
		}
	}
	return objects
}
