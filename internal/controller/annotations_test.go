package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"runtime"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/version"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// annotated is a controller of Juju 4.0 that has only a model's annotations.
type annotated struct {
	fakeConn
	replaces bool
	// afterFirstWrite is what another client does then.
	afterFirstWrite func(stored map[string]string)

	mu     sync.Mutex
	stored map[string]string
}

func (a *annotated) Call(_ context.Context, _ string, _ int, method string, args, reply any) error {
	// Other callers get a turn between a read and its write.
	defer runtime.Gosched()
	a.mu.Lock()
	defer a.mu.Unlock()
	if method == "Get" {
		return convert(map[string][]map[string]any{"results": {{"annotations": a.stored}}}, reply)
	}
	var set struct {
		Annotations [1]struct{ Annotations map[string]string }
	}
	if err := convert(args, &set); err != nil {
		return err
	}
	if a.replaces {
		clear(a.stored)
	}
	maps.Copy(a.stored, set.Annotations[0].Annotations)
	maps.DeleteFunc(a.stored, func(_, value string) bool { return value == "" })
	if a.calls.Add(1) == 1 && a.afterFirstWrite != nil {
		a.afterFirstWrite(a.stored)
	}
	return nil
}

func convert(from, to any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, to)
}

func (a *annotated) writer() Writer {
	c := &connection{}
	server := api.Server{Version: version.MustParse("4.0.12"), Facades: map[string][]int{"Annotations": {2}}}
	c.model.Store(&link{conn: a, server: server, slots: make(chan struct{}, 1)})
	return Writer{c}
}

func TestClaimLease(t *testing.T) {
	t.Parallel()
	own, old, rival := record.Lease{ID: "own"}, record.Lease{ID: "old"}, record.Lease{ID: "rival"}
	rivalWritesOver := func(stored map[string]string) {
		delete(stored, own.Key()+"-trial")
		stored[rival.Key()] = rival.Value()
	}
	for name, test := range map[string]struct {
		replaces bool
		// before is a lease that the model has, and meanwhile what follows the run's first write.
		before    record.Lease
		meanwhile func(map[string]string)
		want      record.Claim
		left      record.Lease
	}{
		"merged":                      {before: old, want: record.ClaimMerged, left: own},
		"replaced":                    {replaces: true, before: old, want: record.ClaimReplaced, left: own},
		"after a rival's":             {replaces: true, before: rival, want: record.ClaimWithheld, left: rival},
		"with its trial written over": {replaces: true, before: old, meanwhile: rivalWritesOver, want: record.ClaimWithheld, left: rival},
	} {
		controller := &annotated{replaces: test.replaces, afterFirstWrite: test.meanwhile, stored: overlaid(test.before.Annotation(), map[string]string{"gui": "x"})}
		w := controller.writer()
		claim, err := w.ClaimLease(t.Context(), own, []record.Lease{old})
		if claim != test.want || err != nil || w.merges() != (claim == record.ClaimMerged) {
			t.Errorf("%s: got claim %d and %v, want %d", name, claim, err, test.want)
		}
		if diff := cmp.Diff([]string{"gui", test.left.Key()}, natural.Keys(controller.stored)); diff != "" {
			t.Errorf("%s: the keys that are left (-want +got):\n%s", name, diff)
		}
	}
}

func TestTrialKeepsWhatAnotherToolWritesBetweenItsWrites(t *testing.T) {
	t.Parallel()
	controller := &annotated{stored: map[string]string{"gui": "old"}, afterFirstWrite: func(stored map[string]string) { stored["gui"] = "new" }}
	if _, err := controller.writer().ClaimLease(t.Context(), record.Lease{ID: "own"}, nil); err != nil || controller.stored["gui"] != "new" {
		t.Errorf("got %v, and the annotations %v", err, controller.stored)
	}
}

func TestWritesAtOnceLoseNothingWhereEachReplacesAll(t *testing.T) {
	t.Parallel()
	const writes = 50
	controller := &annotated{replaces: true, stored: map[string]string{}}
	w := controller.writer()
	var writing sync.WaitGroup
	for i := range writes {
		writing.Go(func() {
			if err := w.Annotate(t.Context(), apply.Entity{}, map[string]string{fmt.Sprint(i): "x"}); err != nil {
				t.Error(err)
			}
		})
	}
	writing.Wait()
	if len(controller.stored) != writes {
		t.Errorf("%d of %d keys are left", len(controller.stored), writes)
	}
}
