package ready_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

func TestStoppedRefreshIsNotReady(t *testing.T) {
	says := func(message string) func(snapshot) {
		return func(s snapshot) { s.Applications["a"].Status = model.Status{Value: status.Blocked, Message: message} }
	}
	behind := func(agent status.Status) func(snapshot) {
		return func(s snapshot) {
			s.AddUnit(&model.Unit{Name: "a/1", Agent: model.Status{Value: agent}, UpgradingFrom: "ch:a-1"}, nil)
		}
	}
	for _, test := range []struct {
		name string
		edit func(snapshot)
		// want is the unit to resume on, if any.
		want string
	}{
		{"on the unit that the charm names", says("Check units >=2 are healthy & run `resume-refresh` on unit 1."), "a/1"},
		{"on the leader", says("Check units >=2 are healthy & run `resume-refresh` on leader."), "a/leader"},
		{"blocked for another reason", says("Missing relation"), ""},
		{"a unit keeps the old charm", behind(status.Idle), "a/leader"},
		{"a unit is taking the new charm", behind(status.Executing), ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			s, goal := settled(t)
			test.edit(s)
			resumeOn := func() string { return append(ready.Judge(s, goal).Pending, ready.Pending{})[0].Resume.Unit }
			if got := resumeOn(); got != "" {
				t.Errorf("a charm with no such action is to be resumed on %s", got)
			}
			goal.Resumable = map[string]string{"a": "resume-refresh"}
			if got := resumeOn(); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
