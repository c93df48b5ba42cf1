package converge

import (
	"errors"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Reviewed is a plan that was saved and approved earlier. It stands for the yes.
type Reviewed struct {
	Approval approval.Approval
	// SameBundle says that the job's bundle is the one that the plan was made from.
	// With another, a run could stay within the plan and do only part of it.
	SameBundle bool
}

// Check returns an error if a fresh plan may not be applied, and how that plan
// differs from the reviewed one.
func (r *Reviewed) Check(p *plan.Plan) (approval.Difference, error) {
	difference := r.Approval.Compare(p)
	switch {
	case !r.SameBundle:
		return difference, errors.New("the saved plan is stale: the bundle, or a file that it includes, has changed")
	case len(difference.Excess) > 0:
		return approval.Difference{Excess: difference.Excess}, errors.New("the saved plan is stale: this run would do something that it does not list")
	}
	return approval.Difference{}, nil
}
