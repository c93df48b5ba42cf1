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
	return while(ctx, model.ErrTransient, retry.CallArgs{Attempts: 8}, f)
}

// Disconnected calls f, which connects, until it returns anything but
// model.ErrDisconnected or the time is up. It returns the last error.
func Disconnected(ctx context.Context, within time.Duration, f func() error) error {
	return while(ctx, model.ErrDisconnected, retry.CallArgs{MaxDuration: within}, f)
}

func while(ctx context.Context, kind error, bound retry.CallArgs, f func() error) error {
	const firstDelay = 50 * time.Millisecond
	var last error
	// The library's own error only wraps the last one.
	_ = retry.Call(retry.CallArgs{
		Func:         func() error { last = f(); return last },
		IsFatalError: func(err error) bool { return !errors.Is(err, kind) },
		Attempts:     bound.Attempts,
		MaxDuration:  bound.MaxDuration,
		Delay:        firstDelay,
		BackoffFunc:  retry.ExpBackoff(firstDelay, 2*time.Second, 2, true),
		Clock:        clock.WallClock,
		Stop:         ctx.Done(),
	})
	return last
}
