package facades

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type actionsToEnqueue struct {
	Actions []action `json:"actions"`
}

type enqueuedActions struct {
	Operation string         `json:"operation"`
	Actions   []actionResult `json:"actions,omitempty"`
}

const leaderSuffix = "/leader"

// enqueueOperation heeds no block. Read in Juju's source.
func (c *caller) enqueueOperation(args actionsToEnqueue) (enqueuedActions, error) {
	return state.Get(c.model, func(s *state.State) (enqueuedActions, error) {
		if s.Rules.Tasks {
			return c.enqueueTasks(s, args.Actions)
		}
		return c.enqueueActions(s, args.Actions), nil
	})
}

// enqueueActions always makes an operation, and refuses each action in its own item.
// Read in the source of Juju 3.
func (c *caller) enqueueActions(s *state.State, asked []action) enqueuedActions {
	op := s.AddOperation(summaryOf(asked))
	return enqueuedActions{operationTag(op), each(asked, func(arg action) actionResult {
		var a *state.Action
		unit, err := receiverOf(s, arg.Receiver)
		if err == nil {
			a, err = s.Enqueue(op, unit, arg.Name, arg.Parameters)
		}
		if err != nil {
			op.Refusals = append(op.Refusals, err.Error())
			return actionResult{failure: failed(err)}
		}
		return c.actionResultOf(a)
	})}
}

func summaryOf(asked []action) string {
	names := slices.Compact(each(asked, func(a action) string { return a.Name }))
	if len(names) > 1 {
		names = []string{"multiple actions"}
	}
	receivers := each(asked, func(a action) string { return a.Receiver })
	return strings.Join(names, "") + " run on " + strings.Join(receivers, ",")
}

// receiverOf finds the unit that a tag or APP/leader means. The words were read in Juju's
// source, but for the cause that Juju 4 gives when there is no leader.
func receiverOf(s *state.State, receiver string) (*state.Unit, error) {
	if name, ok := strings.CutSuffix(receiver, leaderSuffix); ok {
		if app := s.Applications[name]; app != nil && app.Leader != nil {
			return app.Leader, nil
		}
		return nil, s.Rules.Wording(fmt.Errorf("could not determine leader for %q", name),
			fmt.Errorf("getting leader unit for %s: no leader", name))
	}
	name, err := value.UnitKind.ID(receiver)
	if err != nil {
		return nil, s.Rules.Wording(state.NotValid.Errorf("%s not valid", receiver), err)
	}
	unit, err := s.Unit(name)
	if err != nil {
		return nil, s.Rules.Wording(state.NotFound.Errorf("%s not found", receiver),
			fmt.Errorf("linking task to unit: getting unit UUID for %q: %s", name, err.Error()))
	}
	return unit, nil
}

// enqueueTasks refuses only a receiver in its item, and all else for the whole call. Its
// reply repeats neither an action's name nor its parameters. Read in the source of Juju 4.
func (c *caller) enqueueTasks(s *state.State, asked []action) (reply enqueuedActions, _ error) {
	application, err := soleApplication(asked)
	if err != nil {
		return reply, err
	}
	var op *state.Operation
	if slices.ContainsFunc(asked, func(arg action) bool { return namesUnit(s, arg.Receiver) }) {
		if op, err = addTaskOperation(s, application, asked[0].Name); err != nil {
			return reply, fmt.Errorf("adding action operation: adding action operation: %w", err)
		}
		reply.Operation = operationTag(op)
	}
	reply.Actions = each(asked, func(arg action) actionResult {
		var a *state.Action
		unit, err := receiverOf(s, arg.Receiver)
		if err == nil {
			a, err = s.Enqueue(op, unit, asked[0].Name, asked[0].Parameters)
		}
		if err != nil {
			return actionResult{failure: failed(err)}
		}
		result := c.actionResultOf(a)
		result.Action.Name, result.Action.Parameters = "", nil
		return result
	})
	return reply, nil
}

// namesUnit reports whether a receiver is a unit's tag, or stands for a leader that exists.
func namesUnit(s *state.State, receiver string) bool {
	_, badTag := value.UnitKind.ID(receiver)
	_, absent := receiverOf(s, receiver)
	return badTag == nil || absent == nil
}

// soleApplication holds a call to one action, on the units of one application. Read in
// the source of Juju 4.
func soleApplication(asked []action) (string, error) {
	if len(asked) == 0 {
		return "", errors.New("no actions specified")
	}
	first := asked[0]
	var applications []string
	for _, arg := range asked {
		switch {
		case arg.Name != first.Name:
			return "", fmt.Errorf("action name mismatch: %q != %q", first.Name, arg.Name)
		case arg.Parameters.String() != first.Parameters.String():
			return "", fmt.Errorf("parameters mismatch: %v != %v", map[string]any(first.Parameters), map[string]any(arg.Parameters))
		}
		if name, ok := strings.CutSuffix(arg.Receiver, leaderSuffix); ok {
			applications = append(applications, name)
		} else if unit, err := value.UnitKind.ID(arg.Receiver); err == nil {
			name, _, _ := strings.Cut(unit, "/")
			applications = append(applications, name)
		}
	}
	if applications = sortedSet(applications); len(applications) > 1 {
		return "", errors.New("actions must be run on units from the same application")
	}
	return strings.Join(applications, ""), nil
}

// addTaskOperation looks for the action in the application's charm, whichever its units
// run. Read in the source of Juju 4.
func addTaskOperation(s *state.State, application, name string) (*state.Operation, error) {
	app := s.Applications[application]
	if app == nil {
		return nil, fmt.Errorf("getting charm UUID for application %q: application %[1]q not found", application)
	}
	if _, defined := app.Charm.Actions[name]; !defined {
		return nil, fmt.Errorf("inserting operation action: inserting action %q for charm %q and operation %q",
			name, s.UUIDOf(app.Charm.URL.String()), s.UUIDOf(name))
	}
	return s.AddOperation(fmt.Sprintf("action %q", name)), nil
}
