package ready_test

import (
	"strings"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// A look is one snapshot of a wait. Times are seconds from the start of the wait.
type look struct {
	at int
	// state is "idle" or "executing" for the unit, "waiting" for its application, or
	// the message of an error that was set at since.
	state string
	since int
	// want is "retry", "retrying", "fatal", a grace, or nothing.
	want string
}

func TestErrorIsWaitedOutRetriedOrFatal(t *testing.T) {
	for _, test := range []struct {
		name                          string
		cause                         ready.Cause
		retries                       int
		jujuRetries, changed, foreign bool
		looks                         []look
	}{
		{name: "hook that nothing will retry", changed: true, looks: []look{{0, "install", 0, "fatal"}}},
		{name: "machine", cause: ready.Provisioning, retries: 1, jujuRetries: true, looks: []look{{0, "no capacity", 0, "fatal"}}},
		{name: "old error", jujuRetries: true, looks: []look{{0, "install", -30, "fatal"}}},
		{name: "Juju's retries do not renew the grace", jujuRetries: true, looks: []look{
			{1, "install", 0, "30s"}, {5, "executing", 0, ""}, {29, "install", 20, "30s"}, {30, "install", 20, "fatal"},
		}},
		{name: "each hook has its own grace", jujuRetries: true, looks: []look{{0, "install", 0, "30s"}, {40, "start", 40, "30s"}}},
		{name: "error that healed and came back", jujuRetries: true, looks: []look{
			{0, "install", 0, "30s"}, {10, "idle", 0, ""}, {99, "install", 99, "30s"},
		}},
		{name: "change waits for Juju's next retry", jujuRetries: true, changed: true, looks: []look{
			{0, "config", -100, "6m0s"}, {199, "config", -100, "6m0s"}, {200, "config", 200, "fatal"},
		}},
		{name: "but not for ever", jujuRetries: true, changed: true, looks: []look{{360, "config", -100, "fatal"}}},
		{name: "retries on request", retries: 2, jujuRetries: true, looks: []look{
			{0, "install", 0, "retry"}, {1, "install", 0, "retrying"}, {2, "install", 2, "retry"}, {3, "install", 3, "fatal"},
		}},
		{name: "agent that ignores a retry", retries: 1, looks: []look{{0, "install", 0, "retry"}, {120, "install", 0, "fatal"}}},
		{name: "another's unit is not retried", retries: 1, foreign: true, looks: []look{{0, "broken", 0, "fatal"}}},
		{name: "image pull", cause: ready.Pod, looks: []look{{59, "back-off", 0, "1m0s"}, {60, "back-off", 50, "fatal"}}},
		{name: "image that this run replaced", cause: ready.Pod, changed: true, looks: []look{{59, "back-off", -999, "1m0s"}, {60, "back-off", -999, "fatal"}}},
		{name: "application's status lags", cause: ready.Cluster, looks: []look{{0, "quota", -999, "1m0s"}, {3, "quota", -999, "fatal"}}},
		{name: "application's error comes and goes", cause: ready.Cluster, looks: []look{
			{0, "quota", 0, "1m0s"}, {10, "waiting", 0, ""}, {60, "quota", 60, "fatal"},
		}},
		{name: "saas", cause: ready.Remote, retries: 1, looks: []look{{119, "no route", 0, "2m0s"}, {120, "no route", 105, "fatal"}}},
		{name: "suspension", cause: ready.Withdrawn, retries: 1, jujuRetries: true, looks: []look{{0, "unpaid", 0, "fatal"}}},
		{name: "profile", cause: ready.Profile, changed: true, looks: []look{{29, "no device", -999, "30s"}, {30, "no device", -999, "fatal"}}},
	} {
		t.Run(test.name, func(t *testing.T) {
			s, _ := settled(t)
			start, subject := s.Now, unitA
			if test.cause == ready.Cluster {
				subject = appA
			}
			triage := ready.NewTriage(test.retries, test.jujuRetries)
			changed := map[string]time.Time{}
			if test.changed {
				changed["a"] = start
			}
			for _, l := range test.looks {
				s.Now = start.Add(time.Duration(l.at) * time.Second)
				var failures []ready.Failure
				switch state := status.Status(l.state); state {
				case status.Idle, status.Executing:
					s.Unit("a/0").Agent.Value = state
				case status.Waiting:
					s.Applications["a"].Status.Value = state
				default:
					failed := model.Status{Value: status.Error, Message: l.state, Since: start.Add(time.Duration(l.since) * time.Second)}
					failures = append(failures, ready.Failure{Object: subject, Cause: test.cause, Foreign: test.foreign, Status: failed})
				}
				if got := carryOut(triage, s, triage.Decide(s, failures, changed)); got != l.want {
					t.Fatalf("at %d s: got %q, want %q", l.at, got, l.want)
				}
			}
		})
	}
}

// carryOut acts on a decision as a wait would, and describes it.
func carryOut(triage *ready.Triage, s *model.Snapshot, d ready.Decision) string {
	var words []string
	for range d.Fatal {
		words = append(words, "fatal")
	}
	for _, f := range d.Retry {
		triage.Retried(f, s.Now)
		words = append(words, "retry")
	}
	for _, p := range d.Pending {
		if p.Reason == ready.Recovering {
			words = append(words, p.Duration.String())
		} else if len(d.Retry) == 0 {
			words = append(words, string(p.Reason))
		}
	}
	return strings.Join(words, " ")
}
