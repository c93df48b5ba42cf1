package facades

import (
	"strconv"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type action struct {
	Tag        string           `json:"tag"`
	Receiver   string           `json:"receiver"`
	Name       string           `json:"name"`
	Parameters charm.Parameters `json:"parameters,omitempty"`
}

// actionResult always has its times, which are those of year 1 until they are known.
type actionResult struct {
	failure
	Action    *action            `json:"action,omitempty"`
	Enqueued  time.Time          `json:"enqueued"`
	Started   time.Time          `json:"started"`
	Completed time.Time          `json:"completed"`
	Status    state.ActionStatus `json:"status,omitempty"`
	Message   string             `json:"message,omitempty"`
	Output    map[string]any     `json:"output,omitempty"`
}

type actionResults struct {
	Results []actionResult `json:"results,omitempty"`
}

const actionPrefix = "action-"

func (c *caller) actionResultOf(a *state.Action) actionResult {
	return actionResult{
		Action:   &action{actionPrefix + strconv.Itoa(a.ID), value.UnitKind.Tag(a.Unit.Name), a.Name, a.Parameters},
		Enqueued: c.actionTime(a.Enqueued), Started: c.actionTime(a.Started), Completed: c.actionTime(a.Completed),
		Status: a.Status, Message: a.Message, Output: a.Output,
	}
}

// actionTime is to the second on Juju 3. Read in Juju's source.
func (c *caller) actionTime(t time.Time) time.Time {
	if c.model.Rules.Tasks {
		return t.UTC()
	}
	return t.UTC().Round(time.Second)
}

var errBadID = state.NotFound.Errorf("id not found")

func findAction(s *state.State, tag string) (*state.Action, error) {
	number, tagged := strings.CutPrefix(tag, actionPrefix)
	id, err := strconv.Atoi(number)
	if !tagged || err != nil {
		return nil, errBadID
	}
	return s.Action(id)
}

// actions does not tell a bad tag from an action that is not there. Read in Juju's source.
func (c *caller) actions(args entities) (actionResults, error) {
	return state.Get(c.model, func(s *state.State) (actionResults, error) {
		return actionResults{each(args.Entities, func(e entity) actionResult {
			a, err := findAction(s, e.Tag)
			if err != nil {
				return actionResult{failure: failed(errBadID)}
			}
			return c.actionResultOf(a)
		})}, nil
	})
}

func (c *caller) cancelActions(args entities) (actionResults, error) {
	return state.Get(c.model, func(s *state.State) (actionResults, error) {
		return actionResults{each(args.Entities, func(e entity) actionResult {
			a, err := findAction(s, e.Tag)
			if err != nil {
				return actionResult{failure: failed(err)}
			}
			s.CancelAction(a)
			return c.actionResultOf(a)
		})}, nil
	})
}

type actionSpec struct {
	Description    string       `json:"description"`
	Params         charm.Schema `json:"params"`
	Parallel       bool         `json:"parallel,omitempty"`
	ExecutionGroup string       `json:"execution-group,omitempty"`
}

func actionSpecOf(a charm.Action) actionSpec {
	return actionSpec{Description: a.Description, Params: a.Schema}
}

type applicationActions struct {
	failure
	Tag     string                `json:"application-tag,omitempty"`
	Actions map[string]actionSpec `json:"actions,omitempty"`
}

func (c *caller) applicationsCharmsActions(args entities) (results[applicationActions], error) {
	return results[applicationActions]{each(args.Entities, func(e entity) applicationActions {
		if _, err := value.ApplicationKind.ID(e.Tag); err != nil {
			return applicationActions{failure: failed(errBadID)}
		}
		specs, err := withApplication(c, e.Tag, func(s *state.State, app *state.Application) map[string]actionSpec {
			return convert(s.Actions(app.Charm), actionSpecOf)
		})
		return applicationActions{failed(err), e.Tag, specs}
	})}, nil
}

type charmActions struct {
	Specs map[string]actionSpec `json:"specs,omitempty"`
}

func (c *caller) charmActionsOf(ch *state.Charm) charmActions {
	return charmActions{convert(c.model.Actions(ch), func(a charm.Action) actionSpec {
		spec := actionSpecOf(a)
		if c.release.actionGroups {
			spec.Parallel, spec.ExecutionGroup = a.Parallel, a.ExecutionGroup
		}
		return spec
	})}
}
