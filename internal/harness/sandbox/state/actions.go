package state

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
)

// ActionStatus says how far an action or an operation has got.
type ActionStatus string

// The statuses. Only the first three can still change.
const (
	ActionPending   ActionStatus = "pending"
	ActionRunning   ActionStatus = "running"
	ActionAborting  ActionStatus = "aborting"
	ActionCompleted ActionStatus = "completed"
	ActionFailed    ActionStatus = "failed"
	ActionCancelled ActionStatus = "cancelled"
	ActionAborted   ActionStatus = "aborted"
	ActionError     ActionStatus = "error"
)

// Action is one run of a charm's action on one unit. Juju also calls it a task.
type Action struct {
	ID   int
	Unit *Unit
	Name string
	// Parameters and Output are replaced, and never changed in place.
	Parameters charm.Parameters
	Output     map[string]any
	Status     ActionStatus
	Message    string

	Enqueued, Started, Completed time.Time
}

// Over reports whether the action's status is final.
func (a *Action) Over() bool {
	return a.Status != ActionPending && a.Status != ActionRunning && a.Status != ActionAborting
}

// Begin records that an agent has taken the action up.
func (a *Action) Begin() { a.Status, a.Started = ActionRunning, time.Now() }

// Finish gives the action its final status.
func (a *Action) Finish(status ActionStatus, message string) {
	a.Status, a.Message, a.Completed = status, message, time.Now()
	a.Unit.Actions = without(a.Unit.Actions, a)
}

// Actions returns a charm's actions as the release reads them. On Juju 4 one takes no
// undeclared parameter unless the charm says so. Read in its source, and reported of 4.0.0.
func (id Identity) Actions(ch *Charm) charm.Actions {
	if id.Rules.ClosedParameters {
		return ch.Actions.Closed()
	}
	return ch.Actions
}

// Action finds an action.
func (s *State) Action(id int) (*Action, error) {
	for _, op := range s.Operations {
		if i := slices.IndexFunc(op.Actions, func(a *Action) bool { return a.ID == id }); i >= 0 {
			return op.Actions[i], nil
		}
	}
	// Both forms were read in Juju's source.
	return nil, s.Rules.Wording(NotFound.Errorf(`action "%d" not found`, id), NotFound.Errorf("action %d not found", id))
}

// Enqueue adds an action to an operation, even for a unit that is dying or has no agent.
// Juju 3 checks it first, and then adds the defaults. Juju 4 leaves the parameters to the
// agent. Read in their source. That Juju 3 keeps one that it refuses, as an error, is assumed.
func (s *State) Enqueue(op *Operation, unit *Unit, name string, given charm.Parameters) (*Action, error) {
	action := &Action{ID: s.nextTask(), Unit: unit, Name: name, Parameters: given, Status: ActionPending, Enqueued: time.Now()}
	op.Actions, unit.Actions = append(op.Actions, action), append(unit.Actions, action)
	if s.Rules.Tasks {
		return action, nil
	}
	schema, err := schemaFor(unit, name)
	if err == nil {
		err = schema.Check(given)
	}
	if err != nil {
		action.Finish(ActionError, err.Error())
		return nil, err
	}
	action.Parameters = schema.WithDefaults(given)
	return action, nil
}

// schemaFor goes by the charm that the unit runs, and by its application's only before it
// has one. So after a refresh a new action is refused for a while. Read in the source of Juju 3.
func schemaFor(unit *Unit, name string) (charm.Schema, error) {
	ch := cmp.Or(unit.Charm, unit.Application.Charm)
	action, defined := ch.Actions[name]
	switch {
	case name == "":
		return nil, errors.New("no action name given")
	case len(ch.Actions) == 0:
		return nil, fmt.Errorf("no actions defined on charm %q", ch.URL)
	case !defined:
		return nil, fmt.Errorf("action %q not defined on unit %q", name, unit.Name)
	}
	return action.Schema, nil
}

// CancelAction ends a pending action, and asks the agent to end one that is running. Any
// other stays as it is. Only Juju 3 leaves a message. Read in Juju's source.
func (s *State) CancelAction(a *Action) {
	switch {
	case a.Status == ActionRunning:
		a.Status = ActionAborting
	case a.Status == ActionPending && s.Rules.Tasks:
		a.Finish(ActionCancelled, "")
	case a.Status == ActionPending:
		a.Finish(ActionCancelled, "action cancelled via the API")
	}
}

// releaseActions cancels what a removed unit has not finished. Juju 4 forgets all of its
// actions, and any operation that is left with none. Read in Juju's source.
func (s *State) releaseActions(unit *Unit) {
	for _, action := range unit.Actions {
		action.Finish(ActionCancelled, "unit removed")
	}
	if !s.Rules.Tasks {
		return
	}
	for _, op := range s.Operations {
		op.Actions = slices.DeleteFunc(op.Actions, func(a *Action) bool { return a.Unit == unit })
	}
	s.Operations = slices.DeleteFunc(s.Operations, func(op *Operation) bool { return len(op.Actions) == 0 })
}
