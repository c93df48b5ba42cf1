package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/juju/charmhub"
)

const (
	// maxWait is how long one request waits in all for a Charmhub that is busy.
	maxWait    = time.Minute
	firstDelay = 250 * time.Millisecond
	// maxHangUps is low, because a proxy that bars the way hangs up too.
	maxHangUps = 3
)

// patience repeats the requests that Charmhub is too busy for. Once one has got no
// answer the rest fail at once, so that a large bundle takes no longer to fail than a small one.
type patience struct{ lost atomic.Pointer[charms.Outage] }

// try returns a *charms.Outage if Charmhub does not answer.
func (p *patience) try(ctx context.Context, request func() error) error {
	deadline := time.Now().Add(maxWait)
	for attempt, delay := 1, firstDelay; p.lost.Load() == nil; attempt, delay = attempt+1, 2*delay {
		err := request()
		status, answered := errors.AsType[*charmhub.StatusError](err)
		_, silent := errors.AsType[*charmhub.NoAnswer](err)
		wait := delay + rand.N(delay/2)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case answered && status.IsBusy():
			wait = max(wait, status.RetryAfter)
		case !silent:
			return err
		case attempt >= maxHangUps || !isHangUp(err):
			return p.lose(err)
		}
		if time.Until(deadline) < wait {
			if answered && status.RetryAfter > 0 {
				err = fmt.Errorf("%w, with a request to wait %s", err, status.RetryAfter.Round(time.Second))
			}
			return p.lose(err)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return p.lost.Load()
}

func (p *patience) lose(cause error) error {
	p.lost.CompareAndSwap(nil, &charms.Outage{Cause: cause.Error(), Direct: true})
	return p.lost.Load()
}

// isHangUp reports whether the server closed the connection, as Charmhub does now and then.
func isHangUp(err error) bool {
	return errors.Is(err, io.EOF) || errors.Is(err, syscall.ECONNRESET)
}
