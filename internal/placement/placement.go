package placement

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Request is everything that a layout depends on.
type Request struct {
	Bundle        *bundle.Bundle
	Model         *model.Snapshot
	Map           Map
	NoNewMachines bool
	// OnlyExisting has the bundle machines that can only be the model's machines of
	// the same IDs, unless the map or the record says otherwise.
	OnlyExisting map[string]bool
	// Skip names the applications that get no units in this run.
	Skip map[string]bool
	// Relocate replaces misplaced units: each leaves its slot free, and is surplus.
	Relocate bool
	// Abandoned holds the machines and containers whose units are replaced wherever they are.
	Abandoned map[string]bool
	// Earmarked holds, by host, the applications that a saved plan puts there, in order. Of the
	// empty machines that fit, such a one comes first, so that the plan can be kept to.
	Earmarked map[string][]string
	// Explain asks for each mapping's Candidates.
	Explain bool
}

// Mapping is all that can be decided before the charms are resolved.
type Mapping struct {
	in        *input
	decisions decisions
	draft     draft
	live      liveUnits
}

// MapMachines decides which machine of the model each bundle machine is, and
// where each missing unit goes. If there are errors, the mapping is a best
// effort that lets later checks run.
func MapMachines(req Request) (Mapping, diag.List) {
	var problems diag.List
	if req.Model.Kubernetes || req.Bundle.Kubernetes.Value {
		if len(req.Map.Entries) > 0 {
			problems.Error(mapFlag, diag.MapOnKubernetes{})
		}
		return Mapping{in: &input{req: req}}, problems
	}
	in := newInput(req)
	decided, problems := findKnownMachines(in)

	match := matchUnits(in, decided.machines())
	if problems.Errors() == 0 {
		problems = append(problems, checkRecord(in, decided, match)...)
	}
	if req.Relocate {
		match = matchForRelocation(in, decided.machines())
	}
	draft, draftProblems := draftDestinations(in, decided, match)
	problems = append(problems, draftProblems...)

	live := dyingOrStrandedUnits(in)
	// While a mapping is in doubt, advice to remove a unit could be wrong.
	if problems.Errors() == 0 {
		live.misplaced, live.surplus = misplacedUnits(in, match), surplusUnits(in, match)
		live.replaced, live.leftBehind = replacedUnits(in, match), unitsLeftBehind(match)
		problems = append(problems, checkUnitsLeftBehind(in, decided, live)...)
	}

	decided, draft, autoProblems := byEmptyMachine(in, decided, draft)
	decided, newProblems := byNewMachine(in, decided, draft)
	problems = slices.Concat(problems, autoProblems, newProblems, checkMachines(in, decided, draft), checkUnreported(in, draft))
	return Mapping{in: in, decisions: decided, draft: draft, live: live}, problems
}

// findKnownMachines applies the rules that do not depend on which units are
// missing, in order of precedence.
func findKnownMachines(in *input) (decisions, diag.List) {
	decided, mapProblems := byMapEntry(in)
	decided, recordProblems := byRecord(in, decided)
	decided, idProblems := byEqualID(in, decided)
	sharingProblems := slices.Concat(checkSharing(in, decided), checkHostsToAskFor(decided))
	decided, inferProblems := byInference(in, decided)
	return decided, slices.Concat(mapProblems, recordProblems, idProblems, sharingProblems, inferProblems)
}

// Platforms returns what each application's charm must be built for: what it
// runs on already, else what the bundle states, else what its machines have.
func (m Mapping) Platforms() map[string]model.Platform {
	return applicationPlatforms(m.in, m.draft)
}

// PlaceUnits completes a mapping, given the platform that each application's
// charm was resolved for. It describes the machines to make, takes over those
// that an interrupted run made, and checks that every unit can run where it lands.
// It fills those descriptions into the mapping's own draft.
func PlaceUnits(m Mapping, platforms map[string]model.Platform) (layout.Layout, diag.List) {
	in := m.in
	offered := destinationPlatforms(in, m.draft, platforms)
	specifyMachines(in, m.draft, offered, platforms)
	decided, draft, problems := byRecovery(in, m.decisions, m.draft)
	problems = slices.Concat(problems, checkPlatforms(draft, offered, platforms), checkSpaces(draft), checkNewMachines(in, decided, draft, platforms))

	result := toLayout(in, decided, draft, m.live)
	result.Deferred = deferredIntent(in, decided, draft)
	if in.req.Explain {
		for i, candidates := range listCandidates(in, decided, m.draft) {
			result.Mappings[i].Candidates = candidates
		}
	}
	return result, problems
}
