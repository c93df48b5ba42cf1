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
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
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
			test(&run{t: t, plan: &plan.Plan{}, options: apply.Options{Parallel: 100}})
		})
	})
}

func (r *run) add(action plan.Action, after ...plan.ChangeID) plan.ChangeID {
	id := plan.ChangeID(len(r.plan.Changes) + 1)
	r.plan.Changes = append(r.plan.Changes, plan.Change{ID: id, Action: action, After: after})
	return id
}

// intend writes the intent with which any plan that adds units begins.
func (r *run) intend(units map[string]int) plan.ChangeID {
	return r.add(plan.Record{Intent: &record.Intent{Applications: []string{"a", "b"}, Units: units}})
}

func (r *run) destination(d layout.Destination) layout.DestinationID {
	d.ID = layout.DestinationID(len(r.plan.Layout.Destinations) + 1)
	r.plan.Layout.Destinations = append(r.plan.Layout.Destinations, d)
	return d.ID
}

// units returns an action that adds the same unit so many times.
func (r *run) units(count int, u layout.Unit) plan.AddUnits {
	action := plan.AddUnits{Application: u.Application, Units: slices.Repeat([]layout.Unit{u}, count)}
	r.plan.Layout.Units = append(r.plan.Layout.Units, action.Units...)
	return action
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

func configure(name string) plan.Action { return plan.Configure{Application: name} }

func TestChangesThatConflictNeverOverlap(t *testing.T) {
	placed := func(name string) plan.Action { return plan.AddUnits{Application: name, Units: []layout.Unit{{}}} }
	deploy := func(name string) plan.Action { return plan.Deploy{Application: name} }
	for name, test := range map[string]struct {
		actions []plan.Action
		atOnce  int
	}{
		"units of two applications":     {[]plan.Action{placed("a"), placed("b")}, 2},
		"units of one application":      {[]plan.Action{placed("a"), placed("a")}, 1},
		"a blocked change holds no one": {[]plan.Action{placed("a"), configure("a"), placed("b")}, 2},
		"shares add up":                 {[]plan.Action{deploy("a"), deploy("b"), deploy("c"), deploy("d"), deploy("e")}, 4},
	} {
		bubble(t, name, func(r *run) {
			for _, action := range test.actions {
				r.add(action)
			}
			r.apply(r.t.Context(), strings.Repeat("done ", len(test.actions)))
			if r.peak != test.atOnce {
				r.t.Errorf("%d calls ran at once, want %d", r.peak, test.atOnce)
			}
		})
	}
}

func TestMachinesGoAheadOfDeploys(t *testing.T) {
	bubble(t, "hosts and then containers", func(r *run) {
		for i := range 6 {
			r.add(plan.Deploy{Application: fmt.Sprint(i)})
		}
		host := r.destination(layout.Destination{Application: "a"})
		container := r.destination(layout.Destination{Application: "a", Host: host, Container: "lxd"})
		r.add(plan.AddMachines{Destinations: []layout.DestinationID{container}}, r.add(plan.AddMachines{Destinations: []layout.DestinationID{host}}))
		var started []plan.ChangeID
		r.options.Report = func(e apply.Event) {
			if e.State == apply.Started {
				started = append(started, e.Change.ID)
			}
		}
		apply.Run(r.t.Context(), r.plan, &r.target, r.options)
		if want := []plan.ChangeID{7, 8, 1, 2, 3, 4, 5, 6}; !slices.Equal(started, want) {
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
			r.apply(r.t.Context(), strings.Repeat("done ", 10))
			if r.peak != want {
				r.t.Errorf("%d calls ran at once, want %d", r.peak, want)
			}
		})
	}
}

func TestFailureIsRetriedOrSkipsOnlyItsDependants(t *testing.T) {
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

func TestInterruptedRunStartsNoMoreChanges(t *testing.T) {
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
		ended := r.apply(ctx, "cancelled cancelled").Ended
		if ended[0].Err == nil || ended[1].Err != nil {
			r.t.Errorf("only the change that started should have an error: %v", ended)
		}
	})
}

func TestResultsPassToLaterChanges(t *testing.T) {
	bubble(t, "a local charm and its resources", func(r *run) {
		// A Deploy that fails deletes its pending resources, so it is not repeated.
		r.errs = map[string][]error{"deploy a local:a.charm pending": {model.ErrTransient}}
		local := plan.Charm{Digest: "sha256:0"}
		upload := r.add(plan.Upload{Path: "a.charm", Digest: local.Digest})
		r.add(plan.Deploy{Application: "a", Charm: local}, r.add(plan.AddResources{Application: "a", Charm: local}, upload))
		r.apply(r.t.Context(), "done done failed")
		r.wantCalls("upload a.charm", "record", "add-resources a", "deploy a local:a.charm pending")
	})
	bubble(t, "the machine that Juju chose", func(r *run) {
		picked := r.destination(layout.Destination{Application: "a", JujuPicks: true})
		first := r.add(r.units(1, layout.Unit{Application: "a", Destination: picked, Unplaced: true}))
		r.add(r.units(1, layout.Unit{Application: "a", Destination: picked}), first)
		r.apply(r.t.Context(), "done done")
		r.wantCalls("add-units a", "machines-of", "add-units a chosen")
	})
}

func TestUploadThatBecomesTheRunningCharmIsNotRecorded(t *testing.T) {
	bubble(t, "refresh", func(r *run) {
		local := plan.Charm{Digest: "sha256:0"}
		upload := r.add(plan.Upload{Path: "a.charm", Digest: local.Digest})
		r.add(plan.Refresh{Application: "a", Old: model.CharmRef{URL: "local:a.charm"}, Charm: local}, upload)
		r.apply(r.t.Context(), "failed skipped")
		r.wantCalls("upload a.charm")
	})
}

func TestErrorThatQuotesASecretIsMasked(t *testing.T) {
	bubble(t, "and keeps its kind", func(r *run) {
		r.errs = map[string][]error{"configure a": {fmt.Errorf(`bad value "hunter2": %w`, model.ErrDenied)}}
		r.add(plan.Configure{Application: "a", Options: []plan.Setting{{Name: "key", New: sensitive.Secret("hunter2")}}})
		err := r.apply(r.t.Context(), "failed").Cause(model.ErrDenied)
		if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "bad value") {
			r.t.Errorf("got error %v", err)
		}
	})
}
