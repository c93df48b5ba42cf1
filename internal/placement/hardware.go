package placement

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
)

// hardware is the part of constraints that an existing machine can be held to.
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
		h.cores = max(h.cores, amount(c.CpuCores))
		h.mem = max(h.mem, amount(c.Mem))
		h.disk = max(h.disk, amount(c.RootDisk))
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

// hardwareFor combines a destination's own constraints with those of the units
// directly on it. A container's constraints limit it, and ask nothing of its host.
func hardwareFor(in *input, dest destination) hardware {
	var all []constraints.Value
	if dest.bundleMachine != nil {
		all = append(all, dest.bundleMachine.spec.Constraints.Value)
	}
	for _, name := range dest.direct {
		all = append(all, in.appNamed[name].constraints)
	}
	return hardwareOf(all...)
}

func amount(p *uint64) uint64 {
	if p == nil {
		return 0
	}
	return *p
}

// measure is one amount that a machine has, against the need for it.
type measure struct {
	kind       obstacle.Kind
	have, need uint64
	// perCore is how much of it is rated equal to one core.
	perCore uint64
	// unreported marks a need that cannot be checked. MAAS and manual machines
	// report no disk, and LXD machines without limits report no cores or memory.
	unreported bool
}

// A core is rated equal to 4 GiB of memory or 100 GiB of disk, which is near what
// each costs in a server.
const (
	memPerCore  = 4 * 1024
	diskPerCore = 100 * 1024
)

// measure compares cores, memory and disk. Where a machine reports nothing, it
// has at least what it was asked to have. Before it is provisioned, that is all
// that counts.
func (h hardware) measure(m *model.Machine) [3]measure {
	of := func(kind obstacle.Kind, reported, asked *uint64, need, perCore uint64) measure {
		have := cmp.Or(amount(reported), amount(asked))
		return measure{kind, have, need, perCore, have < need && amount(reported) == 0 && provisioned(m)}
	}
	return [3]measure{
		of(obstacle.FewCores, m.Hardware.CpuCores, m.Constraints.CpuCores, h.cores, 1),
		of(obstacle.LittleMemory, m.Hardware.Mem, m.Constraints.Mem, h.mem, memPerCore),
		of(obstacle.SmallDisk, m.Hardware.RootDisk, m.Constraints.RootDisk, h.disk, diskPerCore),
	}
}

func (a measure) short() bool {
	return a.have < a.need && !a.unreported
}

func (a measure) obstacle() obstacle.Obstacle {
	spell := spellSize
	if a.kind == obstacle.FewCores {
		spell = spellCount
	}
	o := obstacle.Obstacle{Kind: a.kind, Needs: spell(a.need)}
	if a.have > 0 && !a.unreported {
		o.Has = spell(a.have)
	}
	return o
}

// unreported lists the needs that m neither meets nor is known to fall short of.
func (h hardware) unreported(m *model.Machine) obstacle.List {
	var unreported obstacle.List
	for _, a := range h.measure(m) {
		if a.unreported {
			unreported = append(unreported, a.obstacle())
		}
	}
	return unreported
}

// fits reports whether m has no shortfalls.
func (h hardware) fits(m *model.Machine) bool {
	for _, a := range h.measure(m) {
		if a.short() {
			return false
		}
	}
	for _, tag := range h.tags {
		if !tagHolds(tag, m) {
			return false
		}
	}
	for _, zones := range h.zones {
		if !slices.Contains(zones, m.Zone()) {
			return false
		}
	}
	return true
}

func tagHolds(tag string, m *model.Machine) bool {
	name, banned := strings.CutPrefix(tag, "^")
	return slices.Contains(m.Tags(), name) != banned
}

// shortfalls lists the ways in which m falls short.
func (h hardware) shortfalls(m *model.Machine) obstacle.List {
	var short obstacle.List
	for _, a := range h.measure(m) {
		if a.short() {
			short = append(short, a.obstacle())
		}
	}
	for _, tag := range h.tags {
		if tagHolds(tag, m) {
			continue
		}
		if name, banned := strings.CutPrefix(tag, "^"); banned {
			short = append(short, obstacle.Obstacle{Kind: obstacle.BannedTag, Needs: name})
		} else {
			short = append(short, obstacle.Obstacle{Kind: obstacle.LacksTag, Needs: name})
		}
	}
	for _, zones := range h.zones {
		if !slices.Contains(zones, m.Zone()) {
			short = append(short, obstacle.Obstacle{Kind: obstacle.WrongZone, Needs: strings.Join(zones, ",")})
		}
	}
	return short
}

func spellCount(n uint64) string {
	return strconv.FormatUint(n, 10)
}

// spellSize spells an amount of MiB as constraints do.
func spellSize(mib uint64) string {
	if mib >= 1024 && mib%1024 == 0 {
		return fmt.Sprintf("%dG", mib/1024)
	}
	return fmt.Sprintf("%dM", mib)
}

// Waste is counted in thousandths of a core.
const wastePerCore = 1000

// waste measures what a machine is known to have beyond the need.
func (h hardware) waste(m *model.Machine) int64 {
	// The cap keeps a sum of wastes far from overflow.
	const maxCores = 1 << 16
	var waste uint64
	for _, a := range h.measure(m) {
		if a.have > a.need {
			waste += min(a.have-a.need, maxCores*a.perCore) * wastePerCore / a.perCore
		}
	}
	return int64(waste)
}
