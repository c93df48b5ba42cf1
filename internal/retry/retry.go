// Package retry repeats calls that failed without changing anything.
package retry

import (
	"context"
	"errors"
	"time"

	"github.com/juju/clock"
	"github.com/juju/retry"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Transient calls f until it returns anything but model.ErrTransient. It gives
// up after about six seconds, and returns the last error.
func Transient(ctx context.Context, f func() error) error {
	var last error
	// The library's own error only wraps the last one.
	_ = retry.Call(retry.CallArgs{
		Func:         func() error { last = f(); return last },
		IsFatalError: func(err error) bool { return !errors.Is(err, model.ErrTransient) },
		Attempts:     8,
		Delay:        50 * time.Millisecond,
		BackoffFunc:  retry.ExpBackoff(50*time.Millisecond, 2*time.Second, 2, true),
		Clock:        clock.WallClock,
		Stop:         ctx.Done(),
	})
	return last
}
