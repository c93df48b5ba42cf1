package placement

import (
	"regexp"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// aliveHosts returns the machines that the operator could have named.
func aliveHosts(in *input) []object.MachineRef {
	return refs(filter.Keep(in.hosts, func(m *model.Machine) bool { return !m.Dying }))
}

func refs(machines []*model.Machine) []object.MachineRef {
	var named []object.MachineRef
	for _, m := range machines {
		named = append(named, m.Ref())
	}
	return named
}

// rejectedMachines says what is wrong with each of the first few machines.
func rejectedMachines(machines []*model.Machine, why func(*model.Machine) obstacle.List) []diag.RejectedMachine {
	const maxListed = 8
	var listed []diag.RejectedMachine
	for _, m := range machines[:min(len(machines), maxListed)] {
		listed = append(listed, diag.RejectedMachine{Machine: m.Ref(), Obstacles: why(m)})
	}
	return listed
}

// asRecorded describes a mapping that the record holds.
func asRecorded(recorded record.Mapping) diag.RecordedMachine {
	return diag.RecordedMachine{Machine: object.MachineRef{ID: recorded.Machine, Name: recorded.Hostname}, Applications: recorded.Applications}
}

// plainName matches a name that a shell leaves alone, and that ParseMap cannot
// take for an ID or a selector.
var plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_.-]*$`)

// entryFor spells the map entry that would make m a decision's machine. It gives
// the machine's name if that can mean no other, and otherwise its ID.
func entryFor(in *input, d decision, m *model.Machine) string {
	name := m.Name()
	found, _ := in.names.find(name)
	if len(found) == 1 && found[0] == m && plainName.MatchString(name) && !strings.EqualFold(name, "new") {
		return d.of.id + "=" + name
	}
	return d.of.id + "=" + m.ID
}
