package placement

import (
	"cmp"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// decision is what the rules have made of one bundle machine so far.
type decision struct {
	of *bundleMachine
	// entry is the zero Entry if the map does not mention the bundle machine.
	entry Entry

	// rule is the one that decided. It is empty until one has.
	rule layout.Reason
	// machine is nil if there is none, or none yet.
	machine *model.Machine
	// rejections says why that rule took no other host.
	rejections rejections

	// gone is the recorded mapping, if its machine has left the model.
	gone *record.Mapping
	// lost says that applications of the gone machine are still alive. Then only
	// the operator, or "auto", may replace it.
	lost bool

	overridesExisting, ambiguous bool
}

// rejections holds a rule's reasons for passing over hosts.
type rejections struct {
	// byHost is filled only when the request asks for an explanation.
	byHost map[*model.Machine]layout.Rejection
	// others is the reason for every host that byHost lacks.
	others layout.Rejection
}

// rejectOthers is for a rule that knows its machine without comparing any.
func rejectOthers(code layout.RejectionCode, subject string) rejections {
	return rejections{others: layout.Rejection{Code: code, Subject: subject}}
}

// rejectEach is for a rule that weighs the hosts against each other.
func rejectEach(hosts []*model.Machine, reject func(*model.Machine) layout.Rejection) rejections {
	byHost := make(map[*model.Machine]layout.Rejection, len(hosts))
	for _, m := range hosts {
		byHost[m] = reject(m)
	}
	return rejections{byHost: byHost}
}

func obstructed(obstacles ...obstacle.Obstacle) layout.Rejection {
	return layout.Rejection{Code: layout.Obstructed, Obstacles: obstacles}
}

func (r rejections) of(m *model.Machine) layout.Rejection {
	if rejection, found := r.byHost[m]; found {
		return rejection
	}
	return r.others
}

// open reports whether no rule has decided yet.
func (d decision) open() bool {
	return d.rule == ""
}

func (d decision) hasEntry() bool {
	return d.entry.ID != ""
}

// hostToAskFor returns the name in a "maas:" entry, if the model lacks that host.
func (d decision) hostToAskFor() string {
	if d.entry.By == ByMAAS && d.rule == layout.New {
		return d.entry.Value
	}
	return ""
}

// decide returns d as a rule has decided it. The machine may be nil.
func (d decision) decide(rule layout.Reason, m *model.Machine, rejected rejections) decision {
	d.rule, d.machine, d.rejections = rule, m, rejected
	return d
}

// refuse returns d given up on. The caller reports why.
func (d decision) refuse() decision {
	return d.decide(layout.Unresolved, nil, rejections{})
}

// reason is what the plan shows. A machine that some rule found for a "new",
// "tag:" or "zone:" entry counts as mapped.
func (d decision) reason() layout.Reason {
	if d.hasEntry() && d.machine != nil && d.rule != layout.Recovered {
		return layout.Mapped
	}
	return d.rule
}

// at is where the operator would look to change the decision.
func (d decision) at() diag.Pos {
	return cmp.Or(d.entry.At, d.of.spec.At)
}

// decisions has one element for each of input.machines. A rule returns a changed
// copy, and leaves its argument as it was.
type decisions []decision

// machines returns the model's machine for each bundle machine ID that has one.
func (all decisions) machines() map[string]*model.Machine {
	machines := make(map[string]*model.Machine, len(all))
	for _, d := range all {
		if d.machine != nil {
			machines[d.of.id] = d.machine
		}
	}
	return machines
}

// taken returns the bundle machine ID of each of the model's machines that has one.
func (all decisions) taken() map[*model.Machine]string {
	taken := make(map[*model.Machine]string, len(all))
	for _, d := range all {
		if d.machine != nil {
			taken[d.machine] = d.of.id
		}
	}
	return taken
}
