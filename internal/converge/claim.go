package converge

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// stepBackAtMost spreads out the next attempts of runs that met.
const stepBackAtMost = time.Second

// Where a write replaces all annotations, a run reads them, and writes them back with
// its lease if there is no other. Of two that do so at once the later writer wins, and
// both pause before they read again, so that the earlier one sees that.
const (
	// claimWithin is the pause, and so how long a claim may take and still be seen by its rivals.
	claimWithin = 2 * time.Second
	// overwritesAtMost bounds the claims that are made again for having left no trace.
	// A run that has ended since may have written over one.
	overwritesAtMost = 3
)

// takeLease returns with the lease held, or after stepping back for another run. It
// also erases the leases that the caller has found to have lapsed.
func (r *run) takeLease(ctx context.Context, lapsed []record.Lease) error {
	l, sent := r.lease, time.Now()
	claim, err := l.claim(r.calls, lapsed)
	if err == nil && claim == record.ClaimReplaced {
		err = r.awaitRivals(ctx, time.Since(sent) > claimWithin || slices.ContainsFunc(lapsed, l.isUnsettled))
	}
	if err == nil && claim != record.ClaimWithheld {
		err = l.confirm(r.calls, claim, sent)
	}
	if err != nil {
		return err
	}
	if !l.held() {
		return sleep(ctx, rand.N(stepBackAtMost))
	}
	l.startRenewing(r.calls)
	return nil
}

func (l *lease) claim(ctx context.Context, lapsed []record.Lease) (claim record.Claim, err error) {
	l.stopRenewing()
	l.written++
	l.own.ID, l.own.Expires = fmt.Sprint(l.own.Run, "-", l.written), l.clock.expiry()
	err = writeLease(ctx, func() error {
		claim, err = l.model.ClaimLease(ctx, l.own, lapsed)
		return err
	})
	return claim, err
}

// isUnsettled reports whether a lease is of a recent claim that was cut off, and so may have been slow.
func (l *lease) isUnsettled(old record.Lease) bool {
	return old.Tentative && !l.hasExpired(old)
}

// awaitRivals pauses after a claim that has replaced the annotations. A slow one may have
// erased the lease of a run that is now at work, which has to renew it or stop in the pause.
func (r *run) awaitRivals(ctx context.Context, slow bool) error {
	if !slow {
		return sleep(ctx, claimWithin)
	}
	return r.session.pause(ctx, time.Now().Add(leaseUsable), ready.Rivals)
}

// confirm reads the leases after a claim that was sent at some time. It leaves the run's
// own held if no other is live, and otherwise erases it.
func (l *lease) confirm(ctx context.Context, claim record.Claim, sent time.Time) error {
	stored, err := l.model.Record(ctx)
	if err != nil {
		return err
	}
	shown := slices.ContainsFunc(stored.Leases, func(other record.Lease) bool { return other.ID == l.own.ID })
	switch {
	case len(l.live(stored.Leases)) > 0:
		return l.release(ctx)
	case claim == record.ClaimReplaced && shown:
		return l.renewAfterPause(ctx, sent)
	case claim == record.ClaimReplaced && l.overwritten < overwritesAtMost:
		l.overwritten++
		return nil
	case !shown && (claim == record.ClaimReplaced || time.Since(sent) < leaseUsable):
		// Another run erases a lease only once it has lapsed.
		return shortfall([]approval.Effect{approval.EntryEffect(l.own.Key(), l.own.Value())})
	}
	l.setRenewed(sent)
	return nil
}

// renewAfterPause counts only while others still honour the claim, which was sent at some time.
func (l *lease) renewAfterPause(ctx context.Context, claimed time.Time) error {
	sent := time.Now()
	l.own.Expires = l.clock.expiry()
	if err := writeLease(ctx, func() error { return l.model.SetLeases(ctx, l.own.Annotation()) }); err != nil {
		return err
	}
	// An expiry is cut to a whole second.
	if took := time.Since(claimed); took > leaseTerm-time.Second {
		return fmt.Errorf("cannot take the lease: the controller took %s to answer, and the lease expired meanwhile", took.Round(time.Second))
	}
	l.setRenewed(sent)
	return nil
}
