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

// losses prints what the removals take with them, and what becomes of a machine.
func (p *Printer) losses(of *plan.Plan) {
	losses := of.Losses
	var containers, certain, possible []plan.LostMachine
	removed := removedMachines(of)
	for _, m := range filter.Keep(losses.Machines, func(m plan.LostMachine) bool { return !removed[m.Machine.ID] }) {
		switch {
		case model.ContainerOf(m.Machine.ID) != "":
			containers = append(containers, m)
		case m.HasContainers:
			possible = append(possible, m)
		default:
			certain = append(certain, m)
		}
	}
	if len(containers)+len(certain)+len(losses.Destroyed)+len(losses.Units)+len(losses.Subordinates)+len(losses.Relations)+len(losses.Consumers) > 0 {
		p.heading("Juju will also destroy")
	}
	p.list(plain, "relation", each(losses.Relations, object.Relation.String))
	for _, c := range losses.Consumers {
		p.linef(red, "  the consumers of %s: %s", c.Of, wording.OfferUse(c.Use))
	}
	p.list(plain, "unit", losses.Units)
	p.list(plain, "subordinate", losses.Subordinates)
	p.list(plain, "container", each(containers, func(m plan.LostMachine) string { return m.Machine.ID }))
	p.lostHosts(of.Model, certain)
	for _, s := range losses.Destroyed {
		p.linef(red, "  storage %s of %s", s.ID, s.Unit)
	}
	if len(possible) > 0 {
		p.heading("Juju may also destroy")
		p.lostHosts(of.Model, possible)
		p.linef(faint, "  Such a host is destroyed if its containers go before its own last unit. Juju removes them in no fixed order.")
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

// removedMachines returns the IDs of those that the changes name already.
func removedMachines(of *plan.Plan) map[string]bool {
	removed := map[string]bool{}
	for _, c := range of.Changes {
		if remove, ok := c.Action.(plan.Remove); ok {
			for _, id := range object.IDs(object.KindMachine, remove.Objects) {
				removed[id] = true
			}
		}
	}
	return removed
}

func (p *Printer) lostHosts(in plan.Model, hosts []plan.LostMachine) {
	for _, m := range hosts {
		switch {
		case m.Foreign:
			p.linef(red, "  machine %s, which Bundler did not create", m.Machine)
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

// list prints every name, however many there are.
func (p *Printer) list(s style, noun string, names []string) {
	if len(names) > few {
		p.linef(s, "  %s: %s", english.Count(len(names), noun), strings.Join(names, ", "))
		return
	}
	for _, name := range names {
		p.linef(s, "  %s %s", noun, name)
	}
}
