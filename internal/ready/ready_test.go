package ready_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/juju/juju/core/status"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/model/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// settled returns a model in which nothing has happened for an hour, and a goal
// that it meets.
func settled(t *testing.T) (*model.Snapshot, ready.Goal) {
	s := modeltest.Parse(t, `
machines:
  0: {units: [a/0]}
  1: {}
  1/lxd/0: {units: [b/0]}
  2: {units: [other/0]}
applications:
  logger: {subordinate: true}`)
	s.Now = time.Time{}.Add(time.Hour)
	return s, ready.Goal{Units: map[string]int{"a": 1, "b": 1, "logger": 0}, Settle: 15 * time.Second}
}

func summary(v ready.Verdict) string {
	lines := slices.Clone(v.Waiting)
	for _, f := range v.Failures {
		lines = append(lines, "failure: "+f.Error())
	}
	return strings.Join(lines, "; ")
}

func TestJudge(t *testing.T) {
	type (
		snapshot = *model.Snapshot
		goal     = *ready.Goal
	)
	blocked := model.Status{Value: status.Blocked, Message: "needs a database"}
	beside := model.Relation{Ends: [2]model.Endpoint{{Application: "a"}, {Application: "logger"}}, Container: true}
	for _, test := range []struct {
		name string
		edit func(snapshot, goal)
		want string
	}{
		{"long settled", func(snapshot, goal) {}, ""},
		{"missing application", func(_ snapshot, g goal) { g.Units["c"] = 0 }, "c to be deployed"},
		{"dying application", func(s snapshot, _ goal) { s.Applications["a"].Dying = true }, "a to be removed"},
		{"missing unit", func(_ snapshot, g goal) { g.Units["a"] = 2 }, "a to have 2 units, not 1"},
		{"scale not reached", func(s snapshot, _ goal) { s.Applications["a"].Scale = 3 }, "a to have 3 units, not 1"},
		{"dying unit", func(s snapshot, _ goal) { s.Unit("a/0").Dying = true }, "a/0 to be removed; a to have 1 unit, not 0"},
		{"busy agent", func(s snapshot, _ goal) { s.Unit("a/0").Agent.Value = status.Executing }, "a/0, whose agent is executing"},
		{"blocked", func(s snapshot, _ goal) { s.Unit("a/0").Workload = blocked }, "a/0, which is blocked: needs a database"},
		{"blocked and accepted", func(s snapshot, g goal) { s.Unit("a/0").Workload, g.Accept = blocked, []status.Status{status.Blocked} }, ""},
		{"blocked, agents only", func(s snapshot, g goal) { s.Unit("a/0").Workload, g.AgentsOnly = blocked, true }, ""},
		{"charm that sets no status", func(s snapshot, _ goal) { s.Unit("a/0").Workload.Value = status.Unknown }, ""},
		{"failed hook", func(s snapshot, g goal) {
			s.Unit("a/0").Workload, g.AgentsOnly = model.Status{Value: status.Error, Message: "hook failed"}, true
		}, "failure: a/0 is in error: hook failed"},
		{"failed agent, which Juju restarts", func(s snapshot, _ goal) {
			s.Unit("a/0").Agent = model.Status{Value: status.Failed, Message: "no disk"}
		}, "a/0, whose agent is failed: no disk"},
		{"host of a container is down", func(s snapshot, _ goal) { s.Machines["1"].Agent.Value = status.Down }, "machine 1, which is down"},
		{"machine not provisioned", func(s snapshot, _ goal) {
			s.Machines["0"].Instance = model.Status{Value: status.ProvisioningError, Message: "no capacity"}
		}, "failure: machine 0 has failed: no capacity"},
		{"another's trouble", func(s snapshot, _ goal) {
			s.Unit("other/0").Workload, s.Machines["2"].Agent.Value = blocked, status.Down
		}, ""},
		{"the whole model", func(s snapshot, g goal) {
			s.Unit("other/0").Workload, s.Machines["2"].Agent.Value, g.Units = blocked, status.Down, nil
		}, "other/0, which is blocked: needs a database; machine 2, which is down"},
		{"subordinate yet to come", func(s snapshot, _ goal) { s.Relations = append(s.Relations, beside) }, "a/0 to get its logger"},
		{"subordinate in place", func(s snapshot, _ goal) {
			s.Relations = append(s.Relations, beside)
			s.AddUnit(&model.Unit{Name: "logger/0", Agent: model.Status{Value: status.Idle}, Workload: model.Status{Value: status.Active}}, s.Unit("a/0"))
		}, ""},
	} {
		s, g := settled(t)
		test.edit(s, &g)
		if v := ready.Judge(s, g); summary(v) != test.want || v.Ready() != (test.want == "") {
			t.Errorf("%s: ready=%t, %q; want %q", test.name, v.Ready(), summary(v), test.want)
		}
	}
}

// TestLullIsNotReadiness follows juju/juju#19746, where units that are all idle
// for a moment have not finished.
func TestLullIsNotReadiness(t *testing.T) {
	s, goal := settled(t)
	b, unit := s.Applications["b"], s.Unit("b/0")
	for _, step := range []struct {
		after time.Duration
		// agent is b/0's new status, if it has one.
		agent status.Status
		want  string
	}{
		{0, "", "b to have 1 unit, not 0"},
		{time.Minute, status.Idle, "agents to stay idle for 15s"},
		{time.Second, status.Executing, "b/0, whose agent is executing"},
		{time.Minute, status.Idle, "agents to stay idle for 15s"},
		{14 * time.Second, "", "agents to stay idle for 15s"},
		{time.Second, "", ""},
	} {
		if s.Now = s.Now.Add(step.after); step.agent != "" {
			b.Units, unit.Agent = []*model.Unit{unit}, model.Status{Value: step.agent, Since: s.Now}
		} else if step.after == 0 {
			b.Units = nil
		}
		if got := summary(ready.Judge(s, goal)); got != step.want {
			t.Fatalf("at %s: got %q, want %q", s.Now.Format(time.TimeOnly), got, step.want)
		}
	}
}
