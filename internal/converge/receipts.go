package converge

import (
	"slices"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// receipts is a list of accepted changes. It is safe for concurrent use, as a plan's
// waits run beside its changes.
type receipts struct {
	mu  sync.Mutex
	all []*plan.Receipt
}

func (rs *receipts) add(r plan.Receipt) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.all = append(rs.all, &r)
}

func (rs *receipts) list() []*plan.Receipt {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return slices.Clone(rs.all)
}

func (rs *receipts) drop(settled []*plan.Receipt) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.all = filter.Without(rs.all, settled)
}

// handOver drops the changes of earlier rounds that the model shows, and those that
// the next plan makes again. That leaves what no plan mends, such as a misplaced unit.
func (rs *receipts) handOver(now *model.Snapshot, next *plan.Plan) {
	earlier := rs.list()
	if len(earlier) == 0 {
		return
	}
	planned := approval.Of(next)
	abandoned := func(e approval.Effect) bool { return !planned.Retries(e) }
	rs.drop(filter.Keep(earlier, func(r *plan.Receipt) bool { return !slices.ContainsFunc(approval.StillToDo(*r, now), abandoned) }))
}
