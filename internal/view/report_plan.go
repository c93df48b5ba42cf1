package view

import (
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Doing says what the run is busy with before it has a plan. On a terminal the
// line stays until the next step or the plan replaces it.
func (r *Report) Doing(step string) {
	r.update(func() {
		r.doing = step
		if r.Verbose {
			r.Log.Line(step)
		}
	})
}

// Preview prints a plan that will not be applied, as a diff if asked.
func (r *Report) Preview(p *plan.Plan, diff bool) {
	r.update(func() {
		r.doing = ""
		r.plan, r.previewed, r.waiting = p, true, nil
		switch {
		case r.Format == JSON:
			r.Out.JSON(p)
		case r.Format == DOT:
			r.Out.DOT(p)
		case diff:
			r.Out.Diff(p)
		default:
			r.Out.Plan(p)
		}
		r.addProblems(p.Problems)
	})
}

// Planned announces the plan that the next events belong to. One that only
// takes up the last where it was cut short is not printed again.
func (r *Report) Planned(p *plan.Plan, resumed bool) {
	r.update(func() {
		r.doing = ""
		r.plan, r.waiting, r.unfinished, r.made = p, nil, nil, map[layout.DestinationID]string{}
		r.counts, r.total = counts{Done: r.Done}, r.Done+len(p.Visible())
		r.summarised = false
		if r.Format == JSON {
			r.Out.JSON(p)
		} else if !resumed {
			r.Out.Plan(p)
		}
		r.addProblems(p.Problems)
	})
}
