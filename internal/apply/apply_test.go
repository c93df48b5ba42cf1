package apply_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

var errRefused = errors.New("refused")

// run is a plan under construction, and the target that it will be applied to.
type run struct {
	target
	t       *testing.T
	plan    *plan.Plan
	options apply.Options
}

// bubble runs a test on a fake clock.
func bubble(t *testing.T, name string, test func(r *run)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			// A plan that makes machines has opened an intent by then.
			snapshot := &model.Snapshot{Record: model.Record{Intents: []model.Intent{{Applications: []string{"a"}}}}}
			test(&run{t: t, plan: &plan.Plan{Model: snapshot, Layout: &placement.Layout{}}, options: apply.Options{Parallel: 100}})
		})
	})
}

func (r *run) add(action plan.Action, after ...*plan.Change) *plan.Change {
	r.plan.Changes = append(r.plan.Changes, &plan.Change{ID: len(r.plan.Changes) + 1, Action: action, After: after})
	return r.plan.Changes[len(r.plan.Changes)-1]
}

// apply wants the changes to end in the given states, and each to be reported
// as ended exactly once.
func (r *run) apply(ctx context.Context, states string) apply.Result {
	r.t.Helper()
	reported := make([]string, len(r.plan.Changes))
	r.options.Report = func(e apply.Event) {
		if e.State != apply.Started {
			reported[e.Change.ID-1] += string(e.State)
		}
	}
	result := apply.Run(ctx, r.plan, &r.target, r.options)
	var ended []string
	for _, e := range result.Ended {
		ended = append(ended, string(e.State))
	}
	if want := strings.Fields(states); !slices.Equal(ended, want) || !slices.Equal(reported, want) {
		r.t.Errorf("changes ended %q and were reported %q, want %q", ended, reported, want)
	}
	return result
}

func (r *run) wantCalls(want ...string) {
	r.t.Helper()
	if !slices.Equal(r.log, want) {
		r.t.Errorf("got calls %q, want %q", r.log, want)
	}
}

func app(name string) plan.App { return plan.App{Application: name} }

func configure(name string) plan.Action { return plan.Configure{App: app(name)} }

func unitOn(site *placement.Site) plan.AddUnits {
	site.Units = append(site.Units, &placement.Unit{Site: site})
	return plan.AddUnits{App: app(site.Application), Units: site.Units[len(site.Units)-1:]}
}

func TestConflictRules(t *testing.T) {
	placed := func(name string) plan.Action { return unitOn(&placement.Site{Application: name}) }
	unplaced := func(name string) plan.Action { return unitOn(&placement.Site{Application: name, Chosen: true}) }
	deploy := func(name string) plan.Action { return plan.Deploy{App: app(name)} }
	relate := func(a, b string) plan.Action {
		return plan.Relate{Relation: model.Relation{Ends: [2]model.Endpoint{{Application: a}, {Application: b}}}}
	}
	machines := plan.AddMachines{Sites: []*placement.Site{{Application: "a"}}}
	for name, test := range map[string]struct {
		actions []plan.Action
		atOnce  int
	}{
		"units of two applications":     {[]plan.Action{placed("a"), placed("b")}, 2},
		"units of one application":      {[]plan.Action{placed("a"), placed("a")}, 1},
		"unplaced units":                {[]plan.Action{unplaced("a"), unplaced("b")}, 1},
		"machines and a deploy":         {[]plan.Action{machines, deploy("b")}, 1},
		"machines and placed units":     {[]plan.Action{machines, placed("b")}, 2},
		"units and their relation":      {[]plan.Action{placed("a"), relate("b", "a")}, 1},
		"relations and options":         {[]plan.Action{relate("a", "b"), relate("a", "c"), configure("a")}, 3},
		"a refresh and options":         {[]plan.Action{plan.Refresh{App: app("a")}, configure("a")}, 1},
		"a removal and a deploy":        {[]plan.Action{plan.Remove{}, deploy("a")}, 1},
		"a blocked change holds no one": {[]plan.Action{placed("a"), placed("a"), placed("b")}, 2},
		"deploys":                       {[]plan.Action{deploy("a"), deploy("b"), deploy("c"), deploy("d"), deploy("e")}, 4},
	} {
		bubble(t, name, func(r *run) {
			for _, action := range test.actions {
				r.add(action)
			}
			if r.apply(r.t.Context(), strings.Repeat("done ", len(test.actions))); r.peak != test.atOnce {
				r.t.Errorf("%d calls ran at once, want %d", r.peak, test.atOnce)
			}
		})
	}
}

func TestMachinesGoAheadOfDeploys(t *testing.T) {
	bubble(t, "hosts and then containers", func(r *run) {
		for i := range 6 {
			r.add(plan.Deploy{App: app(fmt.Sprint(i))})
		}
		host := &placement.Site{Application: "a"}
		hosts := r.add(plan.AddMachines{Sites: []*placement.Site{host}})
		r.add(plan.AddMachines{Sites: []*placement.Site{{Application: "a", Host: host, Container: "lxd"}}}, hosts)
		var started []int
		r.options.Report = func(e apply.Event) {
			if e.State == apply.Started {
				started = append(started, e.Change.ID)
			}
		}
		apply.Run(r.t.Context(), r.plan, &r.target, r.options)
		if want := []int{7, 8, 1, 2, 3, 4, 5, 6}; !slices.Equal(started, want) {
			r.t.Errorf("changes started in the order %v, want %v", started, want)
		}
	})
}

