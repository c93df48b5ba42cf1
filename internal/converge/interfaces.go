package converge

import (
	"context"
	"io"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// Model is all that a session needs of a controller.
type Model interface {
	Reader
	Writer
	// Reconnect drops every connection and logs in again. No call may be in flight.
	Reconnect(ctx context.Context) error
}

// Reader changes nothing.
type Reader interface {
	// Snapshot reads the model. Status reads the part that one status call gives,
	// and Record only the record.
	Snapshot(ctx context.Context, needs model.Needs) (*model.Snapshot, error)
	Status(ctx context.Context) (*model.Snapshot, error)
	Record(ctx context.Context) (record.Record, error)
	// RetriesHooks reports whether agents retry a failed hook by themselves.
	RetriesHooks(ctx context.Context) (bool, error)
	Task(ctx context.Context, id string) (model.Task, error)
	// ReadOnlyStore looks charms up without adding them to the model.
	ReadOnlyStore(charmhubURL string) charms.Store
	DownloadBundle(ctx context.Context, q charms.Query) ([]byte, error)
	// DownloadResource fails with model.ErrDenied if the controller refuses.
	DownloadResource(ctx context.Context, application, name string, to io.Writer) error
}

// Writer changes the model. Its Store adds the charms that it looks up.
type Writer interface {
	apply.Target
	charms.Store
	// ClaimLease writes a run's new lease, and erases those that have lapsed.
	ClaimLease(ctx context.Context, own record.Lease, lapsed []record.Lease) (record.Claim, error)
	// SetLeases renews or erases leases, and does not queue behind other calls.
	SetLeases(ctx context.Context, values map[string]string) error
	RetryHook(ctx context.Context, unit string) error
	// StartAction returns the ID of the task that it has queued.
	StartAction(ctx context.Context, action plan.RunAction) (string, error)
	CancelTask(ctx context.Context, id string) error
}

// Lock keeps other runs on this host out of the model.
type Lock interface {
	// TryLock takes the lock for a run if it is free. It returns earlier holders,
	// none of which is at work on the model.
	TryLock(run string) (locked bool, ended []string, err error)
	Unlock() error
}

// Observer hears how a run goes. It must be safe for concurrent use, as a plan's waits
// run beside its changes.
type Observer interface {
	// Planned is told each plan before it is applied. A resumed one is within the
	// last that the operator saw.
	Planned(p *plan.Plan, resumed bool)
	// Deviated follows Planned with how the new plan differs from the one that was approved.
	Deviated(approval.Difference)
	Changed(apply.Event)
	// Waiting is told what the run waits for, and at the end nothing.
	Waiting(ready.Progress)
	Stalled(ready.Stall)
	Recovering(ready.Recovery)
}
