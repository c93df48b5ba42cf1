package view

import (
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// Plan prints the machine mappings, what lands where, the changes and the totals. A
// refused plan is only a best effort, so of that it prints what helps to mend it.
func (p *Printer) Plan(of *plan.Plan) {
	p.linef(bold, "Model %s", of.Model.Name)
	if of.Problems.Errors() > 0 {
		p.mappings(of.Layout)
		removals, others := filter.Split(of.Visible(), func(c plan.Change) bool { return plan.Removes(c.Action) })
		p.changes(removals, of.Losses)
		if len(removals) > 0 && len(others) > 0 {
			p.linef(faint, "  The other changes are shown once the errors are fixed.")
		}
		p.losses(of)
		return
	}
	p.work(of)
	p.stages(of.Stages)
	p.losses(of)
	p.totals(of)
	if len(of.Visible()) == 0 && slices.ContainsFunc(of.Changes, func(c plan.Change) bool { return c.Action.Kind() == plan.KindRecord }) {
		p.Line("This plan only updates Bundler's record in the model.")
	}
}

// Diff prints what a deploy would change, and what it would leave different.
func (p *Printer) Diff(of *plan.Plan) {
	p.linef(bold, "Model %s", of.Model.Name)
	p.work(of)
	p.stages(of.Stages)
	p.differences(of)
	p.totals(of)
}

// work prints where things land, and the changes.
func (p *Printer) work(of *plan.Plan) {
	if p.Summary {
		p.hostDigest(of.Layout)
		p.changeDigest(of.Visible(), of.Losses)
		return
	}
	p.mappings(of.Layout)
	p.landings(of.Layout)
	p.changes(of.Visible(), of.Losses)
}

func sign(action plan.Action) (string, style) {
	if plan.Removes(action) {
		return "-", red
	}
	switch action.(type) {
	case plan.Refresh, plan.Configure, plan.Constrain, plan.UpdateStorage, plan.Bind, plan.Expose, plan.Scale, plan.Annotate, plan.Grant,
		plan.UpdateSecret, plan.ConfigureModel, plan.ConstrainModel, plan.UpdatePool:
		return "~", yellow
	case plan.RunAction:
		return ">", yellow
	}
	return "+", green
}

func (p *Printer) changes(changes []plan.Change, losses plan.Losses) {
	if len(changes) > 0 {
		p.heading("Changes")
	}
	for _, c := range changes {
		p.change(c.Action, describeWithHostnames(c.Action, losses))
		for _, s := range p.settingsOf(c.Action) {
			p.printSetting(s)
		}
	}
}

func (p *Printer) change(action plan.Action, text string) {
	mark, colour := sign(action)
	p.marked("  ", colour, mark, text)
}

func (p *Printer) differences(of *plan.Plan) {
	misplaced := map[string]layout.MisplacedUnit{}
	for _, u := range of.Layout.Misplaced {
		misplaced[u.Unit] = u
	}
	if len(of.Differences) > 0 {
		p.heading("Differences that deploy does not change")
	}
	for _, d := range of.Differences {
		if d.Kind == plan.MisplacedUnit {
			p.Line("  " + describeMisplaced(misplaced[d.Subject.Name]))
		} else {
			p.Line("  " + p.describeDifference(d))
		}
	}
	var hints []string
	for _, problem := range of.Problems {
		kind := differenceBehind(problem)
		if kind != "" && slices.ContainsFunc(of.Differences, func(d plan.Difference) bool { return d.Kind == kind }) {
			hints = append(hints, wording.Of(problem).Hint)
		}
	}
	for _, hint := range natural.Sorted(hints) {
		p.hint("with deploy, " + hint)
	}
}

// differenceBehind returns the kind of difference that a warning repeats, if it does.
// A diff lists the difference, and keeps only the warning's hint.
func differenceBehind(problem *diag.Problem) plan.DifferenceKind {
	switch problem.Reason.(type) {
	case diag.DroppedNotPruned, diag.UnusedGrantNotPruned:
		return plan.Dropped
	case diag.SurplusUnitsNotPruned, diag.SurplusScaleNotPruned:
		return plan.SurplusUnit
	case diag.MappedAwayFromUnits:
		return plan.MisplacedUnit
	case diag.SaasDeferred:
		return plan.Deferred
	case diag.NewerRevisionNotTaken:
		return plan.OtherRevision
	}
	return ""
}

func (p *Printer) totals(of *plan.Plan) {
	p.write("\n")
	changes, t := len(of.Visible()), of.Totals()
	if changes == 0 {
		p.linef(bold, "No changes.")
		return
	}
	if removed := onlyRemovals(of); removed != "" {
		p.Line("This removes " + removed + ".")
		return
	}
	summary := english.Count(changes, "change")
	if added := countAdded(t); len(added) > 0 {
		summary += ", adding " + strings.Join(added, ", ")
	}
	if removed := countRemoved(of); len(removed) > 0 {
		summary += ", removing " + strings.Join(removed, ", ")
	}
	p.Line(summary + ".")
	onlyRemoves := !slices.ContainsFunc(of.Visible(), func(c plan.Change) bool { return !plan.IsPartOfRemoval(c.Action) })
	if of.Model.Kubernetes || onlyRemoves {
		return
	}
	if t.JujuPicks > 0 {
		p.linef(bold, "%s, and up to %d chosen by Juju.", english.Count(t.Machines, "new machine"), t.JujuPicks)
	} else {
		p.linef(bold, "%s.", english.Count(t.Machines, "new machine"))
	}
}

// onlyRemovals counts the things that a plan removes. It is empty if the plan does anything else.
func onlyRemovals(of *plan.Plan) string {
	for _, c := range of.Visible() {
		if kind := c.Action.Kind(); !plan.Removes(c.Action) || kind == plan.KindRevokeSecret {
			return ""
		}
	}
	return strings.Join(countRemoved(of), ", ")
}

func countAdded(t plan.Totals) []string {
	var counts []string
	add := func(n int, noun string) {
		if n > 0 {
			counts = append(counts, english.Count(n, noun))
		}
	}
	add(t.Applications, "application")
	add(t.Units, "unit")
	add(t.Relations, "relation")
	add(t.Containers, "container")
	return counts
}

// countRemoved counts things, since one change may remove many.
func countRemoved(of *plan.Plan) []string {
	var kinds []object.Kind
	removed := map[object.Kind]int{}
	add := func(kind object.Kind, n int) {
		if removed[kind] == 0 {
			kinds = append(kinds, kind)
		}
		removed[kind] += n
	}
	for _, c := range of.Changes {
		switch a := c.Action.(type) {
		case plan.Remove:
			add(a.What, len(a.Objects))
		case plan.Scale:
			if a.Old > a.New {
				add(object.KindUnit, a.Old-a.New)
			}
		}
	}
	return each(kinds, func(kind object.Kind) string { return countOf(removed[kind], kind) })
}