func TestParallelIsReachedAndNotPassed(t *testing.T) {
	for parallel, want := range map[int]int{0: 1, 1: 1, 3: 3, 20: 10} {
		bubble(t, fmt.Sprint(parallel), func(r *run) {
			for i := range 10 {
				r.add(configure(fmt.Sprint(i)))
			}
			r.options.Parallel = parallel
			if r.apply(r.t.Context(), strings.Repeat("done ", 10)); r.peak != want {
				r.t.Errorf("%d calls ran at once, want %d", r.peak, want)
			}
		})
	}
}

func TestFailures(t *testing.T) {
	for name, test := range map[string]struct {
		errs   []error
		states string
	}{
		"a refusal skips only its dependants": {[]error{errRefused}, "failed skipped skipped done done"},
		"a passing failure is retried":        {[]error{model.ErrTransient, model.ErrTransient}, "done done done done done"},
		"retries have a bound":                {slices.Repeat([]error{model.ErrTransient}, 50), "failed skipped skipped done done"},
		"a lost connection stops the run":     {[]error{model.ErrDisconnected}, "cancelled cancelled cancelled cancelled cancelled"},
		"a denial stops the run":              {[]error{model.ErrDenied}, "failed skipped skipped cancelled cancelled"},
	} {
		bubble(t, name, func(r *run) {
			r.errs, r.options.Parallel = map[string][]error{"configure a": test.errs}, 1
			first := r.add(configure("a"))
			r.add(configure("c"), first, r.add(configure("b"), first))
			r.add(configure("e"), r.add(configure("d")))
			result := r.apply(r.t.Context(), test.states)
			if failed := result.Cause(test.errs[0]) != nil; failed == result.Complete() {
				r.t.Errorf("complete is %t, with cause %v", result.Complete(), result.Cause(test.errs[0]))
			}
		})
	}
}

func TestInterruption(t *testing.T) {
	bubble(t, "stop lets the running change finish", func(r *run) {
		stop := make(chan struct{})
		time.AfterFunc(time.Second/2, func() { close(stop) })
		r.options.Stop = stop
		r.add(configure("b"), r.add(configure("a")))
		r.apply(r.t.Context(), "done cancelled")
		r.wantCalls("configure a")
	})
	bubble(t, "cancelling abandons it", func(r *run) {
		ctx, cancel := context.WithTimeout(r.t.Context(), time.Second/2)
		defer cancel()
		r.add(configure("b"), r.add(configure("a")))
		if ended := r.apply(ctx, "cancelled cancelled").Ended; ended[0].Err == nil || ended[1].Err != nil {
			r.t.Errorf("only the change that started should have an error: %v", ended)
		}
	})
}

func TestMachines(t *testing.T) {
	for name, test := range map[string]struct {
		errs   map[string][]error
		states string
		calls  []string
	}{
		"the intent comes first, and the record before any unit": {
			nil, "done done done", []string{"record", "add-machines 2", "record", "add-units a 0", "add-units b 1"},
		},
		"one refused machine spares the other's units": {
			map[string][]error{"machine for a": {errRefused}}, "failed skipped done", []string{"record", "add-machines 2", "record", "add-units b 0"},
		},
		"only the machine that lost a conflict is asked for again": {
			map[string][]error{"machine for a": {model.ErrTransient}}, "done done done",
			[]string{"record", "add-machines 2", "add-machines 1", "record", "add-units a 1", "add-units b 0"},
		},
		"a lost reply leaves the intent alone": {
			map[string][]error{"add-machines 2": {model.ErrDisconnected}}, "cancelled cancelled cancelled", []string{"record", "add-machines 2"},
		},
		"no machine is made without an intent": {
			map[string][]error{"record": {errRefused}}, "failed skipped skipped", []string{"record"},
		},
		"no unit lands on an unrecorded machine": {
			map[string][]error{"record": {nil, errRefused}}, "failed skipped skipped", []string{"record", "add-machines 2", "record"},
		},
		"adding units is never repeated": {
			map[string][]error{"add-units a 0": {model.ErrTransient}}, "done failed done",
			[]string{"record", "add-machines 2", "record", "add-units a 0", "add-units b 1"},
		},
	} {
		bubble(t, name, func(r *run) {
			r.errs, r.options.Parallel = test.errs, 1
			a, b := &placement.Site{Application: "a"}, &placement.Site{Application: "b"}
			made := r.add(plan.AddMachines{Sites: []*placement.Site{a, b}})
			r.add(unitOn(a), made)
			r.add(unitOn(b), made)
			r.apply(r.t.Context(), test.states)
			r.wantCalls(test.calls...)
		})
	}
}

func TestResultsPassToLaterChanges(t *testing.T) {
	bubble(t, "a local charm and its resources", func(r *run) {
		// A Deploy that fails deletes its pending resources, so it is not repeated.
		r.errs = map[string][]error{"deploy a local:a.charm pending": {model.ErrTransient}}
		local := charms.Charm{Files: &charms.Files{Path: "a.charm", Digest: "sha256:0"}}
		upload := r.add(plan.Upload{Files: local.Files})
		r.add(plan.Deploy{App: app("a"), Charm: local}, r.add(plan.AddResources{App: app("a"), Charm: local}, upload))
		r.apply(r.t.Context(), "done done failed")
		r.wantCalls("upload a.charm", "record", "add-resources a", "deploy a local:a.charm pending")
	})
	bubble(t, "the machine that Juju chose", func(r *run) {
		site := &placement.Site{Application: "a", Chosen: true}
		r.plan.Layout.Sites = []*placement.Site{site}
		first := r.add(unitOn(site))
		r.add(unitOn(site), first)
		r.apply(r.t.Context(), "done done")
		r.wantCalls("add-units a", "machines-of", "add-units a chosen")
	})
}
