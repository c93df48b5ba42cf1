package view

import (
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// lostMachines holds the machines that a plan loses, by how it loses them.
type lostMachines struct {
	// removed holds the hosts that its changes name. Juju destroys the others by itself.
	removed, certain, possible []plan.LostMachine
	containers                 []string
}

func sortLostMachines(of *plan.Plan) lostMachines {
	var lost lostMachines
	removed := filter.SetOf(object.IDs(object.KindMachine, of.Removed()))
	for _, m := range of.Losses.Machines {
		isContainer := model.ContainerOf(m.Machine.ID) != ""
		switch {
		case isContainer && removed[m.Machine.ID]:
			continue
		case isContainer:
			lost.containers = append(lost.containers, m.Machine.ID)
		case removed[m.Machine.ID]:
			lost.removed = append(lost.removed, m)
		case m.HasContainers:
			lost.possible = append(lost.possible, m)
		default:
			lost.certain = append(lost.certain, m)
		}
	}
	return lost
}

// losses prints what the removals take with them, and what becomes of a machine.
func (p *Printer) losses(of *plan.Plan) {
	losses, lost := of.Losses, sortLostMachines(of)
	if len(lost.containers)+len(lost.certain)+len(losses.Destroyed)+len(losses.Units)+len(losses.Subordinates)+len(losses.Relations)+len(losses.Consumers) > 0 {
		p.heading("Juju will also destroy")
	}
	p.list("relation", each(losses.Relations, object.Relation.String))
	for _, c := range losses.Consumers {
		p.linef(red, "  the use of %s: %s", c.Of, wording.OfferUse(c.Use))
	}
	p.list("unit", losses.Units)
	p.list("subordinate", losses.Subordinates)
	p.list("container", lost.containers)
	p.lostHosts(of.Model, lost.certain)
	for _, s := range losses.Destroyed {
		p.linef(red, "  storage %s of %s", s.ID, s.Unit)
	}
	if len(lost.possible) > 0 {
		p.heading("Juju may also destroy")
		p.lostHosts(of.Model, lost.possible)
		p.linef(faint, "  That depends on the order in which Juju removes units and containers.")
		p.linef(faint, "  Assume that every machine in this list will be destroyed.")
	}
	if len(losses.Detached) > 0 {
		p.heading("Detached and kept")
	}
	for _, s := range losses.Detached {
		p.linef(plain, "  storage %s of %s", s.ID, s.Unit)
	}
	if slices.ContainsFunc(losses.Machines, func(m plan.LostMachine) bool { return m.NeedsRelease(of.Model.Cloud) }) {
		p.write("\n")
		p.Line(fateOfHosts(of.Model))
	}
}

func (p *Printer) lostHosts(in plan.Model, hosts []plan.LostMachine) {
	for _, m := range hosts {
		switch {
		case m.Foreign:
			p.linef(red, "  machine %s, which Bundler has no record of creating", m.Machine)
		case m.NeedsRelease(in.Cloud):
			p.linef(red, "  machine %s", m.Machine)
		default:
			p.linef(plain, "  machine %s", m.Machine)
		}
	}
}

func fateOfHosts(m plan.Model) string {
	if m.Cloud == model.Manual {
		return "A destroyed machine leaves the model and keeps its disks."
	}
	return "A destroyed machine goes back to the cloud, which may erase its disks."
}

// few is how many things get a line each, before they are counted and share one.
const few = 3

// list prints every name, however many there are. A summary only counts a long list.
func (p *Printer) list(noun string, names []string) {
	switch {
	case len(names) <= few:
		for _, name := range names {
			p.linef(plain, "  %s %s", noun, name)
		}
	case p.Summary:
		p.linef(plain, "  %s", english.Count(len(names), noun))
	default:
		p.linef(plain, "  %s: %s", english.Count(len(names), noun), strings.Join(names, ", "))
	}
}
