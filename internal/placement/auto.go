package placement

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/assign"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// The price of leaving a seeker without a machine outweighs all waste, so as
// many are matched as can be. Those that would otherwise fail come first.
const (
	priceOfUnplaced int64 = 1 << 42
	priceOfMachine        = 2 * priceOfUnplaced
	priceOfFailure        = 3 * priceOfUnplaced
)

// seeker is a site in want of an empty machine.
type seeker struct {
	site     *Site
	hardware hardware
	platform model.Platform
	filter   Entry
	price    int64
}

// chooseEmptyMachines serves "auto", "tag:" and "zone:" in one assignment. Lost
// machines join in even without "auto", so that their errors can offer one each.
func (b *binder) chooseEmptyMachines() {
	seekers := b.seekers()
	if len(seekers) == 0 {
		return
	}
	empty := slices.DeleteFunc(slices.Clone(b.hosts), func(m *model.Machine) bool { return b.unavailable(m) != "" })
	for i, m := range choose(seekers, empty) {
		s := seekers[i]
		switch binding := s.site.Binding; {
		case binding == nil && m != nil:
			s.site.Machine, s.site.Chosen, s.site.Auto = m, false, true
		case binding == nil:
		case binding.lost != nil && (m == nil || !b.Map.Auto):
			b.reportLost(binding, m, slices.DeleteFunc(slices.Clone(empty), func(m *model.Machine) bool { return !s.accepts(m) }))
		case m != nil:
			binding.bind(m, Auto, binding.Detail)
		case s.filter.filters():
			b.reportNoMatch(s)
		}
	}
}

func (b *binder) seekers() []*seeker {
	var seekers []*seeker
	platforms := b.layout.Platforms()
	seek := func(site *Site, filter Entry, price int64) {
		seekers = append(seekers, &seeker{site, b.hardwareFor(site), b.layout.platformOfSite(site, platforms), filter, price})
	}
	for _, binding := range b.layout.Bindings {
		switch {
		case !binding.open():
		case binding.lost != nil && binding.Site == nil:
			if !b.Map.Auto {
				seek(&Site{Binding: binding}, Entry{}, priceOfFailure)
			}
		case binding.Site == nil:
		case binding.entry.filters() || binding.lost != nil:
			seek(binding.Site, binding.entry, priceOfFailure)
		case b.Map.Auto && !binding.spec.InModel:
			seek(binding.Site, Entry{}, priceOfMachine)
		}
	}
	for _, site := range b.layout.Sites {
		if site.Chosen && b.Map.Auto {
			seek(site, Entry{}, priceOfUnplaced)
		}
	}
	return seekers
}

// unavailable says why a machine may not be chosen for anything, or nothing.
func (b *binder) unavailable(m *model.Machine) string {
	if !m.Empty() {
		return cmp.Or(unwell(m), "is not empty")
	}
	return cmp.Or(unwell(m), b.reserved[m.ID])
}

func (s *seeker) accepts(m *model.Machine) bool {
	return s.filter.admits(m) && suits(s.platform, m) && s.hardware.fits(m)
}

// objection says why the seeker does not accept m, or nothing.
func (s *seeker) objection(m *model.Machine) string {
	if !s.filter.admits(m) {
		return "does not match " + string(s.filter.By) + s.filter.Value
	}
	return cmp.Or(mismatch(s.platform, m), strings.Join(s.hardware.shortfalls(m), ", "))
}

// choose returns each seeker's machine, or nil. An application that states no
// platform must still end up on only one, so if the best assignment mixes them,
// each platform on offer is tried in turn.
func choose(seekers []*seeker, empty []*model.Machine) []*model.Machine {
	best, _ := solve(seekers, empty, model.Platform{})
	if !mixesPlatforms(seekers, best) {
		return best
	}
	least, tried := int64(assign.Forbidden), map[model.Platform]bool{}
	for _, m := range empty {
		if p := (model.Platform{Base: m.Base, Arch: m.Arch()}); !tried[p] {
			tried[p] = true
			if picks, cost := solve(seekers, empty, p); cost < least {
				best, least = picks, cost
			}
		}
	}
	chooseAgain(seekers, empty, best)
	return best
}

// chooseAgain offers the machines that are left, which are of other platforms,
// to the seekers whose applications have got none yet.
func chooseAgain(seekers []*seeker, empty, picks []*model.Machine) {
	taken, served := map[*model.Machine]bool{}, map[string]bool{}
	for i, m := range picks {
		if m != nil {
			taken[m] = true
			for _, u := range seekers[i].site.AllUnits() {
				served[u.Application] = true
			}
		}
	}
	if len(taken) == 0 {
		return
	}
	var rest []*seeker
	var positions []int
	for i, s := range seekers {
		if picks[i] == nil && !slices.ContainsFunc(s.site.AllUnits(), func(u *Unit) bool { return served[u.Application] }) {
			rest, positions = append(rest, s), append(positions, i)
		}
	}
	for i, m := range choose(rest, slices.DeleteFunc(slices.Clone(empty), func(m *model.Machine) bool { return taken[m] })) {
		picks[positions[i]] = m
	}
}

// solve assigns at the least cost, holding seekers to fallback where they have
// no platform of their own.
func solve(seekers []*seeker, empty []*model.Machine, fallback model.Platform) (picks []*model.Machine, total int64) {
	rows, alike := make([]*seeker, len(seekers)), map[string]*seeker{}
	for i, s := range seekers {
		held := *s
		held.platform.Arch = cmp.Or(s.platform.Arch, fallback.Arch)
		if len(s.site.Units) > 0 {
			held.platform.Base = cmp.Or(s.platform.Base, fallback.Base)
		}
		key := fmt.Sprintln(held.hardware, held.platform, held.filter.By, held.filter.Value, held.price)
		alike[key] = cmp.Or(alike[key], &held)
		rows[i] = alike[key]
	}
	cost := func(s *seeker, column int) int64 {
		switch {
		case column == assign.None:
			return s.price
		case s.accepts(empty[column]):
			return s.hardware.waste(empty[column])
		}
		return assign.Forbidden
	}
	picks = make([]*model.Machine, len(seekers))
	for i, column := range assign.Solve(rows, len(empty), cost) {
		total += cost(rows[i], column)
		if column != assign.None {
			picks[i] = empty[column]
		}
	}
	return picks, total
}

func mixesPlatforms(seekers []*seeker, picks []*model.Machine) bool {
	seen := map[string]model.Platform{}
	for i, m := range picks {
		if m == nil {
			continue
		}
		for _, u := range seekers[i].site.AllUnits() {
			p := seen[u.Application]
			direct := u.Site.Host == nil
			if !suits(model.Platform{Arch: p.Arch}, m) || (direct && !suits(p, m)) {
				return true
			}
			if p.Arch = cmp.Or(p.Arch, m.Arch()); direct {
				p.Base = m.Base
			}
			seen[u.Application] = p
		}
	}
	return false
}

// reportNoMatch explains a "tag:" or "zone:" entry that got no machine.
func (b *binder) reportNoMatch(s *seeker) {
	var reasons []string
	for _, m := range b.hosts {
		if s.filter.admits(m) {
			reasons = append(reasons, m.String()+" "+cmp.Or(b.unavailable(m), s.objection(m), "is needed for another bundle machine"))
		}
	}
	p := b.refuse(s.site.Binding, "%s: no empty machine that fits is left", s.filter)
	if len(reasons) == 0 {
		p.Hintf("none matches; %s", b.listHosts())
	} else {
		p.Hintf("%s", strings.Join(reasons[:min(len(reasons), 8)], "; "))
	}
}
