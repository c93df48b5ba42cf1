package converge_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// ignoreNth makes the controller ignore one write, counting from 1, or none for 0.
// It returns the writes so far.
func (p *process) ignoreNth(n int) *[]string {
	var writes []string
	p.client.ignores = func(call string) bool {
		writes = append(writes, call)
		return len(writes) == n
	}
	return &writes
}

// ignoreAll makes the controller ignore every write whose name has the text in it.
func (p *process) ignoreAll(text string) {
	p.client.ignores = func(call string) bool { return strings.Contains(call, text) }
}

// TestNoIgnoredWriteGoesUnnoticed holds the check against the planner: a run may succeed
// only if a fresh plan has nothing to do. Every other property test wants no false alarm.
func TestNoIgnoredWriteGoesUnnoticed(t *testing.T) {
	forPlans(t, *seeds/5, func(s *scenario, _ *plan.Plan, job converge.Job) {
		job.Name = "ours"
		s.ignoreEachWrite(job)
		s.apply(job, s.salt())
		s.entries = filter.Among(s.entries, []string{"auto"})
		job = s.job(s.reshaped(), "--prune --release-machines")
		job.Name = "ours"
		if s.plan(job).Problems.Errors() == 0 {
			s.ignoreEachWrite(job)
		}
		job.Remove = true
		s.ignoreEachWrite(job)
	})
}

func (s *scenario) ignoreEachWrite(job converge.Job) {
	// With no salt, changes that run side by side would write in another order each time.
	clean, salt := s.fork(), s.salt()
	process := clean.newProcess(salt)
	cleanWrites := process.ignoreNth(0)
	if err := process.run(job); err != nil {
		s.t.Fatalf("%s%v", process.story(), err)
	}
	for n := range *cleanWrites {
		w := s.fork()
		process := w.newProcess(salt)
		writes := process.ignoreNth(n + 1)
		err := process.run(job)
		call := (*writes)[n]
		// A later write may take the place of one to the record. A lease lapses by itself.
		harmless := call == "Annotate" || call == "SetLeases"
		switch left := w.plan(job); {
		case err == nil && len(left.Changes) > len(clean.plan(job).Changes):
			s.t.Fatalf("write %d, %s, was ignored by %sand that leaves:\n%s", n+1, call, process.story(), outline(left))
		case err == nil && !harmless && !isRelationRemoval(call):
			s.t.Fatalf("write %d, %s, was ignored by %sand it succeeded", n+1, call, process.story())
		case err != nil && !errors.Is(err, approval.ErrShortfall) && !strings.Contains(process.story(), "not found"):
			// It is as loud if a later call does not find what was to be made.
			s.t.Fatalf("write %d, %s, was ignored by %sand it failed with: %v", n+1, call, process.story(), err)
		}
	}
}

func isRelationRemoval(call string) bool {
	return strings.HasPrefix(call, "{"+string(object.KindRelation))
}

const (
	pair        = "applications: {a: {charm: a, num_units: 1, to: [new]}, b: {charm: b, num_units: 1, to: [new]}}\n"
	relatedPair = pair + "relations: [[a:backend, b:sql]]"
)

func named(t *testing.T, text, flags string) converge.Job {
	job := jobFor(t, text, flags, nil)
	job.Name = "ours"
	return job
}

// requireStillToDo wants an error to name just one effect.
func requireStillToDo(t *testing.T, err error, verb approval.Verb, kind object.Kind) {
	t.Helper()
	shortfall, found := errors.AsType[*approval.Shortfall](err)
	if !found || len(shortfall.Effects) != 1 || shortfall.Effects[0].Verb != verb || shortfall.Effects[0].Object.Kind != kind {
		t.Fatalf("got %v, with %+v; want to %s one %s", err, shortfall, verb, kind)
	}
}

func TestCheckOutlastsALostConnection(t *testing.T) {
	for _, outage := range []time.Duration{0, 2 * time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			w, job := newWorld(t, ""), named(t, relatedPair, "")
			for call := range w.fork().apply(job, 0).client.calls {
				process := w.fork().newProcess(0, fault{at: call + 1, when: afterCall, outage: outage})
				process.ignoreAll("a:backend")
				requireStillToDo(t, process.run(job), approval.Add, object.KindRelation)
			}
		})
	}
}

