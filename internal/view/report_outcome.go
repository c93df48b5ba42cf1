package view

import (
	"cmp"
	"errors"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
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

// Applied prints the summary of the changes now, since a wait is to follow.
func (r *Report) Applied() {
	r.update(r.summary)
}

// Ready says that a wait has met its goal.
func (r *Report) Ready() { r.succeeded("Ready.") }

// Removed says that all that was removed has gone.
func (r *Report) Removed() { r.succeeded("Removed.") }

func (r *Report) succeeded(text string) {
	r.update(func() {
		if r.Format == Text {
			r.Out.linef(green, "%s", text)
		}
	})
}

// Ended prints the summary, and then the error if there is one.
func (r *Report) Ended(outcome Outcome, err error) {
	r.update(func() {
		r.stopAnimating()
		r.summary()
		r.ended = true
		if r.Format == JSON && slices.ContainsFunc(r.models(), func(m *Report) bool { return !m.previewed }) {
			r.Out.encode(r.outcomeJSON(outcome, err))
		}
		if err != nil {
			r.Log.Error(err)
		}
	})
}

func (r *Report) outcomeJSON(outcome Outcome, err error) jsonOutcome {
	j := jsonOutcome{jsonHeader: header("outcome"), Outcome: outcome, jsonResult: r.resultJSON(err), jsonModel: jsonModel{r.model}}
	failures, _ := errors.AsType[model.Errors](err)
	for _, part := range r.parts {
		var own error
		if i := slices.IndexFunc(failures, func(f model.Error) bool { return f.Model == part.label }); i >= 0 {
			own = failures[i].Err
		}
		result := part.resultJSON(own)
		j.Models = append(j.Models, jsonModelResult{part.model, result})
		j.Changes, j.Problems = j.Changes.plus(result.Changes), append(j.Problems, result.Problems...)
	}
	return j
}

func (r *Report) resultJSON(err error) jsonResult {
	j := jsonResult{Changes: r.counts, Mappings: []jsonMapping{}, Problems: each(r.problems, problemJSON)}
	if err != nil {
		// JSON is whole, even on a terminal.
		whole := Options{ShowSecrets: r.Out.ShowSecrets}
		j.Error, j.StillToDo = whole.describeError(err), whole.shortfallJSON(err)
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
