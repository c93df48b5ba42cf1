package export

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// addMachines gives the bundle its machines, and each principal its units and
// their placements. It returns the host of each bundle machine.
func addMachines(s *model.Snapshot, b *bundle.Bundle, values *valueWriter) (map[string]string, diag.List) {
	if s.Kubernetes {
		return nil, nil
	}
	var units []*model.Unit
	for _, name := range natural.Keys(b.Applications) {
		units = append(units, filter.Keep(s.Applications[name].Units, isPlacedPrincipal)...)
	}
	ids := bundleIDs(s, units)

	hosts, named := map[string]string{}, countNames(s)
	b.Machines = map[string]*bundle.Machine{}
	for host, id := range natural.All(ids) {
		live := s.Machines[host]
		b.Machines[id] = &bundle.Machine{
			ID:          id,
			Base:        baseUnlessDefault(live.Base, b.DefaultBase.Value),
			Constraints: constraintsUnlessEmpty(live.Constraints),
			Annotations: values.annotations("machine-"+id, live.Annotations, s.Record.Sensitive[record.AnyMachine].Annotations),
		}
		hosts[id] = host
		if name := live.Name(); named[name] == 1 && hostname.MatchString(name) && name != "new" {
			hosts[id] = name
		}
	}
	problems := place(b, units, ids)
	if s.Capabilities.HidesTagsSpacesAndZones && len(ids) > 0 {
		problems.Warn(diag.Pos{}, diag.HiddenConstraintsNotExported{})
	}
	return hosts, problems
}

// hostname matches a name that --map-machines cannot take for anything else.
var hostname = regexp.MustCompile(`^[a-z][a-z0-9.-]*$`)

func countNames(s *model.Snapshot) map[string]int {
	counts := map[string]int{}
	for _, m := range s.Machines {
		counts[m.Name()]++
	}
	return counts
}

func isPlacedPrincipal(u *model.Unit) bool {
	return u.Machine != "" && u.Principal == "" && !u.Dying
}

// bundleIDs returns the bundle's ID for each host of some units. That is the ID on
// record, or else the host's own, or else the lowest that is free.
//
// A later run looks each ID up in the record. So one that the record has is used
// only for the host that it leads to.
func bundleIDs(s *model.Snapshot, units []*model.Unit) map[string]string {
	applicationsOn := map[string][]string{}
	for _, u := range units {
		host := model.HostOf(u.Machine)
		applicationsOn[host] = append(applicationsOn[host], u.Application())
	}
	ids, taken := map[string]string{}, map[string]bool{}
	for id, mappings := range natural.All(s.Record.Mappings) {
		taken[id] = true
		for _, mapping := range mappings {
			host := mapping.Machine
			applying := s.Record.MappingsFor(id, applicationsOn[host])
			elsewhere := func(m record.Mapping) bool { return m.Machine != host }
			if ids[host] == "" && len(applying) > 0 && !slices.ContainsFunc(applying, elsewhere) {
				ids[host] = id
				break
			}
		}
	}
	hosts := natural.Keys(applicationsOn)
	for _, host := range hosts {
		if ids[host] == "" && !taken[host] {
			ids[host], taken[host] = host, true
		}
	}
	next := 0
	for _, host := range hosts {
		for ; ids[host] == ""; next++ {
			if id := strconv.Itoa(next); !taken[id] {
				ids[host] = id
			}
		}
	}
	return ids
}

// place adds a slot for each unit, in order.
//
// Each "lxd:" entry makes a container, so a later unit in the same container is
// placed beside the first. Units are in the order of their applications' names, so
// such placements form no cycle.
func place(b *bundle.Bundle, units []*model.Unit, ids map[string]string) diag.List {
	var inexpressible []string
	firstIn := map[string]bundle.Placement{}
	for _, u := range units {
		app, host := b.Applications[u.Application()], model.HostOf(u.Machine)
		placement := bundle.Placement{Target: bundle.OnMachine, Name: ids[host], Container: model.ContainerOf(u.Machine)}
		first, shared := firstIn[u.Machine]
		switch {
		case shared && first.Name != app.Name:
			placement = first
		case shared, strings.Count(u.Machine, "/") > 2:
			inexpressible = append(inexpressible, u.Name)
		case u.Machine != host:
			firstIn[u.Machine] = bundle.Placement{Target: bundle.BesideUnit, Name: app.Name, Unit: len(app.To)}
		}
		app.To = append(app.To, placement)
		app.Units = stated(len(app.To))
	}
	var problems diag.List
	if len(inexpressible) > 0 {
		problems.Warn(diag.Pos{}, diag.ContainersNotExported{Units: inexpressible})
	}
	return problems
}
