package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// longValue is how many characters of a value the text shows. JSON has them all.
const longValue = 100

// Plan prints the bindings, what lands where, the changes and the totals. A
// refused plan is only a best effort, so of that it prints what helps to mend it.
func (p *Printer) Plan(of *plan.Plan) {
	p.linef(bold, "Model %s", of.Model.Name)
	p.bindings(of.Layout)
	if of.Problems.Errors() > 0 {
		p.changes(slices.DeleteFunc(of.Visible(), func(c *plan.Change) bool { return !removes(c.Action) }))
		p.losses(of.Losses)
		return
	}
	p.landings(of.Layout)
	p.changes(of.Visible())
	p.losses(of.Losses)
	p.totals(of)
}

// Diff prints what a deploy would change, and what it would leave different.
func (p *Printer) Diff(of *plan.Plan) {
	p.linef(bold, "Model %s", of.Model.Name)
	p.bindings(of.Layout)
	p.landings(of.Layout)
	p.changes(of.Visible())
	p.differences(of.Differences)
	p.totals(of)
}

func removes(action plan.Action) bool {
	scale, scales := action.(plan.Scale)
	return action.Kind() == plan.KindRemove || (scales && scale.New < scale.Old)
}

func sign(action plan.Action) (string, style) {
	if removes(action) {
		return "-", red
	}
	switch action.(type) {
	case plan.Refresh, plan.Configure, plan.Constrain, plan.Bind, plan.Expose, plan.Scale, plan.Annotate, plan.Grant:
		return "~", yellow
	}
	return "+", green
}

func (p *Printer) changes(changes []*plan.Change) {
	if len(changes) > 0 {
		p.heading("Changes")
	}
	for _, c := range changes {
		mark, colour := sign(c.Action)
		p.write("  " + p.paint(colour, mark) + " " + Clean(describe(c.Action)) + "\n")
		for _, s := range settingsOf(c.Action) {
			if s = p.masked(s); s.Old == "" {
				p.linef(faint, "      %s: %s", s.Name, quote(s.New))
			} else {
				p.linef(faint, "      %s: %s -> %s", s.Name, quote(s.Old), quote(s.New))
			}
		}
	}
}

// quote leaves a value bare where that cannot mislead.
func quote(value string) string {
	if runes := []rune(value); len(runes) > longValue {
		return fmt.Sprintf("%q... (%d bytes)", string(runes[:longValue]), len(value))
	}
	if value == "" || value != strings.TrimSpace(value) || value != Clean(value) || strings.Contains(value, " -> ") {
		return strconv.Quote(value)
	}
	return value
}

func (p *Printer) losses(losses plan.Losses) {
	if len(losses.Machines)+len(losses.Destroyed)+len(losses.Subordinates)+len(losses.Relations) > 0 {
		p.heading("Juju will also destroy")
	}
	for _, key := range losses.Relations {
		p.Line("  relation " + key)
	}
	for _, name := range losses.Subordinates {
		p.Line("  subordinate " + name)
	}
	for _, m := range losses.Machines {
		// Juju removes units in no fixed order, and spares a host that still has a container.
		proviso := ""
		if len(m.Containers) > 0 {
			proviso = ", if its containers go first"
		}
		switch {
		case m.Foreign:
			p.linef(red, "  machine %s, which Bundler did not create%s", m, proviso)
		case model.ContainerOf(m.ID) != "":
			p.linef(plain, "  container %s%s", m, proviso)
		default:
			p.linef(plain, "  machine %s%s", m, proviso)
		}
	}
	for _, s := range losses.Destroyed {
		p.linef(red, "  storage %s of %s", s.ID, s.Unit)
	}
	if len(losses.Detached) > 0 {
		p.heading("Detached and kept")
	}
	for _, s := range losses.Detached {
		p.linef(plain, "  storage %s of %s", s.ID, s.Unit)
	}
}

func (p *Printer) differences(differences []plan.Difference) {
	if len(differences) > 0 {
		p.heading("Left as it is")
	}
	for _, d := range differences {
		p.Line("  " + p.describeDifference(d))
	}
}

func (o Options) describeDifference(d plan.Difference) string {
	s := o.masked(d.Setting)
	switch {
	case d.Kind == plan.MisplacedUnit:
		return fmt.Sprintf("%s is misplaced: on machine %s, not at %s", d.Subject, s.Old, s.New)
	case d.Kind == plan.SurplusUnit && s.New == "":
		return fmt.Sprintf("%s on machine %s is surplus", d.Subject, s.Old)
	case d.Kind == plan.Unstated:
		return fmt.Sprintf("%s: %s is %s, and the bundle does not say", d.Subject, s.Name, quote(s.Old))
	case d.Kind == plan.ExtraRelation:
		return fmt.Sprintf("relation %s is not in the bundle", d.Subject)
	case d.Kind == plan.Dropped:
		return fmt.Sprintf("%s %s is no longer in the bundle", s.Name, d.Subject)
	}
	text := fmt.Sprintf("%s: %s is %s, not %s", d.Subject, s.Name, quote(s.Old), quote(s.New))
	if d.Kind == plan.Fixed {
		text += "; it cannot be changed in place"
	}
	return text
}

func (p *Printer) totals(of *plan.Plan) {
	p.write("\n")
	changes, t := len(of.Visible()), of.Totals()
	if changes == 0 {
		p.linef(bold, "No changes.")
		return
	}
	summary, counts := diag.Count(changes, "change"), []string{}
	for i, n := range []int{t.Applications, t.Units, t.Relations, t.Containers} {
		if n > 0 {
			counts = append(counts, diag.Count(n, []string{"application", "unit", "relation", "container"}[i]))
		}
	}
	if len(counts) > 0 {
		summary += ", adding " + strings.Join(counts, ", ")
	}
	p.Line(summary + ".")
	switch {
	case of.Model.Kubernetes || !slices.ContainsFunc(of.Visible(), func(c *plan.Change) bool { return !removes(c.Action) }):
	case t.Chosen > 0:
		p.linef(bold, "%s, and up to %d chosen by Juju.", diag.Count(t.Machines, "new machine"), t.Chosen)
	default:
		p.linef(bold, "%s.", diag.Count(t.Machines, "new machine"))
	}
}
