package view

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Doing says what the run is busy with before it has a result. On a terminal the
// line stays until the next step or a plan replaces it. An empty step erases it.
func (r *Report) Doing(step string) {
	r.update(func() {
		r.command().doing = step
		if r.Verbose && step != "" {
			r.Log.Line(r.labelled("%s", step))
		}
	})
}

// Preview prints a plan that will not be applied, as a diff if asked.
func (r *Report) Preview(p *plan.Plan, diff bool) {
	r.update(func() {
		r.command().doing = ""
		r.separate()
		r.plan, r.previewed, r.waiting = p, true, nil
		problems := p.Problems
		switch {
		case r.Format == JSON:
			r.Out.JSON(p)
		case r.Format == DOT:
			r.Out.DOT(p)
		case diff:
			r.Out.Diff(p)
			problems = filter.Keep(problems, func(problem *diag.Problem) bool { return differenceBehind(problem) == "" })
		default:
			r.Out.Plan(p)
		}
		r.problemsAfterPlan(problems)
	})
}

// Planned announces the plan that the next events belong to. One that only
// takes up the last where it was cut short is not printed again.
func (r *Report) Planned(p *plan.Plan, resumed bool) {
	r.update(func() {
		done := r.Done
		if resumed && r.Format == Text {
			// A change whose reply was lost has taken effect, if the new plan is the shorter
			// for it. JSON counts only the events that it has printed.
			unanswered := len(filter.Keep(r.unfinished, mayHaveTakenEffect))
			done += max(0, min(unanswered, r.total-r.Done-len(p.Visible())))
		}
		r.plan, r.command().doing, r.summarised = p, "", false
		r.progress = progress{counts: counts{Done: done}, total: done + len(p.Visible()), made: map[layout.DestinationID]string{}}
		if r.Format == JSON {
			r.Out.JSON(p)
		} else if !resumed {
			r.announced = p
			r.separate()
			r.Out.Plan(p)
		}
		r.problemsAfterPlan(p.Problems)
	})
}

// problemsAfterPlan sets them apart from the plan on a terminal, where both streams are one screen.
func (r *Report) problemsAfterPlan(problems diag.List) {
	unprinted := r.unprinted(problems)
	if len(unprinted) > 0 && r.Log.Columns > 0 {
		r.Log.write("\n")
	}
	r.Log.Problems(unprinted)
}
