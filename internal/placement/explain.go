package placement

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Candidate is a machine that a bundle machine might have been bound to.
type Candidate struct {
	Machine *model.Machine
	// Units counts the bundle machine's slots that live units fill there.
	Units int
	// Fits says whether platform and hardware suit. Only then does Waste count.
	Fits bool
	// Waste is the capacity beyond the need, in cores.
	Waste float64
	// Lost says why the machine was not taken. It is empty for the winner.
	Lost string
}

// explain scores every host for every binding.
func (b *binder) explain() {
	platforms := b.layout.Platforms()
	supplies := map[*model.Machine]demand{}
	taken := map[*model.Machine]string{}
	for _, site := range b.layout.Sites {
		if len(site.Units) > 0 && site.Units[0].To.Name == "" {
			taken[site.Machine] = "went to a unit of " + site.Units[0].Application
		}
	}
	for _, binding := range b.layout.Bindings {
		taken[binding.Machine] = "is bundle machine " + binding.ID
	}
	for _, binding := range b.layout.Bindings {
		site := cmp.Or(binding.Site, &Site{Binding: binding})
		s := &seeker{site: site, hardware: b.hardwareFor(site), platform: b.layout.platformOfSite(site, platforms), filter: binding.entry}
		score := func(m *model.Machine) Candidate {
			if supplies[m] == nil {
				supplies[m] = b.supplyAt(m, settled)
			}
			c := Candidate{Machine: m, Units: binding.demand.metBy(supplies[m]), Fits: suits(s.platform, m) && s.hardware.fits(m)}
			if c.Fits {
				c.Waste = float64(s.hardware.waste(m)) / wastePerCore
			}
			return c
		}
		var winner Candidate
		if binding.Machine != nil {
			winner = score(binding.Machine)
			binding.Candidates = append(binding.Candidates, winner)
		}
		for _, m := range slices.DeleteFunc(slices.Clone(b.hosts), func(m *model.Machine) bool { return m == binding.Machine }) {
			c := score(m)
			c.Lost = b.whyLost(binding, s, c, winner, taken[m])
			binding.Candidates = append(binding.Candidates, c)
		}
	}
}

func (b *binder) whyLost(binding *Binding, s *seeker, c, winner Candidate, taken string) string {
	switch {
	case binding.named():
		return fmt.Sprintf("the map says %s", binding.entry)
	case binding.entry.By == ByNew:
		return "the map asks for a new machine"
	case binding.Machine != nil && b.isRemembered(binding):
		return "the record names machine " + binding.Machine.ID
	case binding.Reason == Existing:
		return `"existing" takes the machine with the same ID`
	case c.Units < winner.Units:
		return "holds fewer of its units"
	case winner.Units > 0:
		return cmp.Or(taken, s.objection(c.Machine), "ties, and is later in order")
	}
	if why := cmp.Or(taken, b.unavailable(c.Machine), s.objection(c.Machine)); why != "" {
		return why
	}
	switch {
	case binding.Reason == Unneeded:
		return "no unit is waiting for a machine"
	case winner.Machine == nil:
		return `fits, but only "auto" takes empty machines`
	case c.Waste > winner.Waste:
		return "wastes more"
	case c.Waste < winner.Waste:
		return "would put an application on two platforms"
	}
	return "ties, and is later in order"
}
