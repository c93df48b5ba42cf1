package ready

import (
	"cmp"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// Judge holds a snapshot against a goal.
func Judge(snapshot *model.Snapshot, goal Goal) Verdict {
	j := &judge{snapshot: snapshot, goal: goal, judged: map[*model.Unit]bool{}, machines: map[string]bool{}, lastBusy: goal.BusyAt}
	j.retiring = filter.SetOf(goal.Retiring)
	if goal.Units == nil {
		j.includeWholeModel()
	}
	for name, count := range natural.All(j.goal.Units) {
		j.application(name, count)
	}
	j.subordinates()
	j.saas()
	j.relations()
	j.neighbours()
	for id := range natural.All(j.machines) {
		j.machine(snapshot.Machines[id])
	}
	j.removals()
	j.emptyMachines()
	if j.verdict.Ready() && goal.Settle > 0 && snapshot.Now.Sub(j.lastBusy) < goal.Settle {
		j.waitFor(Pending{Reason: Settling, Duration: goal.Settle})
	}
	return j.verdict
}

type judge struct {
	snapshot *model.Snapshot
	goal     Goal
	verdict  Verdict
	// judged holds the units that the verdict has dealt with.
	judged map[*model.Unit]bool
	// machines holds those under the goal's units.
	machines map[string]bool
	// retiring holds the goal's, since each unit is looked up at every look.
	retiring map[string]bool
	lastBusy time.Time
}

func (j *judge) includeWholeModel() {
	j.goal.Units = map[string]int{}
	for name := range j.snapshot.Applications {
		j.goal.Units[name] = 0
	}
	for id := range j.snapshot.Machines {
		j.machines[id] = true
	}
	j.goal.Saas, j.goal.Relations = natural.Keys(j.snapshot.Saas), nil
	for _, r := range j.snapshot.Relations {
		j.goal.Relations = append(j.goal.Relations, r.ID())
	}
}

func (j *judge) waitFor(p Pending) {
	j.verdict.Pending = append(j.verdict.Pending, p)
}

func (j *judge) fail(f Failure) {
	j.verdict.Failures = append(j.verdict.Failures, f)
}

func (j *judge) application(name string, count int) {
	tally := Tally{Application: name, Total: count}
	switch app := j.snapshot.Applications[name]; {
	case app == nil:
		j.waitFor(Pending{Reason: Missing, Object: object.Application(name)})
	case app.Dying:
		j.waitFor(Pending{Reason: Leaving, Object: object.Application(name)})
		j.obstacles(object.Application(name))
	default:
		tally = j.units(app, max(count, app.Scale))
		j.cluster(app)
		j.stoppedRefresh(app)
	}
	j.verdict.Applications = append(j.verdict.Applications, tally)
}

// units judges the units of an application that should have at least want.
func (j *judge) units(app *model.Application, want int) Tally {
	alive, ready := 0, 0
	for _, u := range app.Units {
		if j.isLostAndRetiring(u) {
			continue
		}
		if !u.Dying {
			alive++
		}
		if j.unit(u) {
			ready++
		}
	}
	// Kubernetes may not have begun to stop the pods that a lower scale leaves over.
	surplus := j.snapshot.Kubernetes && !app.Subordinate && alive > want
	if alive < want || surplus {
		j.waitFor(Pending{Reason: UnitCount, Object: object.Application(app.Name), Have: alive, Want: want})
	}
	return Tally{Application: app.Name, Ready: ready, Total: max(want, alive)}
}

// isRetiring is also true of a subordinate whose principal is.
func (j *judge) isRetiring(u *model.Unit) bool {
	return j.retiring[cmp.Or(u.Principal, u.Name)]
}

// isLostAndRetiring is false of a nil unit.
func (j *judge) isLostAndRetiring(u *model.Unit) bool {
	return u != nil && j.isRetiring(u) && j.snapshot.IsLost(u)
}

// cluster reports an application's own error. One that only repeats a unit's is left out.
func (j *judge) cluster(app *model.Application) {
	if j.snapshot.Kubernetes && app.Status.Value == status.Error && !slices.ContainsFunc(app.Units, inError) {
		j.fail(Failure{Object: object.Application(app.Name), Cause: Cluster, Status: app.Status})
	}
}

// unit judges one of the goal's units, and reports whether it is ready.
func (j *judge) unit(u *model.Unit) bool {
	if u.Machine != "" && !j.isRetiring(u) {
		j.machines[u.Machine], j.machines[model.HostOf(u.Machine)] = true, true
	}
	j.judged[u] = true
	j.sawBusy(u)
	name := object.Unit(u.Name)
	switch {
	case inError(u):
		j.fail(j.failureOf(u))
	case u.Dying:
		j.waitFor(Pending{Reason: Leaving, Object: name})
	case u.Agent.Value != status.Idle:
		j.waitFor(Pending{Reason: Agent, Object: name, Status: u.Agent.Value, Message: u.Agent.Message})
	case u.UpgradingFrom != "":
		j.waitFor(Pending{Reason: OldCharm, Object: name})
	case !j.acceptsWorkload(u):
		j.waitFor(Pending{Reason: Workload, Object: name, Status: u.Workload.Value, Message: u.Workload.Message})
	default:
		return true
	}
	return false
}

func (j *judge) sawBusy(u *model.Unit) {
	if u.Agent.Since.After(j.lastBusy) {
		j.lastBusy = u.Agent.Since
	}
}

func (j *judge) acceptsWorkload(u *model.Unit) bool {
	workload := u.Workload.Value
	return j.goal.AgentsOnly || workload == status.Active || workload == status.Unknown || workload == status.Unset ||
		slices.Contains(j.goal.Draining, u.Name) || (workload == status.Blocked && j.retiring[u.Name]) ||
		slices.Contains(j.goal.Accept, Acceptance{Status: workload}) ||
		slices.Contains(j.goal.Accept, Acceptance{Application: u.Application(), Status: workload})
}

// inError looks at the workload too, which is where the controller reports a failed hook.
func inError(u *model.Unit) bool {
	return u.Workload.Value == status.Error || u.Agent.Value == status.Error
}

func (j *judge) failureOf(u *model.Unit) Failure {
	f := Failure{Object: object.Unit(u.Name), Cause: Hook, Status: u.Workload}
	if u.Workload.Value != status.Error {
		f.Status = u.Agent
	}
	switch {
	case j.snapshot.Kubernetes:
		f.Cause = Pod
	case u.Stranded():
		f.Cause = Provisioning
	}
	return f
}

// subordinates waits for those that relations promise and Juju has not yet made.
func (j *judge) subordinates() {
	principals := map[string][]string{}
	for _, relation := range j.snapshot.Relations {
		for i, end := range relation.Ends {
			sub, principal := j.snapshot.Applications[end.Application], j.snapshot.Applications[relation.Ends[1-i].Application]
			if relation.Container && sub != nil && principal != nil && sub.Subordinate && !principal.Subordinate {
				principals[sub.Name] = append(principals[sub.Name], principal.Name)
			}
		}
	}
	for i, tally := range j.verdict.Applications {
		for _, u := range j.unitsWithout(tally.Application, natural.Sorted(principals[tally.Application])) {
			j.waitFor(Pending{Reason: NoSubordinate, Object: object.Unit(u.Name), Other: tally.Application})
			j.verdict.Applications[i].Total++
		}
	}
}

// unitsWithout returns the units of some principals that lack a subordinate.
func (j *judge) unitsWithout(subordinate string, principals []string) []*model.Unit {
	if len(principals) == 0 {
		return nil
	}
	served := map[string]bool{}
	for _, u := range j.snapshot.Applications[subordinate].Units {
		served[u.Principal] = true
	}
	var units []*model.Unit
	for _, name := range principals {
		units = append(units, filter.Keep(j.snapshot.Applications[name].Units, func(u *model.Unit) bool { return !served[u.Name] && !u.Dying && !j.isLostAndRetiring(u) })...)
	}
	return units
}

// neighbours waits for the other units on the goal's machines. The units of a
// machine take turns to run hooks, and one that awaits its turn reports idle.
func (j *judge) neighbours() {
	shared := map[string]bool{}
	for u := range j.judged {
		shared[u.Machine] = true
	}
	for _, app := range natural.All(j.snapshot.Applications) {
		for _, u := range app.Units {
			if j.judged[u] || u.Machine == "" || !shared[u.Machine] {
				continue
			}
			j.sawBusy(u)
			if u.Agent.Value == status.Executing {
				j.waitFor(Pending{Reason: Neighbour, Object: object.Unit(u.Name), Other: u.Machine, Message: u.Agent.Message})
			}
		}
	}
}

func (j *judge) machine(m *model.Machine) {
	if m == nil {
		return
	}
	name := object.Machine(m.ID)
	switch failure, failed := m.Failure(); {
	case failed:
		j.fail(Failure{Object: name, Cause: Provisioning, Status: failure})
	case m.Modification.Value == status.Error:
		j.fail(Failure{Object: name, Cause: Profile, Status: m.Modification})
	case m.Agent.Value != status.Started:
		j.waitFor(Pending{Reason: Machine, Object: name, Other: m.Name(), Status: m.Agent.Value, Message: m.Agent.Message})
	}
}
