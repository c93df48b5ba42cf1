package converge_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

const settle = 15 * time.Second

// unavailable is a controller that serves nothing for a time.
type unavailable struct {
	*client
	until time.Time
	// upgrading lets logins through.
	upgrading bool
}

func (u unavailable) Status(ctx context.Context) (*model.Snapshot, error) {
	if time.Now().Before(u.until) {
		return nil, model.ErrDisconnected
	}
	return u.client.Status(ctx)
}

// Reconnect gives up after a minute, as the real one does.
func (u unavailable) Reconnect(ctx context.Context) error {
	if u.upgrading {
		return nil
	}
	select {
	case <-ctx.Done():
	case <-time.After(min(time.Minute, time.Until(u.until))):
	}
	if time.Now().Before(u.until) {
		return model.ErrDisconnected
	}
	return nil
}

func TestWaitRidesOutALostControllerUntilItsTimeout(t *testing.T) {
	for _, test := range []struct {
		name            string
		outage, timeout time.Duration
		upgrading       bool
		want            error
	}{
		{"restart, with no timeout", 30 * time.Second, 0, false, nil},
		{"outage, with no timeout", 80 * time.Second, 0, false, model.ErrDisconnected},
		{"outage", 9 * time.Minute, 10 * time.Minute, false, nil},
		{"upgrade", 9 * time.Minute, 10 * time.Minute, true, nil},
		{"outage beyond the timeout", time.Hour, 10 * time.Minute, false, converge.ErrTimeout},
		{"outage beyond a short timeout", time.Hour, 10 * time.Second, false, converge.ErrTimeout},
		{"upgrade beyond the timeout", time.Hour, 10 * time.Minute, true, converge.ErrTimeout},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := newWorld(t, "machines: {0: {units: [a/0]}}").newProcess(0)
				ctx, back := t.Context(), time.Now().Add(test.outage)
				if test.timeout > 0 {
					var cancel context.CancelFunc
					ctx, cancel = context.WithTimeoutCause(ctx, test.timeout, converge.ErrTimeout)
					defer cancel()
				}
				session := &converge.Session{Model: unavailable{p.client, back, test.upgrading}, Observer: p, Goal: ready.Goal{Settle: settle}}
				err := session.Wait(ctx, converge.Job{})
				if !errors.Is(err, test.want) {
					t.Fatalf("got %v, want %v", err, test.want)
				}
				if err == nil && time.Since(back) < settle {
					t.Errorf("ready %s after the controller came back, before its agents could have settled", time.Since(back))
				}
				unmet, explained := errors.AsType[*ready.Unmet](err)
				if errors.Is(err, converge.ErrTimeout) && (!explained || !slices.Equal(unmet.Pending, []ready.Pending{{Reason: ready.Unreachable}})) {
					t.Errorf("the timeout does not name the controller: %#v", err)
				}
			})
		})
	}
}

// A unit takes its new charm a moment before it starts the hooks that follow, and
// its agent's status is as old as ever in between.
func TestSettlingStartsWhenTheLastPendingThingEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, "machines: {0: {units: [a/0]}}")
		unit := w.Unit("a/0")
		unit.Agent, unit.UpgradingFrom = model.Status{Value: status.Idle, Since: time.Now().Add(-time.Hour)}, "ch:a-9"
		taken := time.Now().Add(time.Minute)
		time.AfterFunc(time.Until(taken), func() { w.locked(func() { unit.UpgradingFrom = "" }) })

		p := w.newProcess(0)
		session := &converge.Session{Model: p.client, Observer: p, Goal: ready.Goal{Settle: settle}}
		if err := session.Wait(t.Context(), converge.Job{}); err != nil {
			t.Fatal(err)
		}
		if waited := time.Since(taken); waited < settle-time.Second || waited > settle+time.Second {
			t.Errorf("ready %s after the unit took its charm, want about %s", waited, settle)
		}
	})
}

