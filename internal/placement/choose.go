package placement

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/assign"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// chooseMachines returns each request's machine, or nil. An application that
// states no platform must still end up on only one. So if the best assignment
// mixes platforms, each platform on offer is tried in turn.
func chooseMachines(requests []machineRequest, available []*model.Machine) []*model.Machine {
	best, _ := solve(requests, available, model.Platform{})
	if !mixesPlatforms(requests, best) {
		return best
	}
	least, tried := int64(assign.Forbidden), map[model.Platform]bool{}
	for _, m := range available {
		p := platformOf(m)
		if tried[p] {
			continue
		}
		tried[p] = true
		picks, cost := solve(requests, available, p)
		if cost < least {
			best, least = picks, cost
		}
	}
	return offerTheRest(requests, available, best)
}

// offerTheRest offers the machines that picks leaves, which are of other
// platforms, to the requests whose applications have got no machine yet.
func offerTheRest(requests []machineRequest, available, picks []*model.Machine) []*model.Machine {
	taken, served := map[*model.Machine]bool{}, map[string]bool{}
	for i, m := range picks {
		if m == nil {
			continue
		}
		taken[m] = true
		for _, name := range requests[i].applications() {
			served[name] = true
		}
	}
	if len(taken) == 0 {
		return picks
	}
	var rest []machineRequest
	var positions []int
	for i, r := range requests {
		if picks[i] == nil && !slices.ContainsFunc(r.applications(), func(name string) bool { return served[name] }) {
			rest = append(rest, r)
			positions = append(positions, i)
		}
	}
	left := filter.Keep(available, func(m *model.Machine) bool { return !taken[m] })
	picks = slices.Clone(picks)
	for i, m := range chooseMachines(rest, left) {
		picks[positions[i]] = m
	}
	return picks
}

func (r machineRequest) applications() []string {
	return slices.Concat(r.direct, r.contained)
}

// solve assigns at the least cost. A request with no platform of its own is held
// to fallback.
func solve(requests []machineRequest, available []*model.Machine, fallback model.Platform) (picks []*model.Machine, total int64) {
	// Requests that are alike share a row, which package assign places at once.
	rows, alike := make([]*machineRequest, len(requests)), map[string]*machineRequest{}
	for i, r := range requests {
		p := &r.needs.platform
		p.Arch = cmp.Or(p.Arch, fallback.Arch)
		if len(r.direct) > 0 {
			p.Base = cmp.Or(p.Base, fallback.Base)
		}
		key := fmt.Sprintln(r.needs.hardware, r.needs.spaces, *p, r.needs.filter.By, r.needs.filter.Value, r.needs.applications, r.price)
		if alike[key] == nil {
			alike[key] = &r
		}
		rows[i] = alike[key]
	}
	cost := func(r *machineRequest, column int) int64 {
		switch {
		case column == assign.None:
			return r.price
		case r.needs.metBy(available[column]):
			return r.needs.cost(available[column])
		}
		return assign.Forbidden
	}
	picks = make([]*model.Machine, len(requests))
	for i, column := range assign.Solve(rows, len(available), cost) {
		total += cost(rows[i], column)
		if column != assign.None {
			picks[i] = available[column]
		}
	}
	return picks, total
}

// mixesPlatforms reports whether picks would put some application on two platforms.
func mixesPlatforms(requests []machineRequest, picks []*model.Machine) bool {
	seen := map[string]model.Platform{}
	for i, m := range picks {
		if m == nil {
			continue
		}
		for _, name := range requests[i].direct {
			if !suits(seen[name], m) {
				return true
			}
			seen[name] = model.Platform{Base: m.Base, Arch: cmp.Or(seen[name].Arch, m.Arch())}
		}
		// A container brings its own base.
		for _, name := range requests[i].contained {
			p := seen[name]
			if !suits(model.Platform{Arch: p.Arch}, m) {
				return true
			}
			p.Arch = cmp.Or(p.Arch, m.Arch())
			seen[name] = p
		}
	}
	return false
}
