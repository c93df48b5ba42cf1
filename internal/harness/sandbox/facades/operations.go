package facades

import (
	"strconv"
	"strings"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

type operationQuery struct {
	Applications []string             `json:"applications"`
	Units        []string             `json:"units"`
	Machines     []string             `json:"machines"`
	Names        []string             `json:"actions"`
	Statuses     []state.ActionStatus `json:"status"`
	Offset       int                  `json:"offset"`
	Limit        int                  `json:"limit"`
}

type operationResults struct {
	Results   []operationResult `json:"results,omitempty"`
	Truncated bool              `json:"truncated,omitempty"`
}

type operationResult struct {
	Tag       string             `json:"operation"`
	Summary   string             `json:"summary"`
	Fail      string             `json:"fail,omitempty"`
	Enqueued  time.Time          `json:"enqueued"`
	Started   time.Time          `json:"started"`
	Completed time.Time          `json:"completed"`
	Status    state.ActionStatus `json:"status"`
	Actions   []actionResult     `json:"actions,omitempty"`
}

func operationTag(op *state.Operation) string { return "operation-" + strconv.Itoa(op.ID) }

// operationsPage is Juju 4's default limit, and its greatest. Read in its source. It stands
// for Juju 3's default too, which in an older release was 500.
const operationsPage = 50

func (c *caller) listOperations(q operationQuery) (operationResults, error) {
	if q.Limit <= 0 || q.Limit > operationsPage && c.model.Rules.Tasks {
		q.Limit = operationsPage
	}
	return state.Get(c.model, func(s *state.State) (operationResults, error) {
		matches, err := s.FindOperations(state.OperationQuery{
			Applications: q.Applications, Units: q.Units, Machines: q.Machines, Names: q.Names, Statuses: q.Statuses,
		})
		rest := matches[min(max(q.Offset, 0), len(matches)):]
		page := rest[:min(q.Limit, len(rest))]
		return operationResults{each(page, c.operationResultOf), len(page) < len(rest)}, err
	})
}

// operationResultOf leaves out each action's output. Read in Juju's source.
func (c *caller) operationResultOf(m state.Match) operationResult {
	started, completed := m.Times()
	result := operationResult{
		Tag: operationTag(m.Operation), Summary: m.Summary, Status: m.Status(),
		Enqueued: c.actionTime(m.Enqueued), Started: c.actionTime(started), Completed: c.actionTime(completed),
		Actions: each(m.Shown, func(a *state.Action) actionResult {
			shown := c.actionResultOf(a)
			shown.Output = nil
			return shown
		}),
	}
	if len(m.Refusals) > 0 {
		result.Fail = "error(s) enqueueing action(s): " + strings.Join(m.Refusals, ", ")
	}
	return result
}
