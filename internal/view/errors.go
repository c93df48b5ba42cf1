package view

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/ready"
)

// Error prints why a command failed, in the way that juju does.
func (p *Printer) Error(err error) {
	if failures, several := errors.AsType[model.Errors](err); several {
		for _, failure := range failures {
			p.Error(failure)
		}
		return
	}
	lines := strings.Split(strings.TrimSpace(p.describeError(err)), "\n")
	p.marked("", red, "ERROR", lines[0])
	for _, line := range lines[1:] {
		p.Line(line)
	}
	failures, _ := errors.AsType[ready.Failures](err)
	if i := slices.IndexFunc(failures, func(f ready.Failure) bool { return f.Cause == ready.Hook }); i >= 0 {
		p.hint(fmt.Sprintf("juju debug-log shows why %s failed; --retry 1 runs the hook again", failures[i].Object.Name))
	}
}

// describeError adds what a wait that was cut short was waiting for, or what is still to do.
func (o Options) describeError(err error) string {
	if failures, several := errors.AsType[model.Errors](err); several {
		return strings.Join(each(failures, func(f model.Error) string { return o.describeError(f) }), "\n")
	}
	if failure, named := errors.AsType[model.Error](err); named {
		return failure.Model + ": " + o.describeError(failure.Err)
	}
	if shortfall, found := errors.AsType[*approval.Shortfall](err); found {
		return fmt.Sprintf("%v:\n  %s\n%s", err, strings.Join(each(o.describeEffects(shortfall.Effects), Clean), "\n  "), shortfallAdvice)
	}
	if failures, found := errors.AsType[ready.Failures](err); found && o.overflows(len(failures)) {
		return fmt.Sprintf("%d things are in error:\n  %s", len(failures), strings.Join(o.onOneScreen(each(failures, ready.Failure.Error)), "\n  "))
	}
	unmet, cutShort := errors.AsType[*ready.Unmet](err)
	if !cutShort {
		return err.Error()
	}
	text := fmt.Sprintf("%v, while waiting for:\n  %s", err, strings.Join(o.listPending(unmet.Pending), "\n  "))
	if flag := acceptingFlag(unmet.Pending); flag != "" {
		text += "\n" + acceptAdvice + " " + flag
	}
	return text
}

// listPending words what holds a wait up. What needs the operator comes first.
func (o Options) listPending(pending []ready.Pending) []string {
	urgent, rest := filter.Split(pending, func(p ready.Pending) bool { return isTrouble(p) || isBlocked(p) })
	return o.onOneScreen(each(slices.Concat(urgent, rest), describePending))
}

// linesOnOneScreen leaves room for each to wrap, and for a heading.
const linesOnOneScreen = 8

// overflows reports whether a list would push its heading off a terminal. A log gets all of it.
func (o Options) overflows(lines int) bool {
	return o.Columns > 0 && lines > linesOnOneScreen
}

// onOneScreen cleans a list of things in the model's status, and cuts it short if it overflows.
func (o Options) onOneScreen(lines []string) []string {
	if !o.overflows(len(lines)) {
		return each(lines, Clean)
	}
	const shown = linesOnOneScreen - 1
	return append(each(lines[:shown], Clean), fmt.Sprintf("and %d more, which juju status shows", len(lines)-shown))
}

const acceptAdvice = "To count those workloads as ready, add"

// acceptingFlag returns the flag under which the pending workloads would be ready, if there are any.
func acceptingFlag(pending []ready.Pending) string {
	entries := each(ready.Acceptances(pending), func(a ready.Acceptance) string { return a.Application + ":" + string(a.Status) })
	if len(entries) == 0 {
		return ""
	}
	return "--accept-status " + strings.Join(entries, ",")
}
