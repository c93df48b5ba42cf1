package state

import (
	"cmp"
	"slices"
	"strconv"
	"time"
)

// Operation holds the actions that one call enqueued.
type Operation struct {
	ID      int
	Summary string
	// Refusals holds the errors of the actions that Juju 3 refused.
	Refusals []string
	Enqueued time.Time
	Actions  []*Action
}

// nextTask numbers operations and actions from one sequence, which on Juju 3 starts at 1.
// Read in Juju's source. That it starts at 0 on Juju 4, as its others do, is assumed.
func (s *State) nextTask() int {
	if s.Rules.Tasks {
		return s.next("task")
	}
	return s.next("task") + 1
}

// AddOperation adds one that has no actions yet.
func (s *State) AddOperation(summary string) *Operation {
	op := &Operation{ID: s.nextTask(), Summary: summary, Enqueued: time.Now()}
	s.Operations = append(s.Operations, op)
	return op
}

// Times returns when the first action began, and when the last ended. Each is zero until then.
func (op *Operation) Times() (started, completed time.Time) {
	for _, action := range op.Actions {
		if !action.Started.IsZero() && (started.IsZero() || action.Started.Before(started)) {
			started = action.Started
		}
		if action.Completed.After(completed) {
			completed = action.Completed
		}
	}
	if slices.ContainsFunc(op.Actions, func(a *Action) bool { return !a.Over() }) {
		return started, time.Time{}
	}
	return started, completed
}

func (op *Operation) has(status ActionStatus) bool {
	return slices.ContainsFunc(op.Actions, func(a *Action) bool { return a.Status == status })
}

// Status is running from the start of the first action to the end of the last, and then
// the worst of theirs. Read in the source of Juju 3, but for the places of error and aborted.
func (op *Operation) Status() ActionStatus {
	switch started, completed := op.Times(); {
	case completed.IsZero() && started.IsZero():
		return ActionPending
	case completed.IsZero():
		return ActionRunning
	}
	for _, status := range []ActionStatus{ActionError, ActionFailed, ActionAborted, ActionCancelled} {
		if op.has(status) {
			return status
		}
	}
	if len(op.Refusals) > 0 {
		return ActionError
	}
	return ActionCompleted
}

// OperationQuery chooses operations. An empty list allows anything.
type OperationQuery struct {
	// Applications, Units and Machines together say where an action may be.
	Applications, Units, Machines []string
	Names                         []string
	Statuses                      []ActionStatus
}

// A Match is an operation that a query found, and the actions to show of it.
type Match struct {
	*Operation
	Shown []*Action
}

// FindOperations orders them by their IDs as text, so 10 comes before 2. Read in Juju's source.
func (s *State) FindOperations(q OperationQuery) (matches []Match, err error) {
	match := q.matchTasks
	if !s.Rules.Tasks {
		if q.Units, err = s.unitsOf(q); err != nil {
			return nil, err
		}
		q.Applications = nil
		match = q.matchOperation
	}
	for _, op := range s.Operations {
		if shown := match(op); len(shown) > 0 {
			matches = append(matches, Match{op, shown})
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Compare(strconv.Itoa(a.ID), strconv.Itoa(b.ID)) })
	return matches, nil
}

// unitsOf takes an application for its present units, and a query that names nothing for
// every application. So one that has no units filters nothing out. Read in the source of Juju 3.
func (s *State) unitsOf(q OperationQuery) ([]string, error) {
	units, applications := slices.Clone(q.Units), q.Applications
	if len(q.Applications)+len(q.Units)+len(q.Machines)+len(q.Names) == 0 {
		applications = sortedKeys(s.Applications)
	}
	for _, name := range applications {
		app, err := s.Application(name)
		if err != nil {
			return nil, err
		}
		for _, unit := range app.Units {
			units = append(units, unit.Name)
		}
	}
	return units, nil
}

// matchOperation goes by the operation's status, and shows only the actions that match.
// Read in the source of Juju 3.
func (q OperationQuery) matchOperation(op *Operation) (shown []*Action) {
	for _, action := range op.Actions {
		if q.covers(action) && allows(q.Statuses, op.Status()) {
			shown = append(shown, action)
		}
	}
	return shown
}

// matchTasks goes by the status of each action, and shows them all if one matches. Read
// in the source of Juju 4.
func (q OperationQuery) matchTasks(op *Operation) []*Action {
	if slices.ContainsFunc(op.Actions, func(a *Action) bool { return q.covers(a) && allows(q.Statuses, a.Status) }) {
		return op.Actions
	}
	return nil
}

func (q OperationQuery) covers(a *Action) bool {
	anywhere := len(q.Applications)+len(q.Units)+len(q.Machines) == 0
	there := slices.Contains(q.Units, a.Unit.Name) || slices.Contains(q.Applications, a.Unit.Application.Name)
	return (anywhere || there) && allows(q.Names, a.Name)
}

func allows[T comparable](filter []T, v T) bool {
	return len(filter) == 0 || slices.Contains(filter, v)
}
