package view

import (
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// progress is how far the run has got.
type progress struct {
	counts
	// total counts the changes done under earlier plans too.
	total int
	// underWay holds the changes that have started and not ended, bookkeeping too.
	underWay []plan.Change
	// stage is the latest that has begun.
	stage int
	// unfinished holds the last event of each change that did not end done.
	unfinished []apply.Event
	waiting    []string
	made       map[layout.DestinationID]string
}

type counts struct {
	Done      int `json:"done"`
	Failed    int `json:"failed"`
	Skipped   int `json:"skipped"`
	Cancelled int `json:"cancelled"`
}

// Changed reports the progress of one change.
func (r *Report) Changed(e apply.Event) {
	r.command().mu.Lock()
	defer r.command().mu.Unlock()
	action := e.Change.Action
	if r.Format == JSON {
		r.Out.encode(jsonProgress{header("change"), e.Change.ID, action.Kind(), describe(action), string(e.State), e.Made, r.Out.failure(e), jsonModel{r.model}})
	}
	if action.Kind() == plan.KindAwait || action.Kind() == plan.KindRunAction {
		r.waiting = nil
	}
	if r.Verbose && (e.State == apply.Started || action.Kind().Bookkeeping()) {
		r.Log.linef(faint, "%s", r.labelled("%s: %s", e.State, describe(action)))
	}
	r.follow(e)
	if action.Kind().Bookkeeping() && e.State != apply.Failed {
		return
	}
	r.count(e)
	if r.Size != nil {
		r.command().animate()
	} else if r.Format == Text && !r.Quiet && (e.State == apply.Done || e.State == apply.Failed) {
		made := strings.TrimSuffix(": "+english.Join(filter.Without(e.Made, []string{""})), ": ")
		if action.Kind() == plan.KindRunAction && made != "" {
			made = ": task " + e.Made[0]
		}
		r.Log.Line(r.labelled("[%d/%d] %s: %s%s", r.Done+r.Failed, r.total, e.State, describe(action), made))
	}
}

func (c counts) plus(other counts) counts {
	return counts{c.Done + other.Done, c.Failed + other.Failed, c.Skipped + other.Skipped, c.Cancelled + other.Cancelled}
}

func (p *progress) follow(e apply.Event) {
	if e.State == apply.Started {
		p.underWay, p.stage = append(p.underWay, e.Change), max(p.stage, e.Change.Stage)
	} else {
		p.underWay = slices.DeleteFunc(p.underWay, func(c plan.Change) bool { return c.ID == e.Change.ID })
	}
}

// running returns the changes under way that the operator is shown.
func (p *progress) running() []plan.Change {
	return filter.Keep(p.underWay, func(c plan.Change) bool { return !c.Action.Kind().Bookkeeping() })
}

func (p *progress) count(e apply.Event) {
	if e.State == apply.Started {
		return
	}
	switch e.State {
	case apply.Done:
		p.Done++
	case apply.Failed:
		p.Failed++
	case apply.Skipped:
		p.Skipped++
	case apply.Cancelled:
		p.Cancelled++
	}
	if e.State != apply.Done {
		p.unfinished = append(p.unfinished, e)
	}
	if batch, ok := e.Change.Action.(plan.AddMachines); ok {
		for i, id := range e.Made {
			p.made[batch.Destinations[i]] = id
		}
	}
}
