package converge

import (
	"context"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/sensitive"
)

// Session is the work of one command on one model.
//
// Cancelling the context of a method stops it gently: calls that write are left
// to finish. Its deadline is hard.
type Session struct {
	Model    Model
	Observer Observer
	// Parallel bounds the changes that run at once.
	Parallel int
	// Goal says what counts as ready: its Accept and Settle. Each wait fills in the rest.
	Goal ready.Goal
	// Retries is how often a wait retries each unit's failed hooks.
	Retries int

	// advanced says that an attempt had less to do than any before it, so the
	// faults so far no longer count.
	advanced bool

	// applied says that the session has begun to apply some plan.
	applied bool
	history history
	// secrets are masked in the statuses that a wait reports.
	secrets []sensitive.Value
	// forced says that the session's removals go ahead whatever their hooks do.
	forced bool
	// retiring and deferred are the units and the saas that the last plan has as such.
	retiring, deferred []string
	// stuck holds the errors that kept an earlier removal from finishing, when the session last planned.
	stuck []ready.Failure
	// triage is nil until a wait has seen a failure.
	triage   *ready.Triage
	triageMu sync.Mutex
}

// Status reads the model's status.
func (s *Session) Status(ctx context.Context) (snapshot *model.Snapshot, err error) {
	err = s.persist(ctx, func() error {
		snapshot, err = s.readWhenStill(ctx, s.Model.Status)
		return err
	})
	return snapshot, err
}

// Download fetches a bundle from Charmhub.
func (s *Session) Download(ctx context.Context, q charms.Query) (archive []byte, err error) {
	err = s.persist(ctx, func() error {
		archive, err = s.Model.DownloadBundle(ctx, q)
		return err
	})
	return archive, err
}

// preview plans a job, and writes nothing.
func (s *Session) preview(ctx context.Context, job Job) (d Draft, err error) {
	job.Preview = true
	err = s.persist(ctx, func() (err error) {
		if d.Snapshot, err = s.readAtRest(ctx, job); err != nil {
			return err
		}
		d.job, d.store = job, charms.Remembering(s.Model.ReadOnlyStore(d.Snapshot.CharmhubURL))
		return d.replan(ctx)
	})
	return d, err
}
