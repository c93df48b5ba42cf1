package view

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// summary says what was done and what is left, in each model.
func (r *Report) summary() {
	due := filter.Keep(r.models(), func(m *Report) bool { return m.Format == Text && !m.summarised && m.counts != counts{} })
	for _, m := range due {
		m.summarised = true
		m.listUnfinished()
	}
	if len(due) > 0 {
		r.Out.write("\n")
	}
	for _, m := range due {
		emphasis, result := m.result()
		r.Out.linef(emphasis, "%s", m.labelled("%s", result))
	}
}

// listUnfinished gives an error only for a root cause.
func (r *Report) listUnfinished() {
	slices.SortFunc(r.unfinished, func(a, b apply.Event) int { return cmp.Compare(a.Change.ID, b.Change.ID) })
	list := func(title string, state apply.State, n int) {
		if n > 0 {
			r.Out.heading(r.labelled("%s", title))
		}
		for _, e := range filter.Keep(r.unfinished, func(e apply.Event) bool { return e.State == state }) {
			switch text := "  " + describe(e.Change.Action); {
			case state == apply.Failed:
				r.Out.linef(red, "%s: %s", text, r.Out.failure(e))
			case e.Change.Action.Kind() == plan.KindRunAction && len(e.Made) > 0:
				r.Out.linef(plain, "%s (it may still be running: see juju show-task %s)", text, e.Made[0])
			case mayHaveTakenEffect(e):
				r.Out.Line(text + " (may have taken effect)")
			default:
				r.Out.Line(text)
			}
		}
	}
	list("Not done", apply.Cancelled, r.Cancelled)
	list("Skipped, because they depend on what failed", apply.Skipped, r.Skipped)
	list("Failed", apply.Failed, r.Failed)
}

func (r *Report) result() (style, string) {
	took := fmt.Sprint(" in ", time.Since(r.Start).Round(100*time.Millisecond))
	if r.whole != nil {
		// That is the time of all the models together.
		took = ""
	}
	whole := cmp.Or(r.announced, r.plan)
	if removed := onlyRemovals(whole); removed != "" && len(r.unfinished) == 0 && r.Done == len(whole.Visible()) {
		return green, fmt.Sprintf("Juju has accepted the removal of %s.", removed)
	}
	if len(r.unfinished) == 0 {
		return green, fmt.Sprintf("Made %s%s.", english.Count(r.Done, "change"), took)
	}
	advice := "Run the same command again to finish."
	if slices.ContainsFunc(r.unfinished, failsAgain) {
		advice = "Fix the cause of each failure, then run the same command again."
	}
	return bold, fmt.Sprintf("Made %d of %s%s. %s", r.Done, english.Count(r.total, "change"), took, advice)
}

func mayHaveTakenEffect(e apply.Event) bool {
	return e.State == apply.Cancelled && e.Err != nil
}

// failsAgain reports whether a change failed for a reason that a rerun alone would not cure.
func failsAgain(e apply.Event) bool {
	passing := []error{model.ErrDisconnected, model.ErrTransient, model.ErrStale, context.Canceled, context.DeadlineExceeded}
	isCause := func(kind error) bool { return errors.Is(e.Err, kind) }
	// Whatever a change waits for may yet come by itself, unless that is in error.
	_, inError := errors.AsType[ready.Failures](e.Err)
	_, timedOut := errors.AsType[*ready.Unmet](e.Err)
	return e.State == apply.Failed && !timedOut && (e.Change.Action.Kind() != plan.KindAwait || inError) && !slices.ContainsFunc(passing, isCause)
}

// failure returns why a change failed.
func (o Options) failure(e apply.Event) string {
	if e.Err == nil {
		return ""
	}
	if redacted, ok := errors.AsType[*apply.Redacted](e.Err); ok && o.ShowSecrets {
		return redacted.Cause.Error()
	}
	if failures, ok := errors.AsType[ready.Failures](e.Err); ok {
		return strings.Join(each(failures, ready.Failure.Error), "; ")
	}
	return e.Err.Error()
}
