package ready_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

type (
	snapshot = *model.Snapshot
	goal     = *ready.Goal
	pending  = []ready.Pending
)

var (
	blocked    = model.Status{Value: status.Blocked, Message: "needs a database"}
	hookFailed = model.Status{Value: status.Error, Message: "hook failed"}
	executing  = model.Status{Value: status.Executing, Message: "running a hook"}

	appA, appOther          = object.Application("a"), object.Application("other")
	unitA, unitB, unitOther = object.Unit("a/0"), object.Unit("b/0"), object.Unit("other/0")

	beside   = model.Relation{Ends: [2]object.Endpoint{{Application: "a"}, {Application: "logger"}}, Container: true}
	database = model.Relation{Ends: [2]object.Endpoint{{Application: "a", Name: "db"}, {Application: "other", Name: "sql"}}}
	settling = pending{{Reason: ready.Settling, Duration: 15 * time.Second}}
)

// settled returns a model in which nothing has happened for an hour, and a goal
// that it meets.
func settled(t *testing.T) (*model.Snapshot, ready.Goal) {
	s := modeltest.Parse(t, `
machines:
  0: {units: [a/0, tenant/0]}
  1: {units: [host/0]}
  1/lxd/0: {units: [b/0]}
  2: {units: [other/0]}
applications:
  logger: {subordinate: true}`)
	s.Now = time.Time{}.Add(time.Hour)
	return s, ready.Goal{Units: map[string]int{"a": 1, "b": 1, "logger": 0}, Settle: 15 * time.Second}
}

func addLogger(s snapshot, principal string, workload model.Status) {
	s.AddUnit(&model.Unit{Name: "logger/0", Agent: model.Status{Value: status.Idle}, Workload: workload}, s.Unit(principal))
}

func databaseThatIs(value status.Status) []model.Relation {
	return []model.Relation{{Ends: database.Ends, Status: model.Status{Value: value}}}
}

