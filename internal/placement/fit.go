package placement

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/core/status"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Waste is counted in thousandths of a core. A core is rated equal to 4 GiB of
// memory or 100 GiB of disk, which is near what each costs in a server.
const (
	wastePerCore = 1000
	memPerCore   = 4 * 1024
	diskPerCore  = 100 * 1024
)

// hardware is what constraints ask of a machine that already exists.
type hardware struct {
	cores, mem, disk uint64
	// tags must all hold, where "^tag" holds if the machine lacks it.
	tags []string
	// The machine must be in one zone of each list.
	zones [][]string
}

// hardwareOf asks for enough to meet each of the constraints.
func hardwareOf(all ...constraints.Value) hardware {
	var h hardware
	for _, c := range all {
		h.cores, h.mem, h.disk = max(h.cores, amount(c.CpuCores)), max(h.mem, amount(c.Mem)), max(h.disk, amount(c.RootDisk))
		if c.Tags != nil {
			h.tags = append(h.tags, *c.Tags...)
		}
		if c.HasZones() {
			h.zones = append(h.zones, *c.Zones)
		}
	}
	slices.Sort(h.tags)
	h.tags = slices.Compact(h.tags)
	return h
}

// hardwareFor adds up what a site's own constraints and its units' ask for.
// A container's constraints are limits on it, not needs of its host.
func (b *binder) hardwareFor(site *Site) hardware {
	var all []constraints.Value
	if site.Binding != nil {
		all = append(all, site.Binding.spec.Constraints.Value)
	}
	for _, u := range site.Units {
		all = append(all, b.layout.constraintsOf(b.Bundle.Applications[u.Application]))
	}
	return hardwareOf(all...)
}

func amount(p *uint64) uint64 {
	if p == nil {
		return 0
	}
	return *p
}

// capacityOf returns a machine's cores, memory and disk. Some clouds report no
// disk, and none reports anything before provisioning; but a machine has at
// least what it was asked to have.
func capacityOf(m *model.Machine) hardware {
	return hardware{
		cores: cmp.Or(amount(m.Hardware.CpuCores), amount(m.Constraints.CpuCores)),
		mem:   cmp.Or(amount(m.Hardware.Mem), amount(m.Constraints.Mem)),
		disk:  cmp.Or(amount(m.Hardware.RootDisk), amount(m.Constraints.RootDisk)),
	}
}

// fits reports whether m has no shortfalls. It is in the solver's inner loop.
func (h hardware) fits(m *model.Machine) bool {
	has := capacityOf(m)
	return has.cores >= h.cores && has.mem >= h.mem && has.disk >= h.disk &&
		!slices.ContainsFunc(h.tags, func(tag string) bool { return !holds(tag, m) }) &&
		!slices.ContainsFunc(h.zones, func(zones []string) bool { return !slices.Contains(zones, m.Zone()) })
}

func holds(tag string, m *model.Machine) bool {
	name, banned := strings.CutPrefix(tag, "^")
	return slices.Contains(m.Tags(), name) != banned
}

// shortfalls says how m falls short, as phrases that follow its name.
func (h hardware) shortfalls(m *model.Machine) []string {
	has := capacityOf(m)
	short := slices.Concat(
		shortOf("cores", has.cores, h.cores), shortOf("memory", size(has.mem), size(h.mem)), shortOf("root disk", size(has.disk), size(h.disk)),
	)
	for _, tag := range h.tags {
		switch name, banned := strings.CutPrefix(tag, "^"); {
		case holds(tag, m):
		case banned:
			short = append(short, "has tag "+name)
		default:
			short = append(short, "lacks tag "+name)
		}
	}
	for _, zones := range h.zones {
		if !slices.Contains(zones, m.Zone()) {
			short = append(short, "is not in zone "+strings.Join(zones, " or "))
		}
	}
	return short
}

func shortOf[N ~uint64](what string, have, need N) []string {
	switch {
	case have >= need:
		return nil
	case have == 0:
		return []string{"does not report its " + what}
	}
	return []string{fmt.Sprintf("has %v of %v %s", have, need, what)}
}

// waste measures what a machine that fits has beyond the need.
func (h hardware) waste(m *model.Machine) int64 {
	spare := func(have, need, perCore uint64) int64 {
		// The cap keeps a sum of wastes far from overflow.
		return int64(min(have-need, 1<<16*perCore) * wastePerCore / perCore)
	}
	has := capacityOf(m)
	return spare(has.cores, h.cores, 1) + spare(has.mem, h.mem, memPerCore) + spare(has.disk, h.disk, diskPerCore)
}

// size is an amount of MiB, spelt as constraints are.
type size uint64

func (s size) String() string {
	if s >= 1024 && s%1024 == 0 {
		return fmt.Sprintf("%dG", uint64(s)/1024)
	}
	return fmt.Sprintf("%dM", uint64(s))
}

// suits reports whether m has the platform, as far as either is known.
func suits(p model.Platform, m *model.Machine) bool {
	return (p.Base.Empty() || p.Base.IsCompatible(m.Base)) && (p.Arch == "" || m.Arch() == "" || p.Arch == m.Arch())
}

// mismatch says how m is not of the platform, or nothing if it suits.
func mismatch(p model.Platform, m *model.Machine) string {
	switch {
	case suits(p, m):
		return ""
	case suits(model.Platform{Base: p.Base}, m):
		return fmt.Sprintf("is %s, not %s", m.Arch(), p.Arch)
	}
	return fmt.Sprintf("runs %s, not %s", m.Base.DisplayString(), p.Base.DisplayString())
}

// unwell says why no unit should be sent to m unasked, or nothing.
func unwell(m *model.Machine) string {
	_, failed := m.Failure()
	switch {
	case m.Controller:
		return "is a controller"
	case m.Dying:
		return "is being removed"
	case failed:
		return "is in error"
	case m.Agent.Value == status.Down || m.Agent.Value == status.Stopped:
		return "is down"
	}
	return ""
}
