package view

import (
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Ask prints the question that a plan needs a yes to, on Log.
func (r *Report) Ask(p *plan.Plan) {
	r.update(func() {
		r.Log.write("\n")
		counts := removalCounts(p)
		if len(counts) == 0 {
			r.Log.write(Clean(fmt.Sprintf("Make %s to model %s? [y/N] ", english.Count(max(1, len(p.Visible())), "change"), p.Model.Name)))
			return
		}
		if hosts := hostsAtRisk(p); len(hosts) > 0 {
			r.Log.linef(red, "Machines that may be destroyed: %s.", strings.Join(hosts, ", "))
		}
		if destroyed := len(p.Losses.Destroyed); destroyed > 0 {
			r.Log.linef(red, "Storage that will be destroyed: %s.", english.Count(destroyed, "instance"))
		}
		if consumed := each(p.Losses.Consumers, func(c plan.LostConsumers) string { return c.Of.String() }); len(consumed) > 0 {
			r.Log.linef(red, "Other models will lose their relations to %s.", english.Join(consumed))
		}
		r.Log.write(Clean(fmt.Sprintf("Remove %s from model %s? [y/N] ", strings.Join(counts, ", "), p.Model.Name)))
	})
}

// removalCounts says how many things of each kind go, and names the kinds that have few.
func removalCounts(p *plan.Plan) []string {
	const named = 3
	var objects []object.Object
	var others []string
	for _, c := range p.Changes {
		switch a := c.Action.(type) {
		case plan.Remove:
			if plan.Destroys(a) {
				objects = append(objects, a.Objects...)
			}
		case plan.Scale:
			if plan.Destroys(a) {
				others = append(others, fmt.Sprintf("%s of %s", english.Count(a.Old-a.New, "unit"), a.Application))
			}
		case plan.RevokeSecret:
			others = append(others, fmt.Sprintf("the access of %s to secret %s", a.Application, a.Secret))
		}
	}
	var counts []string
	for rest := object.Sorted(objects); len(rest) > 0; {
		kind := rest[0].Kind
		ids := object.IDs(kind, rest)
		count := countOf(len(ids), kind)
		if len(ids) <= named {
			count += " (" + strings.Join(ids, ", ") + ")"
		}
		counts, rest = append(counts, count), rest[len(ids):]
	}
	return append(counts, others...)
}

func countOf(n int, kind object.Kind) string {
	if kind == object.KindSaas {
		return fmt.Sprintf("%d saas", n)
	}
	return english.Count(n, string(kind))
}

// hostsAtRisk names every top-level machine that the plan removes, or that Juju may.
func hostsAtRisk(p *plan.Plan) []string {
	hosts := filter.Keep(p.Losses.Machines, func(m plan.LostMachine) bool { return model.ContainerOf(m.Machine.ID) == "" })
	return each(hosts, func(m plan.LostMachine) string { return m.Machine.String() })
}
