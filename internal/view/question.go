package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Ask prints the question that some plans need a yes to, on Log. Nothing else is printed
// until done is called, which ends the line unless an answer has.
func (r *Report) Ask(plans ...*plan.Plan) (done func(answered bool)) {
	done = r.holdForAnswer()
	r.Log.write("\n")
	var question string
	if len(plans) == 1 {
		r.Log.gravestLosses(plans[0], "")
		question = sumUp(plans[0]) + "?"
	} else {
		for _, p := range filter.Keep(plans, func(p *plan.Plan) bool { return len(p.Changes) > 0 }) {
			r.Log.Line(sumUp(p) + ".")
			r.Log.gravestLosses(p, "  ")
		}
		question = "Go ahead?"
	}
	r.Log.write(strings.Join(r.Log.wrap(question+" [y/N]"), "\n") + " ")
	return done
}

// holdForAnswer keeps all other output off the screen until release is called. That
// ends the question's line, unless the terminal has echoed the end of the answer.
func (r *Report) holdForAnswer() (release func(echoed bool)) {
	r = r.command()
	r.mu.Lock()
	r.erase()
	return func(echoed bool) {
		defer r.mu.Unlock()
		if !echoed {
			r.Log.write("\n")
		}
		r.draw()
	}
}

func sumUp(p *plan.Plan) string {
	if counts := removalCounts(p); len(counts) > 0 {
		return fmt.Sprintf("Remove %s from model %s", strings.Join(counts, ", "), p.Model.Name)
	}
	return fmt.Sprintf("Make %s to model %s", english.Count(max(1, len(p.Visible())), "change"), p.Model.Name)
}

// gravestLosses repeats what the operator must not overlook in a long plan's removals.
func (p *Printer) gravestLosses(of *plan.Plan, indent string) {
	lost := sortLostMachines(of)
	if certain := slices.Concat(lost.removed, lost.certain); len(certain) > 0 {
		p.linef(red, "%sMachines that will be destroyed: %s.", indent, nameMachines(certain))
	}
	if len(lost.possible) > 0 {
		p.linef(red, "%sMachines that may be destroyed: %s.", indent, nameMachines(lost.possible))
	}
	if destroyed := len(of.Losses.Destroyed); destroyed > 0 {
		p.linef(red, "%sStorage that will be destroyed: %s.", indent, english.Count(destroyed, "instance"))
	}
	if consumed := each(of.Losses.Consumers, func(c plan.LostConsumers) string { return c.Of.String() }); len(consumed) > 0 {
		p.linef(red, "%sOther models will lose their relations to %s.", indent, english.Join(consumed))
	}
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
	return english.Count(n, string(kind))
}

// nameMachines never cuts the list short.
func nameMachines(machines []plan.LostMachine) string {
	return strings.Join(each(machines, func(m plan.LostMachine) string { return m.Machine.String() }), ", ")
}
