package placement

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// listHosts says what the operator could have named.
func listHosts(in *input) string {
	alive := filter.Keep(in.hosts, func(m *model.Machine) bool { return !m.Dying })
	if len(alive) == 0 {
		return "the model has no machines"
	}
	return "the model has " + listMachines(alive)
}

func listMachines(machines []*model.Machine) string {
	labels := make([]string, len(machines))
	for i, m := range machines {
		labels[i] = m.String()
	}
	return english.Join(labels)
}

// listObstacles says what is wrong with each of the first few machines.
func listObstacles(machines []*model.Machine, why func(*model.Machine) string) string {
	const maxListed = 8
	var reasons []string
	for _, m := range machines[:min(len(machines), maxListed)] {
		reasons = append(reasons, m.String()+" "+why(m))
	}
	return strings.Join(reasons, "; ")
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

// getAnother says how to get a machine that the model does not have yet.
func getAnother(in *input, d decision) string {
	if mayMakeMachines(in) {
		return "ask for a new one: " + pasteFlag(d.of.id+"=new")
	}
	return "add one with juju add-machine"
}

// orNew offers a "new" entry as one more choice, where that could work.
func orNew(in *input, d decision) string {
	if mayMakeMachines(in) {
		return ", or " + d.of.id + "=new"
	}
	return ""
}

// pasteFlag spells out a flag that the operator can add to the same command.
func pasteFlag(entries ...string) string {
	return fmt.Sprintf("%s %s", mapFlag, strings.Join(entries, ","))
}