func TestRecordKeepsWhatWasNotRemoved(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, "")
		w.apply(named(t, pair, ""), 0)
		job := named(t, "applications: {a: {charm: a}}", "--prune")
		process := w.newProcess(0)
		process.ignoreAll("application b")
		requireStillToDo(t, process.run(job), approval.Remove, object.KindApplication)
		if w.apply(job, 0); w.Applications["b"] != nil {
			t.Error("the next run has left the application")
		}
	})
}

func TestAnotherWritersDriftIsNotTheRunsFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, "")
		w.apply(named(t, relatedPair, ""), 0)
		w.onAddition = func(string, string) { w.Relations = nil }
		w.apply(named(t, strings.Replace(relatedPair, "num_units: 1", "num_units: 2", 1), ""), 0)
	})
}

func TestAnotherWriterMayUndoTheRunsWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, "")
		w.onRead = func() { w.removeUnits(func(u *model.Unit) bool { return u.Name == "a/1" }) }
		job := named(t, `{machines: {"0": {}}, applications: {a: {charm: a, num_units: 2, to: ["0", "0"]}}}`, "")
		requireStillToDo(t, w.newProcess(0).run(job), approval.AddUnit, object.KindApplication)
	})
}

func TestSignalAfterTheLastChangeLetsTheCheckFinish(t *testing.T) {
	for _, ignored := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			w, job := newWorld(t, ""), named(t, relatedPair, "")
			process := w.newProcess(0)
			process.client.ignores = func(call string) bool { return ignored && strings.Contains(call, "a:backend") }
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			w.onRead = func() {
				if len(process.events) > 0 {
					cancel()
				}
			}
			session := &converge.Session{Model: process.client, Observer: process}
			if err := session.Apply(ctx, job, converge.Operator{Lock: process.host}); errors.Is(err, approval.ErrShortfall) != ignored || (err != nil) != ignored {
				t.Errorf("with ignored=%v, got %v", ignored, err)
			}
		})
	}
}

func TestWaitForARelationThatNothingRemovesEnds(t *testing.T) {
	for name, busyFor := range map[string]time.Duration{"with idle agents": 0, "only once its hooks have": 10 * time.Minute} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := newWorld(t, "")
				w.apply(named(t, relatedPair, ""), 0)
				start := time.Now()
				w.hooks = map[string]hook{"a/0": {start: start, end: start.Add(busyFor)}}
				process, job := w.newProcess(0), named(t, pair, "--prune")
				process.client.ignores = isRelationRemoval
				session := &converge.Session{Model: process.client, Observer: process}
				if err := session.Apply(t.Context(), job, converge.Operator{Lock: process.host}); err != nil {
					t.Fatal(err)
				}
				requireStillToDo(t, session.WaitAfterApply(t.Context(), job), approval.Remove, object.KindRelation)
				if waited := time.Since(start) - busyFor; waited < 2*time.Minute || waited > 3*time.Minute {
					t.Errorf("it ended %s after the last hook", waited)
				}
			})
		})
	}
}

func TestEveryKindOfChangeHasACheck(t *testing.T) {
	// Machines and units are held against the model by their IDs, and the others by the change that uses them.
	indirect := []plan.Kind{plan.KindAddMachines, plan.KindAddUnits, plan.KindUpload, plan.KindAddResources}
	// A charm's action is followed to its end.
	indirect = append(indirect, plan.KindRunAction)
	// These are about nothing while they are empty.
	empty := []plan.Kind{plan.KindAnnotate, plan.KindRevokeSecret, plan.KindRemove}
	empty = append(empty, plan.KindConfigureModel, plan.KindConstrainModel, plan.KindCreatePool, plan.KindUpdatePool)
	for _, action := range plan.Actions() {
		remaining := plan.Receipt{Action: action}.Remaining(&model.Snapshot{})
		if kind := action.Kind(); len(remaining) == 0 && !kind.Bookkeeping() && !slices.Contains(slices.Concat(indirect, empty), kind) {
			t.Errorf("an empty model shows a change of kind %s", kind)
		}
	}
}
