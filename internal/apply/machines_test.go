package apply_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

func TestMachinesAreAddedAfterTheirIntentIsRecorded(t *testing.T) {
	for name, test := range map[string]struct {
		errs   map[string][]error
		states string
		// calls follow the one that writes the intent. A run that fails with every
		// call answered ends by saying so in the record.
		calls []string
	}{
		"the requests come first, and the record before any unit": {
			nil, "done done done", []string{"record", "add-machines 2", "record", "add-units a 0", "add-units b 1"},
		},
		"one refused machine spares the other's units": {
			map[string][]error{"machine for a": {errRefused}}, "failed skipped done", []string{"record", "add-machines 2", "record", "add-units b 0", "record"},
		},
		"only the machine that lost a conflict is asked for again": {
			map[string][]error{"machine for a": {model.ErrTransient}}, "done done done",
			[]string{"record", "add-machines 2", "add-machines 1", "record", "add-units a 1", "add-units b 0"},
		},
		"a lost reply leaves the intent alone": {
			map[string][]error{"add-machines 2": {model.ErrDisconnected}}, "cancelled cancelled cancelled", []string{"record", "add-machines 2"},
		},
		"no machine is made without its request on record": {
			map[string][]error{"record": {nil, errRefused}}, "failed skipped skipped", []string{"record", "record"},
		},
		"no unit lands on an unrecorded machine": {
			map[string][]error{"record": {nil, nil, errRefused}}, "failed skipped skipped", []string{"record", "add-machines 2", "record", "record"},
		},
		"adding units is never repeated": {
			map[string][]error{"add-units a 0": {model.ErrTransient}}, "done failed done",
			[]string{"record", "add-machines 2", "record", "add-units a 0", "add-units b 1", "record"},
		},
	} {
		bubble(t, name, func(r *run) {
			r.errs, r.options.Parallel = test.errs, 1
			a, b := r.destination(layout.Destination{Application: "a"}), r.destination(layout.Destination{Application: "b"})
			made := r.add(plan.AddMachines{Destinations: []layout.DestinationID{a, b}}, r.intend(map[string]int{"a": 1, "b": 1}))
			r.add(r.units(1, layout.Unit{Application: "a", Destination: a}), made)
			r.add(r.units(1, layout.Unit{Application: "b", Destination: b}), made)
			r.apply(r.t.Context(), "done "+test.states)
			r.wantCalls(append([]string{"record"}, test.calls...)...)
		})
	}
}

func TestBulkCallsAreBounded(t *testing.T) {
	sixty := func(r *run) plan.AddMachines {
		var action plan.AddMachines
		for range 60 {
			action.Destinations = append(action.Destinations, r.destination(layout.Destination{Application: "a"}))
		}
		return action
	}
	bubble(t, "each batch of machines goes on record before and after", func(r *run) {
		r.add(sixty(r), r.intend(nil))
		result := r.apply(r.t.Context(), "done done")
		r.wantCalls("record", "record", "add-machines 25", "record", "record", "add-machines 25", "record", "record", "add-machines 10", "record")
		if created := r.recordOf(result).Created["a"]; len(created) != 60 {
			r.t.Errorf("the record has %d machines", len(created))
		}
	})
	bubble(t, "a stop falls between two batches", func(r *run) {
		stop := make(chan struct{})
		time.AfterFunc(2500*time.Millisecond, func() { close(stop) })
		r.options.Stop = stop
		r.add(sixty(r), r.intend(nil))
		result := r.apply(r.t.Context(), "done cancelled")
		r.wantCalls("record", "record", "add-machines 25", "record", "record")
		if result.Unanswered != nil || !r.recordOf(result).Intents[0].Answered {
			r.t.Errorf("every call was answered, but the run has %+v and the record %+v", result.Unanswered, r.recordOf(result).Intents)
		}
	})
	bubble(t, "a stop falls between two batches of a removal", func(r *run) {
		stop := make(chan struct{})
		time.AfterFunc(1500*time.Millisecond, func() { close(stop) })
		r.options.Stop = stop
		removal := plan.Remove{What: object.KindUnit}
		for i := range 60 {
			removal.Objects = append(removal.Objects, object.Unit(fmt.Sprint("a/", i)))
		}
		r.add(removal)
		r.apply(r.t.Context(), "cancelled")
		r.wantCalls("remove 25", "remove 25")
	})
	bubble(t, "a lost reply leaves only the batches so far in doubt", func(r *run) {
		r.errs = map[string][]error{"add-units a": {nil, model.ErrDisconnected}}
		// The application has five units already.
		r.add(r.units(60, layout.Unit{Application: "a", Unplaced: true}), r.intend(map[string]int{"a": 65}))
		result := r.apply(r.t.Context(), "done cancelled")
		r.wantCalls("record", "add-units a", "add-units a")
		if result.Unanswered == nil || result.Unanswered.Units["a"] != 55 || r.recordOf(result).Intents[0].Answered {
			r.t.Errorf("the run has %+v and the record %+v; want a to be expected to have 55 units", result.Unanswered, r.recordOf(result).Intents)
		}
	})
}

// recordOf returns the record that a run has left, in a model that had none.
func (r *run) recordOf(result apply.Result) record.Record {
	r.t.Helper()
	written, err := record.Parse(result.Recorded)
	if err != nil {
		r.t.Fatal(err)
	}
	return written
}
