package placement

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// siting gives the free slots their sites.
type siting struct {
	*seating
	live   map[string]*Site
	named  map[string]*Site
	siteOf map[*slot]*Site
	// idle holds, by application, the machines made for it that it has not used.
	idle map[string][]*model.Machine
}

func (b *binder) makeSites(seats *seating) {
	s := &siting{
		seating: seats,
		live:    map[string]*Site{}, named: map[string]*Site{}, siteOf: map[*slot]*Site{}, idle: b.idleMachines(),
	}
	for _, t := range b.tenants {
		for _, sl := range t.slots {
			if t.missing > 0 && s.occupant[sl] == nil {
				s.addUnit(sl)
			}
		}
	}
	s.reportLiveUnits()
	// The bundle's machines go first and in order, so that a fresh model numbers
	// them as the bundle does.
	slices.SortStableFunc(b.layout.Sites, func(x, y *Site) int {
		switch {
		case x.Binding != nil && y.Binding != nil:
			return natural.Compare(x.Binding.ID, y.Binding.ID)
		case x.Binding != nil:
			return -1
		case y.Binding != nil:
			return 1
		}
		return 0
	})
}

func (b *binder) idleMachines() map[string][]*model.Machine {
	bound := map[*model.Machine]bool{}
	for _, binding := range b.layout.Bindings {
		bound[binding.Machine] = true
	}
	idle := map[string][]*model.Machine{}
	for application, ids := range b.Model.Record.Created {
		for _, id := range ids {
			if m := b.Model.Machines[id]; m != nil && !bound[m] && unwell(m) == "" && len(m.AllUnits()) == 0 {
				idle[application] = append(idle[application], m)
			}
		}
	}
	return idle
}

func (s *siting) addUnit(sl *slot) {
	unit := &Unit{Application: sl.tenant.Name, To: sl.to}
	site := s.target(sl, unit)
	if site == nil {
		return
	}
	if sl.to.Container != "" {
		host := site.Top()
		if m := host.Machine; m != nil && model.HostOf(m.ID) != m.ID {
			// Containers do not nest: beside one means on its host.
			host = s.liveSite(model.HostOf(m.ID))
		}
		site = s.add(&Site{Application: unit.Application, Host: host, Container: sl.to.Container, at: sl.to.At})
		host.Containers = append(host.Containers, site)
	}
	unit.Site, s.siteOf[sl] = site, site
	site.Units = append(site.Units, unit)
	s.layout.Units = append(s.layout.Units, unit)
}

// target returns the site that a slot's entry names, or nil after an error.
func (s *siting) target(sl *slot, unit *Unit) *Site {
	own := &Site{Application: unit.Application, at: sl.to.At}
	switch to := sl.to; to.Target {
	case bundle.Unplaced:
		own.Chosen = true
		return s.add(own)
	case bundle.OnMachine:
		return s.boundSite(s.bindingOf[to.Name])
	case bundle.OnHost:
		return s.namedSite(own, to)
	case bundle.InZone:
		own.Directive = "zone=" + to.Name
		return s.ownSite(own, to, want{kind: inZone, name: to.Name})
	case bundle.OnNew:
		return s.ownSite(own, to, want{kind: onAnyNew})
	}
	return s.besideSite(sl, unit)
}

func (s *siting) besideSite(sl *slot, unit *Unit) *Site {
	beside := sl.anchor
	if sl.leader != nil {
		beside = s.occupant[sl.leader]
	}
	switch {
	case beside != nil && s.Model.Machines[beside.Machine] != nil:
		unit.Beside = beside.Name
		s.warnOfStringOrder(sl, beside.Name)
		return s.liveSite(beside.Machine)
	case sl.leader == nil || beside != nil:
		s.reportNoAnchor(sl)
	case s.Skip[sl.to.Name]:
		s.problems.Errorf(sl.to.At, "cannot place %s at %q: that unit does not exist, and %s is left out of this run", unit.Application, sl.to, sl.to.Name)
	}
	return s.siteOf[sl.leader]
}

func (s *siting) add(site *Site) *Site {
	s.layout.Sites = append(s.layout.Sites, site)
	return site
}

func (s *siting) liveSite(id string) *Site {
	if s.live[id] == nil {
		s.live[id] = s.add(&Site{Machine: s.Model.Machines[id]})
	}
	return s.live[id]
}

func (s *siting) boundSite(binding *Binding) *Site {
	switch {
	case binding.Site != nil:
	case binding.Machine != nil:
		binding.Site = s.liveSite(binding.Machine.ID)
	default:
		binding.Site = s.add(&Site{at: binding.spec.At})
	}
	if binding.Site.Binding == nil {
		binding.Site.Binding = binding
	}
	return binding.Site
}

// namedSite is the machine with a hostname, which the cloud is asked for if the
// model does not have it yet.
func (s *siting) namedSite(own *Site, to bundle.Placement) *Site {
	name := to.Name
	if s.named[name] != nil {
		return s.named[name]
	}
	switch found := slices.DeleteFunc(s.answering(name), func(m *model.Machine) bool { return m.Dying }); len(found) {
	case 0:
		own.Directive = name
		s.named[name] = s.ownSite(own, to, want{kind: onNamedHost, name: name})
	case 1:
		s.named[name] = s.liveSite(found[0].ID)
	default:
		s.problems.Errorf(own.at, "more than one machine answers to %q", name).Hintf("they are %s", listMachines(found))
	}
	return s.named[name]
}

// ownSite is a machine for one unit. One that an earlier run made for the same
// application, and that stands idle, is as good as a new one.
func (s *siting) ownSite(own *Site, to bundle.Placement, w want) *Site {
	app := s.Bundle.Applications[own.Application]
	wanted := s.layout.statedPlatform(app)
	if to.Container != "" {
		// A container brings its own base.
		wanted = model.Platform{Arch: wanted.Arch}
	}
	idle := s.idle[app.Name]
	for i, m := range idle {
		fits := m.Hardware.Arch == nil || hardwareOf(app.Constraints.Value).fits(m)
		if fits && suits(wanted, m) && s.satisfies(&model.Unit{Machine: m.ID}, w) {
			s.idle[app.Name] = slices.Delete(idle, i, i+1)
			return s.liveSite(m.ID)
		}
	}
	return s.add(own)
}

// reportLiveUnits passes on the units that are not as the bundle would have them.
func (s *siting) reportLiveUnits() {
	if s.problems.Errors() > 0 {
		// With a binding in doubt, advice to remove a unit could be wrong.
		return
	}
	rebound := map[*Binding]bool{}
	for _, sl := range s.misplaced {
		if s.Skip[sl.tenant.Name] {
			continue
		}
		u := s.occupant[sl]
		s.layout.Misplaced = append(s.layout.Misplaced, Misplaced{Unit: u, To: sl.to})
		if b := s.bindingOf[sl.to.Name]; sl.to.Target == bundle.OnMachine && !rebound[b] && (b.entry.ID != "" || b.Reason == Existing) {
			rebound[b] = true
			s.problems.Warnf(b.at(), "bundle machine %s is bound away from its units: %s stays on machine %s", b.ID, u.Name, u.Machine)
		}
	}
	for _, u := range s.surplus {
		if !s.Skip[u.Application()] {
			s.layout.Surplus = append(s.layout.Surplus, u)
		}
	}
}
