package converge_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// settleFor is longer than any agent of a world takes to notice a change.
const settleFor = 5 * time.Second

// withSlowHooks gives each hook up to a minute.
func (s *scenario) withSlowHooks() {
	r := rand.New(rand.NewPCG(s.Uint64(), 0))
	s.hooks = map[string]hook{}
	s.hookTakes = func() time.Duration { return time.Duration(r.Int64N(int64(time.Minute) >> r.IntN(6))) }
}

// runUntilDone repeats a job whose first runs are struck by faults, as an operator would.
func (s *scenario) runUntilDone(job converge.Job) {
	host := &host{}
	for _, faults := range [][]fault{{s.anyFault(60), s.anyFault(60)}, {s.anyFault(60)}, nil} {
		process := s.newProcess(s.salt(), faults...)
		process.host = host
		if err := process.run(job); err != nil && !errors.Is(err, errKilled) {
			s.t.Fatalf("%s%s%v", process.story(), s.whereabouts(), err)
		}
	}
	s.serving.Wait()
}

// withActions gives most of a job's applications one.
func (s *scenario) withActions(job converge.Job, trigger bundle.Trigger) converge.Job {
	job.Bundle.Actions = map[string]*bundle.Actions{}
	for _, name := range natural.Keys(job.Bundle.Applications) {
		if s.IntN(3) > 0 {
			job.Bundle.Actions[name] = &bundle.Actions{Stated: map[bundle.Trigger]bundle.Action{trigger: {Name: "prepare"}}}
		}
	}
	return job
}

// requirePrepared wants an application with units to have completed its action on a charm.
func (w *world) requirePrepared(application, charm string) {
	onThatCharm := func(t *task) bool {
		return t.Application == application && t.charm == charm && t.status() == model.TaskCompleted
	}
	if len(w.Applications[application].Units) > 0 && !slices.ContainsFunc(w.tasks, onThatCharm) {
		w.t.Errorf("%s is refreshed before its action has completed on %s", application, charm)
	}
}

func TestUpgradeKeepsItsOrderThroughAnyFault(t *testing.T) {
	forPlans(t, *seeds/2, func(s *scenario, _ *plan.Plan, job converge.Job) {
		s.apply(job, s.salt())
		s.withSlowHooks()
		upgrade, stageOf := s.withActions(s.job(s.apps, ""), bundle.BeforeRefresh), map[string]int{}
		for i, sketch := range shuffled(s.Rand, s.apps) {
			upgrade.Order, stageOf[sketch.name] = append(upgrade.Order, []string{sketch.name}), i
			app := upgrade.Bundle.Applications[sketch.name]
			if s.IntN(4) > 0 {
				app.Revision = bundle.Stated(11, app.At)
			}
			if s.IntN(4) > 0 {
				app.Options = map[string]bundle.Text{"motd": {Content: sensitive.Plain("new")}}
			}
		}
		finished := func(name string, withOptions bool) bool {
			wanted, live := upgrade.Bundle.Applications[name], s.Applications[name]
			configured := !withOptions || len(wanted.Options) == len(live.Settings.Options)
			return configured && live.Charm.Revision == max(10, wanted.Revision.Value) && s.readyUnits(name) == live.PlacedUnits()
		}
		s.onChange = func(action plan.Action) {
			name := plan.Touches(action)[0]
			for other, stage := range stageOf {
				if stage < stageOf[name] && !finished(other, true) {
					s.t.Errorf("%s of %s comes before %s is upgraded and ready", action.Kind(), name, other)
				}
			}
			if refresh, refreshes := action.(plan.Refresh); refreshes && upgrade.Bundle.Actions[name] != nil && refresh.Old.URL == s.Applications[name].Charm.URL {
				s.requirePrepared(name, refresh.Old.URL)
			}
			if action.Kind() == plan.KindConfigure && !finished(name, false) {
				s.t.Errorf("%s gets its options before it is ready on its new charm", name)
			}
		}
		s.runUntilDone(upgrade)
		time.Sleep(2 * time.Minute)
		for name := range stageOf {
			if !finished(name, true) {
				s.t.Errorf("%s is not upgraded", name)
			}
		}
	})
}

func TestRelocationNeverLeavesTooFewReadyUnits(t *testing.T) {
	retired := 0
	t.Cleanup(func() {
		if *seeds >= 100 && !t.Failed() && retired == 0 {
			t.Error("no scenario retired a unit, so they show nothing")
		}
	})
	forSeeds(t, *seeds/2, func(t *testing.T, r *rand.Rand) bool {
		s := newScenario(t, r, false)
		s.header = "default-base: ubuntu@22.04\n"
		ids := s.machines(s.apps)
		if len(ids) == 0 {
			return false
		}
		s.apply(s.job(s.apps, ""), s.salt())
		s.withSlowHooks()
		first := s.read().Machines
		target := s.provision(base.MustParseBaseFromString("ubuntu@22.04"), constraints.MustParse("cores=8"), "", "")
		moved := strconv.Itoa(pick(r, ids...))
		s.entries = []string{moved + "=" + target.ID}
		job := s.withActions(s.job(s.apps, "--relocate --prune --release-machines"), bundle.BeforeRemove)
		if s.IntN(3) == 0 {
			job.Abandon = []string{s.takeDown(s.read().Record.Mappings[moved][0].Machine)}
		}
		before := s.read()
		s.onRemoval = func(gone []object.Object) {
			units := object.IDs(object.KindUnit, gone)
			applications, orderly := natural.Sorted(each(units, model.ApplicationOf)), filter.Keep(units, func(name string) bool { return !before.IsLost(before.Unit(name)) })
			if len(orderly) > len(natural.Sorted(each(orderly, model.ApplicationOf))) {
				t.Errorf("%q go together", orderly)
			}
			for _, name := range units {
				if wanted := slices.Contains(orderly, name) && job.Bundle.Actions[model.ApplicationOf(name)] != nil; s.hasCompleted(name) != wanted {
					t.Errorf("%s goes, and whether it has completed its action should be %t", name, wanted)
				}
			}
			for _, name := range applications {
				retired++
				if ready, wanted := s.readyUnits(name), job.Bundle.Applications[name].Units.Value; ready < wanted {
					t.Errorf("%s is left with %d ready units of %d:\n%s", name, ready, wanted, s.whereabouts())
				}
			}
		}
		s.runUntilDone(job)
		s.entries = nil
		if again := s.plan(s.job(s.apps, "")); len(again.Changes)+len(again.Differences) > 0 {
			t.Errorf("from %d machines to:\n%sthe next run, with no flag, has:\n%s", len(first), s.whereabouts(), outline(again))
		}
		return true
	})
}

// takeDown stops the agents of a host and its containers, and returns its ID.
func (w *world) takeDown(host string) string {
	for id, m := range w.Machines {
		if model.HostOf(id) == host {
			m.Agent.Value = status.Down
		}
	}
	return host
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
