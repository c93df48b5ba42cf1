package converge

import (
	"errors"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Reviewed is a plan that was saved and approved earlier. It stands for the yes.
type Reviewed struct {
	Approval approval.Approval
	// SameBundle says that the job's bundle is the one that the plan was made from.
	// With another, a run could stay within the plan and do only part of it.
	SameBundle bool
	// Unread names the applications whose charms could not be read when it was saved.
	Unread []string
}

var errStalePlan = errors.New("the saved plan is stale")

// Check returns an error if a fresh plan may not be applied, and how that plan
// differs from the reviewed one.
func (r *Reviewed) Check(p *plan.Plan, now *model.Snapshot) (approval.Difference, error) {
	difference := r.Approval.Compare(p)
	if !r.SameBundle {
		return difference.WithoutSpelling(nil), fmt.Errorf("%w: the bundle, or a file that it includes, has changed", errStalePlan)
	}
	difference = difference.WithoutSpelling(slices.Concat(r.Unread, p.UnreadApplications()))
	if len(difference.Excess) > 0 {
		return approval.Difference{Excess: difference.Excess}, fmt.Errorf("%w: this run would do something that it does not list", errStalePlan)
	}
	if undone := approval.Undone(difference.Missing, p, now); len(undone) > 0 {
		return approval.Difference{Undone: undone}, fmt.Errorf("%w: the model has changed, and this run would not do all that it lists", errStalePlan)
	}
	return approval.Difference{}, nil
}
