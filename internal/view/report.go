package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// Format is a way to print results.
type Format string

// The formats.
const (
	Text Format = "text"
	JSON Format = "json"
	DOT  Format = "dot"
)

// Outcome is how a run ended. The names are part of the JSON output.
type Outcome string

// The outcomes.
const (
	Done Outcome = "done"
	// Refused means that the checks failed, or that the operator said no.
	Refused     Outcome = "refused"
	Failed      Outcome = "failed"
	TimedOut    Outcome = "timed-out"
	Interrupted Outcome = "interrupted"
)

// Report follows one run of a command. Results go to Out, and problems and
// progress to Log. Its methods may be called from any goroutine.
type Report struct {
	Out, Log *Printer
	Format   Format
	Start    time.Time
	// Quiet leaves out progress and notes, but no result, warning or error.
	Quiet bool
	// Verbose prints each step as it starts and ends, the bookkeeping too.
	Verbose bool
	// Single marks a command whose JSON is one object, with no events before it.
	Single bool
	// Size gives the size of the terminal behind Log. It is nil if there is none.
	Size func() (columns, rows int)

	mu       sync.Mutex
	plan     *plan.Plan
	problems []wording.Problem
	// previewed says that the plan was all that there was to print.
	previewed, summarised bool
	// ended says that the outcome has been printed, after which nothing is.
	ended bool
	// doing is the step that the run is on, until it has a plan.
	doing string
	progress
	live live
}

// progress is how far the run has got.
type progress struct {
	counts
	// total counts the changes done under earlier plans too.
	total   int
	running []plan.Change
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

// update takes the live progress off the screen while f prints.
func (r *Report) update(f func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.ended {
		return
	}
	r.erase()
	f()
	r.draw()
}

// streams reports whether progress goes to Out as JSON events.
func (r *Report) streams() bool {
	return r.Format == JSON && !r.Single
}

// Problems prints those that have not been printed yet.
func (r *Report) Problems(problems diag.List) {
	r.update(func() { r.addProblems(problems) })
}

func (r *Report) addProblems(problems diag.List) {
	seen := map[wording.Problem]bool{}
	for _, p := range r.problems {
		seen[p] = true
	}
	fresh := slices.DeleteFunc(wording.All(problems), func(p wording.Problem) bool { return seen[p] })
	r.problems = append(r.problems, fresh...)
	r.Log.Problems(slices.DeleteFunc(fresh, func(p wording.Problem) bool { return r.Quiet && p.Severity == diag.Note }))
}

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

// Changed reports the progress of one change.
func (r *Report) Changed(e apply.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	action := e.Change.Action
	if r.Format == JSON {
		r.Out.encode(jsonProgress{header("change"), e.Change.ID, action.Kind(), describe(action), string(e.State), e.Made, r.Out.failure(e)})
	}
	if action.Kind() == plan.KindAwait {
		r.waiting = nil
	}
	if r.Verbose && (e.State == apply.Started || action.Kind().Bookkeeping()) {
		r.Log.linef(faint, "%s: %s", e.State, describe(action))
	}
	if action.Kind().Bookkeeping() && e.State != apply.Failed {
		return
	}
	r.count(e)
	if r.Size != nil {
		r.animate()
	} else if r.Format == Text && !r.Quiet && (e.State == apply.Done || e.State == apply.Failed) {
		made := strings.TrimSuffix(": "+english.Join(filter.Without(e.Made, []string{""})), ": ")
		r.Log.linef(plain, "[%d/%d] %s: %s%s", r.Done+r.Failed, r.total, e.State, describe(action), made)
	}
}

func (p *progress) count(e apply.Event) {
	if e.State == apply.Started {
		p.running = append(p.running, e.Change)
		return
	}
	p.running = slices.DeleteFunc(p.running, func(c plan.Change) bool { return c.ID == e.Change.ID })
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

// Waiting says what the run is waiting for, each time that it looks.
func (r *Report) Waiting(progress ready.Progress) {
	reasons := describeProgress(progress)
	if r.streams() {
		reasons = each(progress.Pending, describePending)
	}
	r.update(func() {
		if slices.Equal(reasons, r.waiting) {
			return
		}
		r.waiting = reasons
		switch {
		case len(reasons) == 0:
			return
		case r.streams():
			r.Out.encode(jsonWaiting{header("waiting"), reasons, each(progress.Applications, tallyJSON)})
		case r.Size == nil && !r.Quiet:
			r.Log.Line("waiting for " + abridge(reasons))
		}
		r.animate()
	})
}

// abridge joins the first few of many reasons.
func abridge(reasons []string) string {
	const shown = 5
	if len(reasons) > shown {
		return fmt.Sprintf("%s; and %d more", strings.Join(reasons[:shown], "; "), len(reasons)-shown)
	}
	return strings.Join(reasons, "; ")
}

// Note tells of something that the run has met and is dealing with.
func (r *Report) Note(message string) {
	r.update(func() {
		if r.streams() {
			r.Out.encode(jsonNote{header("note"), message})
		} else if !r.Quiet {
			r.Log.linef(yellow, "%s", message)
		}
	})
}

// Applied prints the summary of the changes now, since a wait is to follow.
func (r *Report) Applied() {
	r.update(r.summary)
}

// Ready says that a wait has met its goal.
func (r *Report) Ready() {
	r.update(func() {
		if r.Format == Text {
			r.Out.linef(green, "Ready.")
		}
	})
}

// Removed says that all that was removed has gone.
func (r *Report) Removed() {
	r.update(func() {
		if r.Format == Text {
			r.Out.linef(green, "Removed.")
		}
	})
}

// Ended prints the summary, and then the error if there is one.
func (r *Report) Ended(outcome Outcome, err error) {
	r.update(func() {
		r.stopAnimating()
		r.summary()
		r.ended = true
		if r.Format == JSON && !r.previewed {
			r.Out.encode(r.outcomeJSON(outcome, err))
		}
		if err != nil {
			r.Log.Error(err)
		}
	})
}

func (r *Report) outcomeJSON(outcome Outcome, err error) jsonOutcome {
	j := jsonOutcome{jsonHeader: header("outcome"), Outcome: outcome, Changes: r.counts, Mappings: []jsonMapping{}, Problems: each(r.problems, problemJSON)}
	if err != nil {
		j.Error, j.StillToDo = r.Out.describeError(err), r.Out.shortfallJSON(err)
	}
	if r.plan != nil {
		j.Mappings = each(r.plan.Layout.Mappings, func(m layout.MachineMapping) jsonMapping {
			mapping := mappingJSON(m)
			mapping.Machine, mapping.Candidates = cmp.Or(mapping.Machine, r.made[m.Destination]), nil
			return mapping
		})
	}
	return j
}
