package agents

import (
	"fmt"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// Juju first retries a failed hook after about five seconds. Seen on Juju. The delay
// then doubles up to five minutes, with a jitter that is left out here. Read in Juju's source.
const (
	firstRetry   = 5 * time.Second
	longestRetry = 5 * time.Minute
)

// A uniter is a unit's agent, with what it remembers of the hooks that it has run.
type uniter struct {
	unit  *state.Unit
	host  *host
	watch *watch

	// installed holds from install until remove, and started from start until stop.
	installed, started bool
	elected            bool
	// upgradeDue says that it has new code, and has yet to run upgrade-charm.
	upgradeDue bool
	// These are the versions of the watch that it has acted on.
	configVersion, resourceVersion int

	members []*member
	secrets []*trackedSecret

	// failure is nil unless its last hook failed.
	failure *failure
	// failures counts them by the label of the hook or action.
	failures map[string]int
	// condition is what it reports between hooks.
	condition Condition
	// statusSet says that the charm has set the workload's status.
	statusSet bool
}

// A failure is a hook that must succeed, or be skipped, before any other runs.
type failure struct {
	hook    *hook
	delay   time.Duration
	retryAt time.Time
}

// A run is a hook that has begun.
type run struct {
	uniter *uniter
	hook   *hook
	ends   time.Time
	// interrupted says that its agent was stopped meanwhile.
	interrupted bool
	script
}

func (u *uniter) inHook() bool { return u.host.run != nil && u.host.run.uniter == u }

// free reports whether the agent can turn to something new.
func (u *uniter) free() bool {
	return !u.host.halted && !u.inHook() && u.failure == nil && !u.condition.blocks()
}

// heldUp reports whether the agent needs more than time to get on.
func (u *uniter) heldUp() bool {
	return u.host.halted || u.failure != nil || u.condition.blocks() || u.host.run != nil && u.host.run.asleep
}

// dueHook returns the hook or action that the unit would run if it had its turn, or nil.
func (r *round) dueHook(u *uniter) *hook {
	if h := r.nextAction(u); h != nil {
		return h
	}
	switch {
	case u.condition.blocks():
		return nil
	case u.failure == nil:
		return u.nextHook()
	case r.retryDue(u.failure):
		return u.failure.hook
	}
	return nil
}

func (r *round) retryDue(f *failure) bool {
	if f.retryAt.IsZero() {
		return true
	}
	if r.state.Config()["automatically-retry-hooks"] != true {
		return false
	}
	if left := f.retryAt.Sub(r.now); left > 0 {
		r.wakeIn(left)
		return false
	}
	return true
}

// workloadsDuring holds the messages of the maintenance that the agent itself
// reports. Read in Juju's source.
var workloadsDuring = map[hookKind]string{
	install: state.InstallingCharm,
	stop:    "stopping charm software",
	remove:  "cleaning up prior to charm deletion",
}

// begin starts a hook, which sees the options as they are now. Seen on Juju.
func (r *round) begin(u *uniter, h *hook, at time.Time) *run {
	u.unit.Agent = state.NewStatus(state.Executing, h.message())
	if message, ok := workloadsDuring[h.kind]; ok {
		u.unit.Workload = state.NewStatus(state.Maintenance, message)
	}
	if h.kind == configChanged {
		u.configVersion = u.watch.configVersion
	}
	if h.action != nil {
		h.action.Begin()
	}
	run := &run{uniter: u, hook: h, ends: at.Add(r.hookTime), script: r.readScript(u, h)}
	r.log(run, "started")
	return run
}

func (r *round) finish(run *run) {
	if run.hook.action != nil {
		r.finishAction(run)
		return
	}
	u := run.uniter
	if run.fails {
		r.log(run, "failed")
		u.fail(run.hook, r.now)
		return
	}
	r.log(run, "done")
	if run.workload != "" {
		u.unit.Workload, u.statusSet = state.NewStatus(run.workload, run.facts), true
	}
	r.commit(u, run.hook)
}

func (u *uniter) fail(h *hook, now time.Time) {
	delay := firstRetry
	if u.failure != nil {
		delay = min(max(2*u.failure.delay, firstRetry), longestRetry)
	}
	u.failure = &failure{hook: h, delay: delay, retryAt: now.Add(delay)}
	u.failures[h.label()]++
	u.reportFailure()
}

func (u *uniter) reportFailure() {
	u.unit.Agent = state.NewStatus(state.Error, fmt.Sprintf("hook failed: %q", u.failure.hook.name()))
}

// commit records a hook that has succeeded or been skipped. The agent is then idle,
// even if its next hook only awaits its turn. That was seen on Juju of an agent that had
// been idle. By Juju's source, one that has just run a hook goes on saying executing.
func (r *round) commit(u *uniter, h *hook) {
	u.failure = nil
	u.rest()
	switch h.kind {
	case install:
		u.installed = true
	case leaderElected:
		u.elected = true
	case start:
		u.started = true
		r.reportStart(u)
	case upgradeCharm:
		// config-changed always follows. Read in Juju's source.
		u.upgradeDue, u.configVersion = false, 0
	case secretChanged:
		h.secret.announced = h.revision
	case stop:
		u.started = false
	case remove:
		u.installed, u.unit.Workload = false, state.NewStatus(state.Terminated, "")
	case relationBroken:
		r.leave(h.member)
	case relationCreated, relationJoined, relationChanged, relationDeparted:
		h.member.commit(h)
	}
	r.tendScopes(u)
}

// resolve runs a failed hook again, or skips it, as "juju resolved" asks. A retry
// starts the delays afresh. Read in Juju's source.
func (r *round) resolve(u *uniter) {
	how := u.unit.Resolved
	u.unit.Resolved = state.Unresolved
	switch {
	case u.failure == nil:
		u.resolveCondition(how)
	case how == state.RetryHook:
		u.failure = &failure{hook: u.failure.hook}
	default:
		r.commit(u, u.failure.hook)
	}
}
