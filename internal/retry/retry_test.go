package retry_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/retry"
)

// retriers holds each function of the package, by the kind of error that it outlasts.
var retriers = map[error]func(context.Context, func() error) error{
	model.ErrTransient:    retry.Transient,
	model.ErrDisconnected: func(ctx context.Context, f func() error) error { return retry.Disconnected(ctx, time.Minute, f) },
}

// flaky fails with one kind of error so many times, and then succeeds.
type flaky struct {
	kind     error
	failures int
	calls    []time.Time
	last     error
}

func (f *flaky) call() error {
	f.calls, f.last = append(f.calls, time.Now()), nil
	if len(f.calls) <= f.failures {
		f.last = fmt.Errorf("call %d: %w", len(f.calls), f.kind)
	}
	return f.last
}

func TestCallIsRepeatedUntilItSucceeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for kind, repeat := range retriers {
			f := flaky{kind: kind, failures: 3}
			if err := repeat(t.Context(), f.call); err != nil || len(f.calls) != 4 {
				t.Errorf("%v: got %v after %d calls, want success after 4", kind, err, len(f.calls))
			}
		}
	})
}

func TestErrorOfAnotherKindIsReturnedAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for kind, repeat := range retriers {
			for _, other := range []error{model.ErrTransient, model.ErrDisconnected, model.ErrStale} {
				if errors.Is(other, kind) {
					continue
				}
				f := flaky{kind: other, failures: 1}
				if err := repeat(t.Context(), f.call); !errors.Is(err, other) || len(f.calls) != 1 {
					t.Errorf("%v, while retrying on %v: got %v after %d calls", other, kind, err, len(f.calls))
				}
			}
		}
	})
}

func TestTransientBacksOffAndGivesUpWithTheLastError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := flaky{kind: model.ErrTransient, failures: 1000}
		err := retry.Transient(t.Context(), f.call)
		if !errors.Is(err, f.last) || len(f.calls) != 8 {
			t.Fatalf("got %v after %d calls, want the error of the eighth", err, len(f.calls))
		}
		first, all := f.calls[1].Sub(f.calls[0]), time.Since(f.calls[0])
		if first > 200*time.Millisecond || all < 4*time.Second || all > 9*time.Second {
			t.Errorf("it waited %s at first and %s in all, want a moment and about six seconds", first, all)
		}
	})
}

func TestDisconnectedKeepsTryingUntilItsTimeIsUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := flaky{kind: model.ErrDisconnected, failures: 1000}
		err := retry.Disconnected(t.Context(), time.Minute, f.call)
		if took := time.Since(f.calls[0]); err == nil || !errors.Is(err, f.last) || took < 57*time.Second || took > time.Minute {
			t.Errorf("got %v after %s, want the last error within one pause of a minute", err, took)
		}
	})
}

func TestEndOfTheContextCutsAPauseShort(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for kind, repeat := range retriers {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			f := flaky{kind: kind, failures: 1000}
			err := repeat(ctx, f.call)
			cancel()
			if took := time.Since(f.calls[0]); !errors.Is(err, kind) || took != time.Second {
				t.Errorf("%v: got %v after %s, want the last error after a second", kind, err, took)
			}
		}
	})
}