func TestWhatIsPending(t *testing.T) {
	bare := object.Between(object.Endpoint{Application: "other"}, object.Endpoint{Application: "a"})
	misnamed := object.Between(object.Endpoint{Application: "other"}, object.Endpoint{Application: "a", Name: "cache"})
	blockedA := pending{{Reason: ready.Workload, Object: unitA, Status: status.Blocked, Message: blocked.Message}}
	for _, test := range []struct {
		name string
		edit func(snapshot, goal)
		want pending
	}{
		{"long settled", func(snapshot, goal) {}, nil},
		{"missing application", func(_ snapshot, g goal) { g.Units["c"] = 0 }, pending{{Reason: ready.Missing, Object: object.Application("c")}}},
		{"dying application", func(s snapshot, _ goal) { s.Applications["a"].Dying = true }, pending{{Reason: ready.Leaving, Object: appA}}},
		{"missing unit", func(_ snapshot, g goal) { g.Units["a"] = 2 }, pending{{Reason: ready.UnitCount, Object: appA, Have: 1, Want: 2}}},
		{"extra unit on a machine", func(_ snapshot, g goal) { g.Units["a"] = 0 }, nil},
		{"scale not reached", func(s snapshot, _ goal) { s.Applications["a"].Scale = 3 }, pending{{Reason: ready.UnitCount, Object: appA, Have: 1, Want: 3}}},
		{"pod that has not begun to go", func(s snapshot, g goal) { s.Kubernetes, g.Units["a"] = true, 0 }, pending{{Reason: ready.UnitCount, Object: appA, Have: 1}}},
		{"dying unit", func(s snapshot, g goal) { s.Unit("a/0").Dying, g.Removed = true, []object.Object{unitA} },
			pending{{Reason: ready.Leaving, Object: unitA}, {Reason: ready.UnitCount, Object: appA, Want: 1}}},
		{"busy agent", func(s snapshot, _ goal) { s.Unit("a/0").Agent = executing },
			pending{{Reason: ready.Agent, Object: unitA, Status: status.Executing, Message: executing.Message}}},
		{"failed agent, which Juju restarts", func(s snapshot, _ goal) { s.Unit("a/0").Agent.Value = status.Failed },
			pending{{Reason: ready.Agent, Object: unitA, Status: status.Failed}}},
		{"idle on the old charm", func(s snapshot, _ goal) { s.Unit("a/0").UpgradingFrom = "ch:a-9" }, pending{{Reason: ready.OldCharm, Object: unitA}}},
		{"blocked", func(s snapshot, _ goal) { s.Unit("a/0").Workload = blocked }, blockedA},
		{"blocked and accepted", func(s snapshot, g goal) {
			s.Unit("a/0").Workload, g.Accept = blocked, []ready.Acceptance{{Status: status.Blocked}}
		}, nil},
		{"blocked, and accepted for another application", func(s snapshot, g goal) {
			s.Unit("a/0").Workload, s.Unit("b/0").Workload, g.Accept = blocked, blocked, []ready.Acceptance{{Application: "b", Status: status.Blocked}}
		}, blockedA},
		{"blocked, agents only", func(s snapshot, g goal) { s.Unit("a/0").Workload, g.AgentsOnly = blocked, true }, nil},
		{"charm that sets no status", func(s snapshot, _ goal) { s.Unit("a/0").Workload.Value = status.Unknown }, nil},
		{"host of a container is down", func(s snapshot, _ goal) { s.Machines["1"].Agent.Value = status.Down },
			pending{{Reason: ready.Machine, Object: object.Machine("1"), Status: status.Down}}},
		{"another's trouble", func(s snapshot, _ goal) {
			s.Unit("tenant/0").Workload, s.Unit("other/0").Agent, s.Machines["2"].Agent.Value = hookFailed, executing, status.Down
		}, nil},
		{"the whole model", func(s snapshot, g goal) { s.Machines["2"].Agent.Value, g.Units = status.Down, nil },
			pending{{Reason: ready.Machine, Object: object.Machine("2"), Status: status.Down}}},
		{"subordinate yet to come", func(s snapshot, _ goal) { s.Relations = []model.Relation{beside} },
			pending{{Reason: ready.NoSubordinate, Object: unitA, Other: "logger"}}},
		{"subordinate in place", func(s snapshot, _ goal) {
			s.Relations = []model.Relation{beside}
			addLogger(s, "a/0", model.Status{Value: status.Active})
		}, nil},

		{"another's hook on the same machine", func(s snapshot, _ goal) { s.Unit("tenant/0").Agent = executing },
			pending{{Reason: ready.Neighbour, Object: object.Unit("tenant/0"), Other: "0", Message: executing.Message}}},
		{"another's hook there has just ended", func(s snapshot, _ goal) { s.Unit("tenant/0").Agent.Since = s.Now }, settling},
		{"another's hook outside the container", func(s snapshot, _ goal) { s.Unit("host/0").Agent = executing }, nil},
		{"change that no agent has heard of", func(s snapshot, g goal) { g.BusyAt = s.Now.Add(-14 * time.Second) }, settling},

		{"missing relation", func(_ snapshot, g goal) { g.Relations = []object.Relation{bare} }, pending{{Reason: ready.Missing, Object: bare.Object()}}},
		{"relations with and without endpoints", func(s snapshot, g goal) {
			s.Relations, g.Relations = []model.Relation{database}, []object.Relation{bare, misnamed, database.ID()}
		}, pending{{Reason: ready.Missing, Object: misnamed.Object()}}},
		{"relation to an application that was left out", func(s snapshot, g goal) {
			delete(s.Applications, "other")
			g.Relations = []object.Relation{bare}
		}, nil},

		{"relation that its units have left", func(s snapshot, g goal) {
			s.Relations, g.Relations = databaseThatIs(status.Broken), []object.Relation{bare}
		},
			pending{{Reason: ready.Leaving, Object: database.ID().Object()}}},
		{"another's suspended relation", func(s snapshot, _ goal) { s.Relations = databaseThatIs(status.Suspended) }, nil},
		{"missing saas", func(_ snapshot, g goal) { g.Saas = []string{"logs"} }, pending{{Reason: ready.Missing, Object: object.Saas("logs")}}},
		{"blocked saas", func(s snapshot, g goal) {
			s.Saas, g.Saas = map[string]*model.Saas{"logs": {Status: blocked}}, []string{"logs"}
		}, nil},
		{"another's saas in error", func(s snapshot, _ goal) { s.Saas = map[string]*model.Saas{"logs": {Status: hookFailed}} }, nil},

		{"removed relation", func(s snapshot, g goal) {
			s.Relations, g.Removed = []model.Relation{database}, []object.Object{database.ID().Object()}
		}, pending{{Reason: ready.Leaving, Object: database.ID().Object()}}},
		{"removed application and machine", func(s snapshot, g goal) {
			s.Applications["other"].Dying, s.Machines["2"].Dying = true, true
			g.Removed = []object.Object{object.Machine("2"), appOther, object.Application("gone")}
		}, pending{{Reason: ready.Leaving, Object: appOther}, {Reason: ready.Leaving, Object: object.Machine("2")}}},
		{"forced removal of a unit in error", func(s snapshot, g goal) {
			s.Applications["other"].Dying, s.Unit("other/0").Workload = true, hookFailed
			g.Removed, g.Forced = []object.Object{appOther}, true
		}, pending{{Reason: ready.Leaving, Object: appOther}}},
		{"machine that is not empty", func(_ snapshot, g goal) { g.Empty = []string{"2", "9"} }, pending{{Reason: ready.Occupied, Object: object.Machine("2")}}},
		{"machine that Juju has kept", func(_ snapshot, g goal) { g.Removed = []object.Object{object.Machine("2")} }, nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			s, g := settled(t)
			test.edit(s, &g)
			v := ready.Judge(s, g)
			if !slices.Equal(v.Pending, test.want) || len(v.Failures) > 0 || v.Ready() != (test.want == nil) {
				t.Errorf("ready=%t with failures %v and pending\n%+v, want\n%+v", v.Ready(), v.Failures, v.Pending, test.want)
			}
		})
	}
}

