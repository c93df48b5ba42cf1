package placement

import (
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// need is a unit of an application on a machine, or in a container on its host.
type need struct {
	application string
	container   instance.ContainerType
}

// demand counts needs. The same type counts those that a machine's units meet,
// which is called its supply.
type demand map[need]int

// add counts a slot and all that are placed beside it. One of those that has no
// container of its own shares the container of the slot that it is beside.
func (d demand) add(s *slot, container instance.ContainerType) {
	if s.to.Container != "" {
		container = s.to.Container
	}
	d[need{s.app.name, container}]++
	for _, beside := range s.colocated {
		d.add(beside, container)
	}
}

// metBy counts the needs of d that supply meets.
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

// supplyAt counts the units that counts accepts, on m and in the containers of
// its host.
func supplyAt(s *model.Snapshot, m *model.Machine, counts func(*model.Unit) bool) demand {
	supply := demand{}
	count := func(units []*model.Unit, container instance.ContainerType) {
		for _, u := range units {
			if counts(u) {
				supply[need{u.Application(), container}]++
			}
		}
	}
	count(m.Units, "")
	if host := s.Machines[model.HostOf(m.ID)]; host != nil {
		for _, c := range host.Containers {
			if c != m {
				count(c.Units, model.ContainerOf(c.ID))
			}
		}
	}
	return supply
}
