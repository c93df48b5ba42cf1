package placement

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/obstacle"
)

// machineNeeds is what a destination asks of a machine that already exists.
type machineNeeds struct {
	filter   Entry
	platform model.Platform
	hardware hardware
	spaces   []string
	// applications are the destination's, if some hosts are earmarked.
	applications []string
	earmarked    map[string][]string
}

func needsOf(in *input, dest destination, entry Entry, platforms map[string]model.Platform) machineNeeds {
	var spaces []string
	if dest.bundleMachine != nil {
		spaces = dest.bundleMachine.spec.Constraints.Value.IncludeSpaces()
	}
	// A container can reach only the spaces that its host is in.
	for _, name := range slices.Concat(dest.direct, dest.contained) {
		app := in.appNamed[name]
		spaces = slices.Concat(spaces, app.spaces, app.constraints.IncludeSpaces())
	}
	needs := machineNeeds{filter: entry, platform: neededPlatform(in, dest, platforms), hardware: hardwareFor(in, dest), spaces: natural.Sorted(spaces)}
	if len(in.req.Earmarked) > 0 {
		needs.applications, needs.earmarked = natural.Sorted(slices.Concat(dest.direct, dest.contained)), in.req.Earmarked
	}
	return needs
}

// metBy reports whether m has no obstacles. It is in the solver's inner loop.
func (n *machineNeeds) metBy(m *model.Machine) bool {
	return n.filter.admits(m) && suits(n.platform, m) && n.hardware.fits(m) && missingSpaces(m, n.spaces) == nil
}

// obstacles says why m does not meet the needs. It is nil if m does.
func (n *machineNeeds) obstacles(m *model.Machine) obstacle.List {
	switch p := n.platform; {
	case !n.filter.admits(m):
		return obstacle.List{n.filter.obstacle()}
	case !suits(model.Platform{Base: p.Base}, m):
		return obstacle.List{{Kind: obstacle.WrongBase, Has: m.Base.DisplayString(), Needs: p.Base.DisplayString()}}
	case !suits(p, m):
		return obstacle.List{{Kind: obstacle.WrongArch, Has: m.Arch(), Needs: p.Arch}}
	}
	obstacles := n.hardware.shortfalls(m)
	for _, space := range missingSpaces(m, n.spaces) {
		obstacles = append(obstacles, obstacle.Obstacle{Kind: obstacle.LacksSpace, Needs: space})
	}
	return obstacles
}

// An earmarked machine beats any other, and then one that has started. Next, one that
// is known to fit beats one that only may. Waste, which stays below these costs, comes last.
const (
	costOfUnreported int64 = 1 << 28
	costOfPending          = 4 * costOfUnreported
	costOfUnplanned        = 4 * costOfPending
)

// cost ranks the machines that meet the needs. The lowest is the best.
func (n *machineNeeds) cost(m *model.Machine) int64 {
	cost := n.hardware.waste(m) + costOfUnreported*int64(len(n.hardware.unreported(m)))
	if m.Pending() {
		cost += costOfPending
	}
	if n.earmarked != nil && !slices.Equal(n.earmarked[m.ID], n.applications) {
		cost += costOfUnplanned
	}
	return cost
}

// compare says why m, which meets the needs, lost to the machine that was chosen.
func (n *machineNeeds) compare(m, chosen *model.Machine) layout.Rejection {
	cost, best := n.cost(m), n.cost(chosen)
	unreported := n.hardware.unreported(m)
	switch {
	case cost < best:
		// Only the rule of one platform passes over a better machine.
		return layout.Rejection{Code: layout.TwoPlatforms}
	case cost == best:
		return layout.Rejection{Code: layout.Tie}
	case m.Pending() && !chosen.Pending():
		return layout.Rejection{Code: layout.NotStarted}
	case len(unreported) > len(n.hardware.unreported(chosen)):
		return layout.Rejection{Code: layout.LessCertain, Obstacles: unreported}
	}
	return layout.Rejection{Code: layout.MoreWaste}
}

// unusableReason says why no unit should be sent to m unasked. It is empty for a
// healthy machine.
func unusableReason(m *model.Machine) obstacle.Kind {
	_, failed := m.Failure()
	switch {
	case m.Controller:
		return obstacle.IsController
	case m.Dying:
		return obstacle.IsDying
	case failed:
		return obstacle.IsInError
	case m.Down() || m.Agent.Value == status.Stopped:
		return obstacle.IsDown
	}
	return ""
}

// willBeDestroyed reports whether Juju will destroy m once its dying units have gone.
func willBeDestroyed(m *model.Machine) bool {
	return m.GoesWith(func(*model.Unit) bool { return false })
}
