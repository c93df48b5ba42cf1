package placement

import (
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// input is a request, and what follows from it before anything is decided.
// Every phase reads it, and none changes it.
type input struct {
	req Request
	// hosts are the model's top-level machines, in order.
	hosts []*model.Machine
	names nameIndex
	// staying holds, by application, the live units that others can go beside.
	staying map[string][]*model.Unit

	// apps lists each application after those that it is placed beside.
	apps     []*appSlots
	appNamed map[string]*appSlots
	// machines are the bundle's own, in order.
	machines     []*bundleMachine
	machineNamed map[string]*bundleMachine

	leftovers leftoverMachines
}

// bundleMachine is an entry of the bundle's machines section.
type bundleMachine struct {
	id string
	// index is its position in input.machines, and so in any decisions.
	index int
	spec  *bundle.Machine
	// slots counts the slots that name it, and demand those beside them too.
	slots        int
	demand       demand
	applications []string
}

func newInput(req Request) *input {
	in := &input{
		req:       req,
		hosts:     req.Model.Hosts(),
		staying:   stayingUnits(req.Model),
		leftovers: findLeftovers(req),
	}
	in.names = indexNames(in.hosts, req.Model.Record.Directives)
	in.apps, in.appNamed = listSlots(req, in.staying)
	in.machines, in.machineNamed = listBundleMachines(req.Bundle, in.apps)
	return in
}

func listBundleMachines(b *bundle.Bundle, apps []*appSlots) ([]*bundleMachine, map[string]*bundleMachine) {
	var machines []*bundleMachine
	named := make(map[string]*bundleMachine, len(b.Machines))
	for id, spec := range natural.All(b.Machines) {
		named[id] = &bundleMachine{id: id, index: len(machines), spec: spec, demand: demand{}}
		machines = append(machines, named[id])
	}
	for _, app := range apps {
		for _, s := range app.slots {
			if s.to.Target == bundle.OnMachine {
				named[s.to.Name].slots++
				named[s.to.Name].demand.add(s, "")
			}
		}
	}
	for _, machine := range machines {
		machine.applications = machine.demand.applications()
	}
	return machines, named
}

// staysOnMachine reports whether a unit has a machine and is staying there.
func staysOnMachine(u *model.Unit) bool {
	return u != nil && !u.Dying && u.Machine != ""
}

func stayingUnits(s *model.Snapshot) map[string][]*model.Unit {
	staying := make(map[string][]*model.Unit, len(s.Applications))
	for name, app := range s.Applications {
		staying[name] = app.Placed()
	}
	return staying
}
