package testbed

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// status is the part of "juju status --format json" that says what is where.
type status struct {
	Machines     map[string]machineStatus
	Applications map[string]applicationStatus
}

type applicationStatus struct {
	Base  baseStatus
	Units map[string]unitStatus
}

type machineStatus struct {
	Base        baseStatus
	Constraints string
	Containers  map[string]machineStatus
}

type unitStatus struct {
	Machine      string
	Subordinates map[string]struct{}
}

type baseStatus struct{ Name, Channel string }

func (b baseStatus) String() string { return b.Name + "@" + b.Channel }

func (s *Session) status() (*status, error) {
	text, err := s.runOnModel("juju", "status", "--format", "json")
	if err != nil {
		return nil, err
	}
	var st status
	if err := json.Unmarshal([]byte(text), &st); err != nil {
		return nil, fmt.Errorf("cannot read the status: %w", err)
	}
	st.flatten(st.Machines)
	return &st, nil
}

// flatten lists containers beside their hosts.
func (st *status) flatten(machines map[string]machineStatus) {
	for _, id := range natural.Keys(machines) {
		st.Machines[id] = machines[id]
		st.flatten(machines[id].Containers)
	}
}

// units yields each principal unit under a name such as "web#0". The number is
// its rank, since a write conflict can use up one of Juju's.
func (st *status) units(yield func(string, unitStatus) bool) {
	for name, app := range natural.All(st.Applications) {
		for rank, unit := range natural.Keys(app.Units) {
			if !yield(fmt.Sprintf("%s#%d", name, rank), app.Units[unit]) {
				return
			}
		}
	}
}

// machineNames names each machine after the first unit on or in it, as in
// "(db#0)/lxd/(web#1)". Those with no unit are "(empty 1)" and so on.
func (st *status) machineNames(known []string) map[string]string {
	first := map[string]string{}
	for name, unit := range st.units {
		for id := unit.Machine; id != "" && id != "." && first[id] == ""; id = hostOf(id) {
			first[id] = name
		}
	}
	names, empty := map[string]string{}, 0
	// A host sorts before its containers.
	for _, id := range natural.Keys(st.Machines) {
		if slices.Contains(known, id) {
			names[id] = id
			continue
		}
		if first[id] == "" {
			empty++
			first[id] = fmt.Sprint("empty ", empty)
		}
		names[id] = "(" + first[id] + ")"
		if host := hostOf(id); host != "." {
			names[id] = path.Join(names[host], path.Base(path.Dir(id)), names[id])
		}
	}
	return names
}

// hostOf returns "." for a top-level machine.
func hostOf(id string) string { return path.Dir(path.Dir(id)) }

func (f Facts) addStatus(st *status, machineNames map[string]string) {
	for id, m := range st.Machines {
		f["machines."+machineNames[id]+".base"] = m.Base.String()
		f["machines."+machineNames[id]+".constraints"] = m.Constraints
	}
	for name, app := range st.Applications {
		f["applications."+name+".base"] = app.Base.String()
	}
	for name, unit := range st.units {
		f["units."+name+".machine"] = machineNames[unit.Machine]
		var subordinates []string
		for _, subordinate := range natural.Keys(unit.Subordinates) {
			subordinates = append(subordinates, path.Dir(subordinate))
		}
		f["units."+name+".subordinates"] = strings.Join(subordinates, " ")
	}
}
