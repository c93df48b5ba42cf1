package converge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/retry"
)

// Runs on different hosts exclude each other by a lease in the model's
// annotations. Juju has no compare-and-set, and none is needed: each run writes a
// key of its own, then reads all the keys, and steps back if another is live. Of two
// that do so, the later reader sees the other's key.
const (
	// leaseTerm is how long others honour a lease, and leaseUsable how long its
	// holder relies on it. The difference lets a last write arrive.
	leaseTerm   = 50 * time.Second
	leaseUsable = 30 * time.Second
	renewEvery  = 10 * time.Second
	// releaseWithin bounds the effort to erase a lease, which would lapse anyway.
	releaseWithin = 3 * time.Second
)

// errLeaseLapsed is stale, since another run may have changed the model meanwhile.
var errLeaseLapsed = fmt.Errorf("could not renew the lease on the model: %w", model.ErrStale)

// lease is one run's part in that protocol.
type lease struct {
	model Model
	// own is the latest lease that the run has written. Its ID is empty if the model has none.
	own record.Lease
	// written counts its claims, and overwritten those that left no trace.
	written, overwritten int
	// ended lists the runs that are known to have ended.
	ended []string
	// firstSeen holds when each value of a lease was first read, by its ID and expiry.
	firstSeen map[[2]string]time.Time
	clock     controllerClock
	// stop ends the renewals, and is nil while there are none.
	stop func()

	// mu guards renewed, which is when the last renewal that succeeded was sent.
	mu      sync.Mutex
	renewed time.Time
}

// controllerClock tells the controller's time from one reading of it.
type controllerClock struct {
	// reading was taken at some moment between asked and answered.
	reading, asked, answered time.Time
}

// earliest returns a time that the controller's clock has surely reached.
func (c controllerClock) earliest() time.Time {
	return c.reading.Add(time.Since(c.answered))
}

// expiry returns a time that is surely a whole term ahead of the controller's clock.
func (c controllerClock) expiry() time.Time {
	return c.reading.Add(time.Since(c.asked) + leaseTerm).UTC().Truncate(time.Second)
}

// held reports whether the run may write.
func (l *lease) held() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	// The monotonic clock stands still while a laptop sleeps, and the wall clock can be set back.
	return time.Since(l.renewed) < leaseUsable && time.Since(l.renewed.Round(0)) < leaseUsable
}

func (l *lease) setRenewed(at time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.renewed = at
}

// hasExpired goes by the controller's clock, and says no while in doubt.
func (l *lease) hasExpired(other record.Lease) bool {
	return !other.Expires.After(l.clock.earliest())
}

// live returns the other runs' leases that have not lapsed.
func (l *lease) live(all []record.Lease) []record.Lease {
	return filter.Keep(all, func(other record.Lease) bool {
		if other.Run == l.own.Run || slices.Contains(l.ended, other.Run) || l.hasExpired(other) {
			return false
		}
		// Whatever its expiry says, a lease that nobody renews has lapsed after its term.
		value := [2]string{other.ID, other.Expires.String()}
		if l.firstSeen[value].IsZero() {
			l.firstSeen[value] = time.Now()
		}
		return time.Since(l.firstSeen[value]) < leaseTerm
	})
}

func writeLease(ctx context.Context, write func() error) error {
	err := retry.Transient(ctx, write)
	if err != nil && !errors.Is(err, model.ErrDenied) {
		return fmt.Errorf("cannot write the lease: %w", err)
	}
	return err
}

// startRenewing renews the lease for as long as it is held, or until stopRenewing is called.
func (l *lease) startRenewing(calls context.Context) {
	l.stopRenewing()
	own, clock := l.own, l.clock
	stopped := make(chan struct{})
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for l.held() {
			select {
			case <-stopped:
				return
			case <-time.After(l.untilRenewal()):
			}
			sent := time.Now()
			own.Expires = clock.expiry()
			err := l.model.SetLeases(calls, own.Annotation())
			// A renewal that lands after the lease has lapsed does not bring it back.
			if err == nil && l.held() {
				l.setRenewed(sent)
			}
		}
	})
	l.stop = func() {
		close(stopped)
		renewing.Wait()
	}
}

// stopRenewing waits for a renewal in flight, so that the caller may reconnect.
func (l *lease) stopRenewing() {
	if l.stop != nil {
		l.stop()
		l.stop = nil
	}
}

// untilRenewal is short after a renewal has failed.
func (l *lease) untilRenewal() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return max(time.Second, renewEvery-time.Since(l.renewed))
}

// release erases the run's lease, if it has written one.
func (l *lease) release(ctx context.Context) error {
	l.stopRenewing()
	l.setRenewed(time.Time{})
	if l.own.ID == "" {
		return nil
	}
	if err := writeLease(ctx, func() error { return l.model.SetLeases(ctx, map[string]string{l.own.Key(): ""}) }); err != nil {
		return err
	}
	l.own.ID = ""
	return nil
}

// awaitLease returns once no other run holds the lease.
func (r *run) awaitLease(ctx context.Context) error {
	return r.session.poll(ctx, func() (ready.Progress, error) {
		stored, err := r.session.Model.Record(ctx)
		var progress ready.Progress
		for _, other := range r.lease.live(stored.Leases) {
			holder := ready.Holder{User: other.User, Host: other.Host, PID: other.PID}
			progress.Pending = append(progress.Pending, ready.Pending{Reason: ready.Lease, Holder: holder})
		}
		return progress, err
	})
}