func TestWaitSeesAChangeThatWasMadeJustBeforeIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, "machines: {0: {units: [a/0]}}")
		time.AfterFunc(2*time.Second, func() {
			w.locked(func() { w.Unit("a/0").Workload = model.Status{Value: status.Error, Message: "hook failed"} })
		})
		p := w.newProcess(0)
		session := &converge.Session{Model: p.client, Observer: p, Goal: ready.Goal{Settle: settle}}
		if err := session.Wait(t.Context(), converge.Job{}); err == nil || err.Error() != "a/0 is in error: hook failed" {
			t.Errorf("got %v, want the hook's error", err)
		}
	})
}

func TestWaitTellsOfEachFiveMinutesWithNoProgress(t *testing.T) {
	blocked := func(message string) model.Status { return model.Status{Value: status.Blocked, Message: message} }
	const minute = time.Minute
	for _, test := range []struct {
		name string
		// at gives the workload of a/0, by the minutes since the wait began. That of b/0 is blocked.
		at     func(minutes int) model.Status
		outage time.Duration
		want   []time.Duration
	}{
		{name: "nothing moves", at: func(int) model.Status { return blocked("sealed") }, want: []time.Duration{5 * minute, 10 * minute}},
		{name: "a unit reports its headway", at: func(minutes int) model.Status { return blocked(fmt.Sprint(minutes, "% synced")) }},
		{name: "a unit goes round in circles", at: func(minutes int) model.Status { return blocked(fmt.Sprint("step ", minutes%2)) },
			want: []time.Duration{5 * minute, 10 * minute}},
		{name: "one of two becomes ready", at: func(minutes int) model.Status {
			if minutes < 4 {
				return blocked("sealed")
			}
			return model.Status{Value: status.Active}
		}, want: []time.Duration{5 * minute}},
		{name: "the controller is lost", at: func(int) model.Status { return blocked("sealed") }, outage: time.Hour, want: []time.Duration{5 * minute, 10 * minute}},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w := newWorld(t, "machines: {0: {units: [a/0, b/0]}}")
				w.Unit("a/0").Workload, w.Unit("b/0").Workload = test.at(0), blocked("sealed")
				for minutes := range 13 {
					time.AfterFunc(time.Duration(minutes)*minute, func() { w.locked(func() { w.Unit("a/0").Workload = test.at(minutes) }) })
				}
				ctx, cancel := context.WithTimeoutCause(t.Context(), 13*minute, converge.ErrTimeout)
				defer cancel()
				p := w.newProcess(0)
				session := &converge.Session{Model: unavailable{client: p.client, until: time.Now().Add(test.outage)}, Observer: p}
				if err := session.Wait(ctx, converge.Job{}); !errors.Is(err, converge.ErrTimeout) {
					t.Fatalf("got %v, want a timeout", err)
				}
				var got []time.Duration
				for _, stall := range p.stalls {
					got = append(got, stall.For)
				}
				if !slices.Equal(got, test.want) {
					t.Errorf("told of stalls of %v, want %v", got, test.want)
				}
			})
		})
	}
}

func TestLongSettlingIsNoStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, "machines: {0: {units: [a/0]}}")
		w.Unit("a/0").Agent.Since = time.Now()
		p, start := w.newProcess(0), time.Now()
		session := &converge.Session{Model: p.client, Observer: p, Goal: ready.Goal{Settle: 11 * time.Minute}}
		if err := session.Wait(t.Context(), converge.Job{}); err != nil || len(p.stalls) > 0 || time.Since(start) < 11*time.Minute {
			t.Errorf("got %v and the stalls %v, after %s", err, p.stalls, time.Since(start))
		}
	})
}

func TestAgentThatNeverSettlesIsAStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t, "machines: {0: {units: [a/0]}}")
		for i := range 100 {
			agent := []status.Status{status.Executing, status.Idle}[i%2]
			time.AfterFunc(time.Duration(i)*5*time.Second, func() {
				w.locked(func() { w.Unit("a/0").Agent = model.Status{Value: agent, Since: time.Now()} })
			})
		}
		p := w.newProcess(0)
		session := &converge.Session{Model: p.client, Observer: p, Goal: ready.Goal{Settle: settle}}
		if err := session.Wait(t.Context(), converge.Job{}); err != nil || len(p.stalls) != 1 || p.stalls[0].Pending[0].Reason != ready.Agent {
			t.Errorf("got %v and the stalls %v, want one that names the agent", err, p.stalls)
		}
	})
}
