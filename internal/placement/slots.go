package placement

import (
	"fmt"
	"slices"
	"strings"

	"github.com/juju/juju/core/instance"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// tenant is an application of the bundle, with its slots and its live units.
type tenant struct {
	*bundle.Application
	slots []*slot
	// live holds the units that count: neither dying nor stranded.
	live []*model.Unit
	// missing is how many units this run adds.
	missing int
}

// slot is the place of one unit.
type slot struct {
	tenant *tenant
	index  int
	to     bundle.Placement
	// A slot beside another unit has a leader if the bundle gives that unit a
	// slot, and otherwise an anchor if the model has it.
	leader    *slot
	anchor    *model.Unit
	followers []*slot
}

// addTenant lists an application after those that it is placed beside. The
// bundle has been checked for cycles.
func (b *binder) addTenant(app *bundle.Application) *tenant {
	if t := b.tenantNamed[app.Name]; t != nil {
		return t
	}
	t := &tenant{Application: app}
	b.tenantNamed[app.Name] = t
	for i, to := range app.Slots() {
		s := &slot{tenant: t, index: i, to: to}
		if other := b.Bundle.Applications[to.Name]; to.Beside() && other != nil {
			if slots := b.addTenant(other).slots; to.Unit < len(slots) {
				s.leader = slots[to.Unit]
				s.leader.followers = append(s.leader.followers, s)
			}
		}
		if to.Beside() && s.leader == nil {
			s.anchor = b.findAnchor(to)
		}
		t.slots = append(t.slots, s)
	}
	b.takeLiveUnits(t)
	b.tenants = append(b.tenants, t)
	return t
}

func (b *binder) takeLiveUnits(t *tenant) {
	var dying, stranded []*model.Unit
	for _, u := range b.unitsOf(t.Name) {
		switch {
		case u.Principal != "":
		case u.Dying:
			dying = append(dying, u)
		case u.Stranded():
			stranded = append(stranded, u)
		default:
			t.live = append(t.live, u)
		}
	}
	if len(t.slots) > 0 && !b.Skip[t.Name] {
		t.missing = max(0, len(t.slots)-len(t.live))
		b.layout.Dying = append(b.layout.Dying, dying...)
		b.layout.Stranded = append(b.layout.Stranded, stranded...)
	}
}

func (b *binder) unitsOf(application string) []*model.Unit {
	if app := b.Model.Applications[application]; app != nil {
		return app.Units
	}
	return nil
}

func settled(u *model.Unit) bool {
	return u != nil && !u.Dying && u.Machine != ""
}

// settledUnits returns the units of an application that others can go beside.
func (b *binder) settledUnits(application string) []*model.Unit {
	units, known := b.settled[application]
	if !known {
		units = slices.DeleteFunc(slices.Clone(b.unitsOf(application)), func(u *model.Unit) bool { return !settled(u) })
		b.settled[application] = units
	}
	return units
}

// findAnchor returns the live unit that an entry means when no slot does.
func (b *binder) findAnchor(to bundle.Placement) *model.Unit {
	if to.Target == bundle.BesideUnit {
		if u := b.Model.Unit(fmt.Sprintf("%s/%d", to.Name, to.Unit)); settled(u) {
			return u
		}
		return nil
	}
	if app := b.Bundle.Applications[to.Name]; app != nil && app.Units.Stated {
		return nil
	}
	if units := b.settledUnits(to.Name); to.Unit < len(units) {
		return units[to.Unit]
	}
	return nil
}

// reportNoAnchor explains a slot beside a unit that does not exist.
func (b *binder) reportNoAnchor(s *slot) {
	to, units := s.to, model.UnitNames(b.settledUnits(s.to.Name))
	other, inBundle := b.tenantNamed[to.Name]
	switch {
	case !inBundle && b.Model.Applications[to.Name] == nil:
		b.problems.Errorf(to.At, "cannot place %s at %q: neither the bundle nor the model has an application %q", s.tenant.Name, to, to.Name).
			Suggest(to.Name, slices.Concat(natural.Keys(b.Bundle.Applications), natural.Keys(b.Model.Applications)))
	case to.Target == bundle.BesideApplication:
		have := len(units)
		if inBundle && other.Units.Stated {
			have = len(other.slots)
		}
		b.problems.Errorf(to.At, "cannot place every unit of %s at %q: %s has only %s", s.tenant.Name, to, to.Name, diag.Count(have, "unit")).
			Hintf("give %s more units, or name one unit more than once, as in %s/0", to.Name, to.Name)
	case len(units) == 0:
		b.problems.Errorf(to.At, "cannot place %s at %q: there is no such unit, and %s has none running", s.tenant.Name, to, to.Name)
	default:
		b.problems.Errorf(to.At, "cannot place %s at %q: there is no such unit", s.tenant.Name, to).
			Hintf("%s has %s", to.Name, diag.Join(units))
	}
}

// warnOfStringOrder tells users of juju-deployer where "app=N" would have led
// it to another unit.
func (b *binder) warnOfStringOrder(s *slot, chosen string) {
	if !s.to.Positional || chosen == "" {
		return
	}
	names := model.UnitNames(b.settledUnits(s.to.Name))
	slices.Sort(names)
	if s.to.Unit < len(names) && names[s.to.Unit] != chosen {
		b.problems.Warnf(s.to.At, "%s=%d means %s; juju-deployer sorted names as text and would have taken %s",
			s.to.Name, s.to.Unit, chosen, names[s.to.Unit])
	}
}

// need is a unit of an application on a machine, or in a container on its host.
type need struct {
	application string
	container   instance.ContainerType
}

// demand counts needs: those that slots make, or those that a machine meets.
type demand map[need]int

// add counts s and all that follow it. A follower with no container of its own
// shares its leader's.
func (d demand) add(s *slot, inherited instance.ContainerType) {
	if s.to.Container != "" {
		inherited = s.to.Container
	}
	d[need{s.tenant.Name, inherited}]++
	for _, follower := range s.followers {
		d.add(follower, inherited)
	}
}

// metBy counts the units of d that supply holds.
func (d demand) metBy(supply demand) int {
	met := 0
	for n, count := range d {
		met += min(count, supply[n])
	}
	return met
}

// String is equal for equal demands.
func (d demand) String() string {
	parts := make([]string, 0, len(d))
	for n, count := range d {
		parts = append(parts, fmt.Sprintf("%s:%s=%d", n.container, n.application, count))
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

func (d demand) applications() []string {
	names := make([]string, 0, len(d))
	for n := range d {
		names = append(names, n.application)
	}
	return natural.Sorted(names)
}

// supplyAt counts the chosen units on m, and in the containers of its host.
func (b *binder) supplyAt(m *model.Machine, counts func(*model.Unit) bool) demand {
	supply := demand{}
	count := func(units []*model.Unit, container instance.ContainerType) {
		for _, u := range units {
			if counts(u) {
				supply[need{u.Application(), container}]++
			}
		}
	}
	count(m.Units, "")
	if host := b.Model.Machines[model.HostOf(m.ID)]; host != nil {
		for _, c := range host.Containers {
			if c != m {
				count(c.Units, model.ContainerOf(c.ID))
			}
		}
	}
	return supply
}
