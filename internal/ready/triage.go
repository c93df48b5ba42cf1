package ready

import (
	"maps"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

const (
	// shortGrace covers Juju's first two retries of a hook, which follow pauses of 5 and 10 seconds.
	shortGrace = 30 * time.Second
	// podGrace covers Kubernetes' first two retries of an image pull, which follow pauses of 10 and 20 seconds.
	podGrace = time.Minute
	// remoteGrace covers a restart of the offer's controller, and the first retries of a hook in its model.
	remoteGrace = 2 * time.Minute
	// nextRetryGrace covers Juju's longest pause between two retries of a hook, which is 5 minutes.
	nextRetryGrace = 6 * time.Minute
	// statusLag is how long an application's status may go on repeating an error that its unit no longer has.
	statusLag = 3 * time.Second
	// retryWithin is how long an agent may take to start a hook that it was told to retry.
	retryWithin = 2 * time.Minute
)

// Triage decides what a wait does about failures. It remembers those that it has
// seen, so one Triage serves a whole run.
type Triage struct {
	maxRetries  int
	jujuRetries bool

	errors  map[errorKey]sighting
	retried map[string]retries
}

// An errorKey stays the same while one hook fails again and again.
type errorKey struct {
	object  object.Object
	message string
}

type sighting struct {
	// began is the time that the error bore when it was first seen, and seen is when that was.
	began, seen time.Time
}

// retries is what has been done about one unit's failed hooks.
type retries struct {
	count int
	// failed tells the error that was retried from the next one.
	failed, asked time.Time
}

// NewTriage returns a Triage that may retry each unit's hooks so many times.
// jujuRetries says that the model's agents also retry a failed hook by themselves.
func NewTriage(maxRetries int, jujuRetries bool) *Triage {
	return &Triage{maxRetries: maxRetries, jujuRetries: jujuRetries, errors: map[errorKey]sighting{}, retried: map[string]retries{}}
}

// Decision sorts failures by what is to be done about them.
type Decision struct {
	// Retry lists the units to be told to run their hook again. Call Retried for each that is told.
	Retry []Failure
	// Fatal lists what ends the wait.
	Fatal []Failure
	// Pending has an item for every failure that is not fatal.
	Pending []Pending
}

// Retried notes that a unit was told to run its hook again, and returns how often that has been done.
func (t *Triage) Retried(f Failure, now time.Time) int {
	count := t.retried[f.Object.Name].count + 1
	t.retried[f.Object.Name] = retries{count: count, failed: f.Since, asked: now}
	return count
}

// Decide sorts the failures that were found in a snapshot. changed holds when the
// run changed each application, which may cure an earlier error.
func (t *Triage) Decide(snapshot *model.Snapshot, failures []Failure, changed map[string]time.Time) Decision {
	t.forgetHealed(snapshot, failures)
	var d Decision
	for _, f := range failures {
		first, last := t.sight(f, snapshot.Now), t.retried[f.Object.Name]
		retryable := (f.Cause == Hook || f.Cause == Pod) && !f.Foreign
		grace, until := t.grace(f, first, changed)
		switch {
		case retryable && last.count > 0 && f.Since.Equal(last.failed) && snapshot.Now.Sub(last.asked) < retryWithin:
			d.Pending = append(d.Pending, Pending{Reason: Retrying, Object: f.Object})
		case retryable && last.count < t.maxRetries:
			d.Retry = append(d.Retry, f)
			d.Pending = append(d.Pending, Pending{Reason: Retrying, Object: f.Object})
		case grace > 0 && snapshot.Now.Before(until):
			d.Pending = append(d.Pending, Pending{Reason: Recovering, Object: f.Object, Message: f.Message, Duration: grace})
		default:
			d.Fatal = append(d.Fatal, f)
		}
	}
	return d
}

func (t *Triage) sight(f Failure, now time.Time) sighting {
	key := errorKey{f.Object, f.Message}
	if _, known := t.errors[key]; !known {
		t.errors[key] = sighting{began: f.Since, seen: now}
	}
	return t.errors[key]
}

// forgetHealed lets an error that comes back have a new grace.
func (t *Triage) forgetHealed(snapshot *model.Snapshot, failures []Failure) {
	maps.DeleteFunc(t.errors, func(key errorKey, _ sighting) bool {
		failing := slices.ContainsFunc(failures, func(f Failure) bool { return f.Object == key.object })
		return !failing && !betweenTries(snapshot, key.object)
	})
}

// betweenTries reports whether something that shows no error may only be trying again.
func betweenTries(snapshot *model.Snapshot, o object.Object) bool {
	switch o.Kind {
	case object.KindUnit:
		u := snapshot.Unit(o.Name)
		return u != nil && u.Agent.Value != status.Idle
	case object.KindApplication:
		// While pods are lacking, Juju keeps replacing the error with this status.
		app := snapshot.Applications[o.Name]
		return app != nil && app.Status.Value == status.Waiting
	}
	return false
}

// grace returns how long an error has to heal by itself, and when that ends.
func (t *Triage) grace(f Failure, first sighting, changes map[string]time.Time) (time.Duration, time.Time) {
	changed := changes[model.ApplicationOf(f.Object.Name)]
	start := latest(first.began, changed)
	switch f.Cause {
	case Hook:
		switch {
		case !t.jujuRetries || t.retried[f.Object.Name].count > 0:
			return 0, start
		case f.Since.Before(changed):
			// The hook has not yet been tried with the change.
			return nextRetryGrace, start.Add(nextRetryGrace)
		}
		return shortGrace, start.Add(shortGrace)
	case Pod:
		return podGrace, start.Add(podGrace)
	case Remote:
		return remoteGrace, start.Add(remoteGrace)
	case Cluster:
		return podGrace, latest(start.Add(podGrace), first.seen.Add(statusLag))
	case Profile:
		// The profile that failed may be that of any charm on the machine.
		for _, at := range changes {
			start = latest(start, at)
		}
		return shortGrace, start.Add(shortGrace)
	}
	return 0, start
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
