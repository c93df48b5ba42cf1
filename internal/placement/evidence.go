package placement

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// evidence returns the test of whether a unit may show where one of the unbound
// bundle machines is. It may not if some other slot accounts for it.
func (b *binder) evidence(bound map[string]*model.Machine) func(*model.Unit) bool {
	created, explained := b.createdForSlots(), b.seat(bound).explained()
	return func(u *model.Unit) bool {
		t := b.tenantNamed[u.Application()]
		return t != nil && !explained[u] && !created[[2]string{t.Name, model.HostOf(u.Machine)}] && !t.numberedForNew(u)
	}
}

// createdForSlots returns the pairs of application and machine that a "new"
// slot accounts for.
func (b *binder) createdForSlots() map[[2]string]bool {
	pairs := map[[2]string]bool{}
	for _, t := range b.tenants {
		if slices.ContainsFunc(t.To, func(to bundle.Placement) bool { return to.Target == bundle.OnNew }) {
			for _, id := range b.Model.Record.Created[t.Name] {
				pairs[[2]string{t.Name, id}] = true
			}
		}
	}
	return pairs
}

// numberedForNew reports whether a unit's number names a "new" slot that it
// suits. While an application is short of units, it is taken to fill that slot.
func (t *tenant) numberedForNew(u *model.Unit) bool {
	if len(t.live) >= len(t.slots) || u.Number() >= len(t.slots) {
		return false
	}
	to := t.slots[u.Number()].to
	return to.Target == bundle.OnNew && to.Container == model.ContainerOf(u.Machine)
}

// explained returns the units that are just where their slots say, whatever the
// unbound machines turn out to be.
func (s *seating) explained() map[*model.Unit]bool {
	sure, explained := map[*slot]bool{}, map[*model.Unit]bool{}
	for _, t := range s.tenants {
		unsettled := slices.ContainsFunc(t.slots, func(sl *slot) bool { return s.wants[sl].kind == nowhereYet })
		for _, sl := range t.slots {
			switch u, w := s.occupant[sl], s.wants[sl]; {
			case u == nil:
			case !s.satisfies(u, w):
				sure[sl] = !unsettled
			case !w.exact():
				// A loose slot may have taken a unit that belongs on an unbound machine.
				sure[sl] = !unsettled || u.Number() == sl.index
			case sl.leader == nil || sure[sl.leader]:
				sure[sl], explained[u] = true, true
			}
		}
	}
	return explained
}