func TestWhatHasFailed(t *testing.T) {
	type failure struct {
		text    string
		cause   ready.Cause
		foreign bool
	}
	for _, test := range []struct {
		name string
		edit func(snapshot, goal)
		want failure
	}{
		{"hook", func(s snapshot, g goal) { s.Unit("a/0").Workload, g.AgentsOnly = hookFailed, true }, failure{"a/0 is in error: hook failed", ready.Hook, false}},
		{"unit that no machine could take", func(s snapshot, _ goal) {
			s.Unit("a/0").Machine, s.Unit("a/0").Workload = "", model.Status{Value: status.Error, Message: "no machine"}
		}, failure{"a/0 is in error: no machine", ready.Provisioning, false}},
		{"machine", func(s snapshot, _ goal) {
			s.Machines["0"].Instance = model.Status{Value: status.ProvisioningError, Message: "no capacity"}
		}, failure{"machine 0 has failed: no capacity", ready.Provisioning, false}},
		{"LXD profile", func(s snapshot, _ goal) {
			s.Machines["1/lxd/0"].Modification = model.Status{Value: status.Error, Message: "no such device"}
		}, failure{"machine 1/lxd/0 cannot apply its LXD profile: no such device", ready.Profile, false}},
		{"pods that cannot be made", func(s snapshot, _ goal) {
			s.Kubernetes, s.Applications["a"].Status = true, model.Status{Value: status.Error, Message: "exceeded quota"}
		}, failure{"a is in error: exceeded quota", ready.Cluster, false}},
		{"application that repeats its unit's error", func(s snapshot, _ goal) {
			s.Kubernetes, s.Applications["a"].Status, s.Unit("a/0").Workload = true, hookFailed, hookFailed
		}, failure{"a/0 is in error: hook failed", ready.Pod, false}},
		{"saas in error", func(s snapshot, g goal) {
			s.Saas, g.Saas = map[string]*model.Saas{"logs": {Status: hookFailed}}, []string{"logs"}
		},
			failure{"saas logs is in error: hook failed", ready.Remote, false}},
		{"terminated saas, of the whole model", func(s snapshot, g goal) {
			s.Saas, g.Units = map[string]*model.Saas{"logs": {Status: model.Status{Value: status.Terminated}}}, nil
		}, failure{"saas logs is terminated", ready.Withdrawn, false}},
		{"relation in error", func(s snapshot, g goal) {
			s.Relations, g.Relations = databaseThatIs(status.Error), []object.Relation{database.ID()}
		},
			failure{"relation a:db other:sql is in error", ready.Remote, false}},
		{"relation that is being suspended, of the whole model", func(s snapshot, g goal) { s.Relations, g.Units = databaseThatIs(status.Suspending), nil },
			failure{"relation a:db other:sql is suspending", ready.Withdrawn, false}},
		{"unit of a dying application", func(s snapshot, _ goal) {
			s.Applications["a"].Dying, s.Unit("a/0").Workload = true, hookFailed
		}, failure{"a/0 is in error: hook failed", ready.Hook, false}},
		{"unit of a pruned application", func(s snapshot, g goal) {
			s.Applications["other"].Dying, s.Unit("other/0").Dying, s.Unit("other/0").Workload = true, true, hookFailed
			g.Removed = []object.Object{appOther, unitOther}
		}, failure{"other/0 is in error: hook failed", ready.Hook, false}},
		{"unit on a machine that is to be emptied", func(s snapshot, g goal) {
			s.Unit("other/0").Workload, g.Empty = hookFailed, []string{"2"}
		}, failure{"other/0 is in error: hook failed", ready.Hook, false}},
		{"subordinate of a removed unit", func(s snapshot, g goal) {
			addLogger(s, "other/0", hookFailed)
			s.Unit("other/0").Dying, g.Units, g.Removed = true, map[string]int{}, []object.Object{unitOther}
		}, failure{"logger/0 is in error: hook failed", ready.Hook, false}},
		{"another's unit that cannot leave a relation", func(s snapshot, g goal) {
			s.Relations, s.Applications["a"].Dying, s.Unit("other/0").Workload = []model.Relation{database}, true, hookFailed
			g.Units, g.Removed = map[string]int{}, []object.Object{appA}
		}, failure{"other/0 is in error: hook failed", ready.Hook, true}},
	} {
		t.Run(test.name, func(t *testing.T) {
			s, g := settled(t)
			test.edit(s, &g)
			var got []failure
			for _, f := range ready.Judge(s, g).Failures {
				got = append(got, failure{f.Error(), f.Cause, f.Foreign})
			}
			if !slices.Equal(got, []failure{test.want}) {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestUnitsAreCountedByApplication(t *testing.T) {
	s, g := settled(t)
	g.Units["a"], g.Units["c"], s.Unit("b/0").Agent = 3, 2, executing
	want := []ready.Tally{{Application: "a", Ready: 1, Total: 3}, {Application: "b", Total: 1}, {Application: "c", Total: 2}, {Application: "logger"}}
	if got := ready.Judge(s, g).Applications; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestSubordinateYetToComeIsCountedOnce(t *testing.T) {
	s, g := settled(t)
	s.Relations = []model.Relation{beside, beside}
	verdict := ready.Judge(s, g)
	if want := (ready.Tally{Application: "logger", Total: 1}); verdict.Applications[2] != want || len(verdict.Pending) != 1 {
		t.Errorf("got %+v, want %+v and one item", verdict.Progress, want)
	}
}

// TestLullIsNotReadiness follows juju/juju#19746, where units that are all idle
// for a moment have not finished.
func TestLullIsNotReadiness(t *testing.T) {
	s, g := settled(t)
	for _, step := range []struct {
		after time.Duration
		// agent is b/0's new status, if it has one.
		agent status.Status
		want  pending
	}{
		{time.Minute, status.Idle, settling},
		{time.Second, status.Executing, pending{{Reason: ready.Agent, Object: unitB, Status: status.Executing}}},
		{time.Minute, status.Idle, settling},
		{14 * time.Second, "", settling},
		{time.Second, "", nil},
	} {
		s.Now = s.Now.Add(step.after)
		if step.agent != "" {
			s.Unit("b/0").Agent = model.Status{Value: step.agent, Since: s.Now}
		}
		if got := ready.Judge(s, g).Pending; !slices.Equal(got, step.want) {
			t.Fatalf("at %s: got %+v, want %+v", s.Now.Format(time.TimeOnly), got, step.want)
		}
	}
}
