package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// work is every action of a plan, before they are put in order.
type work struct {
	// opening is written to the record first, and the others after the units have
	// been added and after the removals. Any of them may be nil.
	opening, afterUnits, afterRemovals *Record

	settings settingsWork
	// secrets creates and updates them. An application's work has its grants.
	secrets      []Action
	applications []applicationWork
	consumes     []Consume
	units        unitWork
	// makeRoom removes the relations that stand in the way of an addition.
	makeRoom []Remove
	// refreshBlockers are those of them that a refresh waits for. Only new relations wait for the rest.
	refreshBlockers []object.Relation
	// awaitAgents, if not nil, holds the relations back.
	awaitAgents *Await
	relates     []Relate
	offers      []offerWork
	removals    removalWork

	// stages is empty unless the run has an order.
	stages            []stageWork
	changingEndpoints map[object.Endpoint]bool
}

func (w work) blocksRefresh(room Remove) bool {
	return slices.Contains(w.refreshBlockers, room.Objects[0].Ends)
}

// changesModel reports whether the work alters anything but the record.
func (w work) changesModel() bool {
	return slices.ContainsFunc(order(w), Change.altersModel)
}

// Build plans a deploy.
func Build(in Input) *Plan {
	want, problems := readWanted(in)
	found := findings{problems: problems}

	pruned, more := choosePruned(in, want)
	found.problems = append(found.problems, check(in, want, pruned.relations())...)

	w, compared := compare(in, want)
	found.add(compared)
	found.add(more)

	going := pruned.relations()
	w.refreshBlockers = inTheWay(blockersOfRefreshes(in, want, going), going)
	first := slices.Concat(inTheWay(overLimit(in, want, going), going), w.refreshBlockers)
	removals, losses, problems := planRemovals(in, pruned, first, false)
	found.problems = append(found.problems, problems...)
	w.makeRoom, w.removals = removals.split(first)

	if in.Options.WholeModel {
		found = withUnaccounted(in, found)
	}
	w.stages, problems = planStages(in)
	w.changingEndpoints = changingEndpoints(want)
	found.problems = append(found.problems, problems...)
	w, problems = stageRotations(w, want)
	found.problems = append(found.problems, problems...)

	w.opening = openRecord(in, want, w, pruned)
	w.afterUnits, w.afterRemovals = closeRecord(in, want, pruned)
	partial := len(in.Options.Postponed) > 0
	if partial {
		w.removals, w.afterRemovals = removalWork{beforeRoom: w.removals.beforeRoom}, nil
	}

	p := &Plan{
		Model: describeModel(in.Model), Layout: in.Layout, Changes: order(w), Stages: describeStages(w),
		Revisions: revisionsOf(want), Unread: want.unread, Retiring: slices.Concat(in.Layout.Replaced, pruned.abandoned.units),
		Differences: found.differences, Losses: losses, Dying: findDying(in, pruned.abandoned), Problems: found.problems,
		Offers: describeOffers(in, want, w.offers), Partial: partial,
	}
	p.Problems = slices.Concat(p.Problems, checkActions(in, in.applicationsInScope(), p.Changes), checkBlocks(in.Model, p.Changes))
	if deferred := p.DeferredSaas(); len(deferred) > 0 && p.NeedsConsent() {
		p.Problems.Error(diag.Pos{}, diag.PruneBeforeDeferredSaas{Saas: deferred})
	}
	if len(p.Dying) > 0 && in.Options.Preview {
		p.Problems.Note(diag.Pos{}, diag.WouldWaitForDying{Names: ids(p.Dying)})
	}
	return p
}

// compare returns the additions and changes that bring the model up to what is wanted.
func compare(in Input, want wanted) (work, findings) {
	var w work
	var found findings
	for _, app := range want.applications {
		if app.choice == nil {
			continue
		}
		changes, more := compareApplication(in, app)
		w.applications = append(w.applications, changes)
		found.add(more)
	}
	var settings, secrets, saas, relations, offers findings
	w.settings, settings = compareModelSettings(in, want.settings)
	w.secrets, secrets = compareSecrets(in, want)
	w.consumes, saas = compareSaas(in)
	w.units = planUnits(in)
	w.relates, relations = compareRelations(in, want)
	if in.Options.RelateWhenReady && len(w.relates) > 0 {
		w.awaitAgents = awaitAgents(want)
	}
	w.offers, offers = compareOffers(in, want)
	for _, more := range []findings{settings, secrets, saas, relations, offers, reportMisplaced(in), reportMachines(in)} {
		found.add(more)
	}
	return w, found
}

// findDying lists what is on its way out. Its name or its place is not free
// until it has gone.
func findDying(in Input, forced abandonment) []object.Object {
	var dying []object.Object
	for _, name := range in.applicationsInScope() {
		if live := in.Model.Applications[name]; live != nil && live.Dying {
			dying = append(dying, object.Application(name))
		}
	}
	for _, name := range natural.Keys(in.Bundle.Saas) {
		if live := in.Model.Saas[name]; live != nil && live.Dying {
			dying = append(dying, object.Saas(name))
		}
	}
	growing := in.Layout.UnitsToAdd()
	for _, name := range filter.Without(in.Layout.Dying, forced.units) {
		// A dying unit that needs no replacement holds nothing up.
		if growing[model.ApplicationOf(name)] > 0 {
			dying = append(dying, object.Unit(name))
		}
	}
	return dying
}

func ids(objects []object.Object) []string {
	names := make([]string, len(objects))
	for i, o := range objects {
		names[i] = o.ID()
	}
	return names
}
