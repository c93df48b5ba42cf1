package ready

import (
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// saas does not mind one that is blocked or waiting. That is its own model's business.
func (j *judge) saas() {
	for _, name := range j.goal.Saas {
		switch saas, o := j.snapshot.Saas[name], object.Saas(name); {
		case saas == nil:
			j.waitFor(Pending{Reason: Missing, Object: o})
		case saas.Dying:
			j.waitFor(Pending{Reason: Leaving, Object: o})
		case saas.Terminated():
			j.fail(Failure{Object: o, Cause: Withdrawn, Status: saas.Status})
		case saas.Status.Value == status.Error:
			j.fail(Failure{Object: o, Cause: Remote, Status: saas.Status})
		}
	}
}

func (j *judge) relations() {
	// Each relation is filed under every way in which a bundle could write it.
	live := map[object.Relation][]model.Relation{}
	for _, r := range j.snapshot.Relations {
		for _, a := range []object.Endpoint{r.Ends[0], {Application: r.Ends[0].Application}} {
			for _, b := range []object.Endpoint{r.Ends[1], {Application: r.Ends[1].Application}} {
				live[object.Between(a, b)] = append(live[object.Between(a, b)], r)
			}
		}
	}
	judged := map[object.Relation]bool{}
	for _, wanted := range j.goal.Relations {
		if live[wanted] == nil && j.canRelate(wanted[0].Application) && j.canRelate(wanted[1].Application) {
			j.waitFor(Pending{Reason: Missing, Object: wanted.Object()})
		}
		for _, r := range live[wanted] {
			if r.OutOfService() && !judged[r.ID()] {
				judged[r.ID()] = true
				j.outOfService(r)
			}
		}
	}
}

func (j *judge) outOfService(r model.Relation) {
	switch o := r.ID().Object(); r.Status.Value {
	case status.Broken:
		j.waitFor(Pending{Reason: Leaving, Object: o})
	case status.Error:
		j.fail(Failure{Object: o, Cause: Remote, Status: r.Status})
	default:
		j.fail(Failure{Object: o, Cause: Withdrawn, Status: r.Status})
	}
}

func (j *judge) canRelate(name string) bool {
	return j.snapshot.Applications[name] != nil || j.snapshot.Saas[name] != nil
}
