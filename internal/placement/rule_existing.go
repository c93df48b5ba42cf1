package placement

import (
	"maps"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/layout"
)

// byEqualID is the third rule: with "existing", a bundle machine is the model's
// machine of the same ID.
func byEqualID(in *input, before decisions) (decisions, diag.List) {
	decided := slices.Clone(before)
	made := madeForBundle(in)
	var problems diag.List
	for i, d := range before {
		m := in.req.Model.Machines[d.of.id]
		if !wantsEqualID(in, d) || d.hasEntry() || m == nil || made[m.ID] {
			continue
		}
		if d.rule == layout.Remembered {
			decided[i].overridesExisting = d.machine != m
		}
		if !d.open() || d.lost {
			continue
		}
		if m.Dying {
			problems.Error(d.at(), diag.ExistingMachineIsDying{BundleMachine: d.of.id, Machine: m.Ref(), Hosts: aliveHosts(in)})
			decided[i] = d.refuse()
			continue
		}
		decided[i] = d.decide(layout.Existing, m, rejectOthers(layout.OtherID, ""))
	}
	return decided, problems
}

// wantsEqualID reports whether "existing" applies: to every bundle machine by
// the map, or to this one by the request.
func wantsEqualID(in *input, d decision) bool {
	return in.req.Map.Existing || in.req.OnlyExisting[d.of.id]
}

// madeForBundle returns the IDs of the machines that Bundler made for this
// bundle, or in any interrupted run. Their IDs are an accident, so "existing"
// cannot have meant them.
func madeForBundle(in *input) map[string]bool {
	made := maps.Clone(in.leftovers.awaited)
	inBundle := func(name string) bool { return in.appNamed[name] != nil }
	for _, mappings := range in.req.Model.Record.Mappings {
		for _, recorded := range mappings {
			if recorded.Created && slices.ContainsFunc(recorded.Applications, inBundle) {
				made[recorded.Machine] = true
			}
		}
	}
	for application, ids := range in.req.Model.Record.Created {
		for _, id := range ids {
			made[id] = made[id] || inBundle(application)
		}
	}
	return made
}
