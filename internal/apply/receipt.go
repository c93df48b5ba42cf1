package apply

import "github.com/juju-bundler/juju-bundler/internal/plan"

// receipt describes an action that is done, and has made these machines or units.
func (e *executor) receipt(action plan.Action, made []string) plan.Receipt {
	r := plan.Receipt{Action: e.filledIn(action)}
	switch a := action.(type) {
	case plan.Deploy:
		r.Resources = e.pending[a.Application]
	case plan.Refresh:
		r.Resources = e.pending[a.Application]
	case plan.AddMachines:
		for i, id := range made {
			d := e.layout.Destination(a.Destinations[i])
			r.Machines = append(r.Machines, plan.NewMachine{ID: id, Asked: d, Host: e.hostOf(d)})
		}
	case plan.AddUnits:
		for i, name := range made {
			r.Units = append(r.Units, plan.NewUnit{Name: name, Machine: e.machines.get(a.Units[i].Destination)})
		}
	}
	return r
}
