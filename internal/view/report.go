package view

import (
	"slices"
	"sync"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/plan"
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
	// HideSteps keeps the steps before a result off the terminal, which another program may be using.
	HideSteps bool
	// Size gives the size of the terminal behind Log. It is nil if there is none.
	Size func() (columns, rows int)

	// model is empty until it is known. label is what text calls it, if there are several.
	model, label string
	// whole is the command's Report if this is that of one model among several, and parts are those.
	whole *Report
	parts []*Report
	streamState

	// plan is the latest, and announced the latest that was printed in full.
	plan, announced *plan.Plan
	problems        []wording.Problem
	// previewed says that the plan was all that there was to print.
	previewed, summarised bool
	progress
	transfers transfers
}

// streamState is what has been printed. Only that of the command's own Report is used.
type streamState struct {
	mu sync.Mutex
	// hasPlans says that one has been printed.
	hasPlans bool
	// ended says that the outcome has been printed, after which nothing is.
	ended bool
	// doing is the step that the run is on, until it has a plan.
	doing string
	live  live
}

// update takes the live progress off the screen while f prints.
func (r *Report) update(f func()) {
	r = r.command()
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
	r.update(func() { r.Log.Problems(r.unprinted(problems)) })
}

// unprinted keeps some problems for the outcome, and returns those that are to be printed now.
func (r *Report) unprinted(problems diag.List) []wording.Problem {
	seen := map[wording.Problem]bool{}
	for _, p := range r.problems {
		seen[p] = true
	}
	fresh := slices.DeleteFunc(wording.All(problems), func(p wording.Problem) bool { return seen[p] })
	r.problems = append(r.problems, fresh...)
	for i, p := range fresh {
		if p.At.Line == 0 {
			// No line of a file tells which model is meant.
			fresh[i].Message = r.labelled("%s", p.Message)
		}
	}
	return slices.DeleteFunc(fresh, func(p wording.Problem) bool { return r.Quiet && p.Severity == diag.Note })
}

// Note tells of something that the run has met and is dealing with.
func (r *Report) Note(message string) {
	r.update(func() {
		if r.streams() {
			r.Out.encode(jsonNote{header("note"), message, jsonModel{r.model}})
		} else if !r.Quiet {
			r.Log.linef(yellow, "%s", r.labelled("%s", message))
		}
	})
}
