package converge

import (
	"errors"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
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
	// Deployment is the name that it was saved under, if any.
	Deployment string
}

var errStalePlan = errors.New("the saved plan is stale")

// Check returns an error if a fresh plan may not be applied, and how that plan
// differs from the reviewed one.
func (r *Reviewed) Check(p *plan.Plan, now *model.Snapshot) (approval.Difference, error) {
	difference := r.compare(p)
	if !r.SameBundle {
		return difference, fmt.Errorf("%w: the bundle, or a file that it includes, has changed; save a new plan", errStalePlan)
	}
	if len(difference.Excess) > 0 {
		return approval.Difference{Excess: difference.Excess}, fmt.Errorf("%w: this run needs changes that it does not list; save a new plan", errStalePlan)
	}
	if undone := approval.Undone(difference.Missing, p, now, r.Deployment); len(undone) > 0 && !p.Partial {
		return approval.Difference{Undone: undone}, fmt.Errorf("%w: the model has changed, and this run would not do all that it lists; save a new plan", errStalePlan)
	}
	return approval.Difference{}, nil
}

func (r *Reviewed) compare(p *plan.Plan) approval.Difference {
	unread := approval.Unread{Approved: r.Unread}
	if r.SameBundle {
		unread.Later = p.UnreadApplications()
	}
	return r.Approval.Compare(p).WithoutSpelling(unread)
}

func (r *Reviewed) allows(p *plan.Plan) bool {
	return len(r.compare(p).Excess) == 0
}

// removesSecrets counts their grants too. It is false if r is nil.
func (r *Reviewed) removesSecrets() bool {
	return r != nil && slices.ContainsFunc(r.Approval.Effects, func(e approval.Effect) bool {
		return (e.Verb == approval.Remove || e.Verb == approval.Revoke) && e.Object.Kind == object.KindSecret
	})
}

// earmarked returns, by live host, the applications that get a unit there.
func (r *Reviewed) earmarked() map[string][]string {
	applications := map[string][]string{}
	for _, e := range r.Approval.Effects {
		if host := e.Place.Machine; e.Verb == approval.AddUnit && host != "" {
			applications[host] = natural.Sorted(append(applications[host], e.Object.Name))
		}
	}
	return applications
}
