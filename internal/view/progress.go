package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// itemisedAtMost is the most things that are named where a count would do.
const itemisedAtMost = 5

// describeProgress completes the words "waiting for", once for each phrase. Where
// many things are pending, it counts them instead of naming them. Errors come first,
// with whatever else needs the operator.
func describeProgress(progress ready.Progress) []string {
	if len(progress.Pending) <= itemisedAtMost {
		return each(progress.Pending, describePending)
	}
	behind := filter.Keep(progress.Applications, func(t ready.Tally) bool { return t.Ready < t.Total })
	counted := map[string]bool{}
	for _, t := range behind {
		counted[t.Application] = true
	}
	var errors, others []ready.Pending
	blocked := map[string]bool{}
	for _, p := range progress.Pending {
		switch {
		case isTrouble(p):
			errors = append(errors, p)
		case isBlocked(p) && !blocked[applicationBehind(p)]:
			// One unit tells why an application is blocked.
			blocked[applicationBehind(p)] = true
			others = append(others, p)
		case !counted[applicationBehind(p)]:
			others = append(others, p)
		}
	}
	return slices.Concat(each(errors, describePending), describeTallies(progress.Applications, behind), countAlike(others))
}

func isTrouble(p ready.Pending) bool {
	return p.Reason == ready.Recovering || p.Reason == ready.Retrying || p.Reason == ready.RefreshStopped
}

func isBlocked(p ready.Pending) bool {
	return p.Reason == ready.Workload && p.Status == status.Blocked
}

// applicationBehind returns the application whose tally takes in an item, if any does.
func applicationBehind(p ready.Pending) string {
	switch {
	case p.Reason == ready.NoSubordinate:
		return p.Other
	case p.Object.Kind == object.KindUnit || p.Object.Kind == object.KindApplication:
		return model.ApplicationOf(p.Object.Name)
	}
	return ""
}

// awaitedOfMany words the reasons that can be told of many things at once.
var awaitedOfMany = map[ready.Reason]string{
	ready.Missing:   "to be added",
	ready.Leaving:   "to be removed",
	ready.Occupied:  "to be empty",
	ready.Machine:   "to start",
	ready.NoMachine: "to get a machine",
	ready.Neighbour: "of other applications to finish their hooks",
}

// countAlike gives one phrase to many things of one kind that are awaited for one reason.
func countAlike(pending []ready.Pending) []string {
	type group struct {
		reason ready.Reason
		kind   object.Kind
	}
	sizes := map[group]int{}
	for _, p := range pending {
		sizes[group{p.Reason, p.Object.Kind}]++
	}
	told := map[group]bool{}
	var phrases []string
	for _, p := range pending {
		g := group{p.Reason, p.Object.Kind}
		switch {
		case sizes[g] <= itemisedAtMost || awaitedOfMany[g.reason] == "":
			phrases = append(phrases, describePending(p))
		case !told[g]:
			phrases = append(phrases, countOf(sizes[g], g.kind)+" "+awaitedOfMany[g.reason])
			told[g] = true
		}
	}
	return phrases
}

// describeTallies gives the total, and then the applications that are behind, a few to a phrase.
func describeTallies(all, behind []ready.Tally) []string {
	// A phrase fits on a line of 80 columns.
	const width = 72
	if len(behind) == 0 {
		return nil
	}
	var sum ready.Tally
	for _, t := range all {
		sum.Ready, sum.Total = sum.Ready+t.Ready, sum.Total+t.Total
	}
	phrases := []string{fmt.Sprintf("units (%d of %d are ready)", sum.Ready, sum.Total)}
	var line []string
	for _, t := range behind {
		count := fmt.Sprintf("%s (%d of %d)", t.Application, t.Ready, t.Total)
		if len(line) > 0 && len(strings.Join(line, ", "))+len(", ")+len(count) > width {
			phrases, line = append(phrases, strings.Join(line, ", ")), nil
		}
		line = append(line, count)
	}
	return append(phrases, strings.Join(line, ", "))
}

// jsonTally is an application's entry in a "waiting" event.
type jsonTally struct {
	Name  string `json:"name"`
	Ready int    `json:"ready"`
	Total int    `json:"total"`
}

func tallyJSON(t ready.Tally) jsonTally {
	return jsonTally{Name: t.Application, Ready: t.Ready, Total: t.Total}
}
