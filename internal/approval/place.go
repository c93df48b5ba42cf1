package approval

import (
	"cmp"

	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// Place is where a unit, machine or container goes. The zero value is a new
// machine that the bundle has no ID for.
type Place struct {
	// Machine is the live machine or container. One that does not exist yet is known
	// by its BundleMachine, or as one that JujuPicks.
	Machine       string `json:"machine,omitempty"`
	BundleMachine string `json:"new-bundle-machine,omitempty"`
	JujuPicks     bool   `json:"chosen-by-juju,omitempty"`
	// NewContainer is the kind of container that is made there, if one is.
	NewContainer instance.ContainerType `json:"new-container,omitempty"`
}

func placeOf(l layout.Layout, id layout.DestinationID) Place {
	d, top := l.Destination(id), l.Top(id)
	switch {
	case d.Exists():
		return Place{Machine: d.Machine.ID}
	case top.Exists():
		return Place{Machine: top.Machine.ID, NewContainer: d.Container}
	}
	return Place{BundleMachine: top.BundleMachine, JujuPicks: top.JujuPicks, NewContainer: d.Container}
}

// places works out what a later plan's destinations were before they were made.
type places struct {
	layout      layout.Layout
	nextMachine int
	// mappings is keyed by machine.
	mappings map[string][]layout.MachineMapping
}

func newPlaces(later *plan.Plan, nextMachine int) places {
	p := places{layout: later.Layout, nextMachine: nextMachine, mappings: map[string][]layout.MachineMapping{}}
	for _, m := range later.Layout.Mappings {
		p.mappings[m.Machine.ID] = append(p.mappings[m.Machine.ID], m)
	}
	return p
}

// asFirstPlanned returns the places that an earlier plan may have named for a
// destination, if that plan has since made its machine or its container.
func (p places) asFirstPlanned(id layout.DestinationID, besideUnit bool) []Place {
	d, now := p.layout.Destination(id), placeOf(p.layout, id)
	if now.Machine == "" {
		return nil
	}
	var earlier []Place
	container, host := now.NewContainer, model.HostOf(now.Machine)
	if now.Machine != host {
		if !d.Recovered && !besideUnit {
			return nil
		}
		container = model.ContainerOf(now.Machine)
		earlier = append(earlier, Place{Machine: host, NewContainer: container})
	}
	if model.HostNumber(host) >= p.nextMachine && !p.layout.Top(id).Auto {
		for _, bundleMachine := range p.madeFor(host) {
			earlier = append(earlier, Place{BundleMachine: bundleMachine, NewContainer: container})
		}
	}
	if besideUnit {
		// Juju may have picked any machine or container for the unit that this one follows.
		earlier = append(earlier, Place{JujuPicks: true, NewContainer: container}, Place{JujuPicks: true, NewContainer: now.NewContainer})
	}
	return earlier
}

// madeFor returns the bundle machines that a host may have been made for. An empty
// ID stands for a machine that was made for one unit.
func (p places) madeFor(host string) []string {
	if len(p.mappings[host]) == 0 {
		return []string{""}
	}
	var ids []string
	for _, m := range p.mappings[host] {
		// Any other rule has taken a machine that somebody else added.
		if rule := cmp.Or(m.FoundBy, m.Reason); rule == layout.Remembered || rule == layout.Recovered {
			ids = append(ids, m.ID)
		}
	}
	return ids
}
