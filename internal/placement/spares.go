package placement

import (
	"slices"
	"strings"

	"github.com/juju/juju/core/constraints"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// spares are the machines that interrupted runs seem to have made and not used.
type spares struct {
	// batches holds those of this bundle's intents, by what was asked for.
	batches map[model.Request]*batch
	// awaited holds those of any bundle's.
	awaited map[string]bool
	// created holds the machines that Bundler made for this bundle.
	created map[string]bool
}

// batch is the alike machines that appeared after an intent was written.
type batch struct {
	requested int
	// appeared counts those in use by the bundle too.
	appeared int
	empty    []*model.Machine
}

func findSpares(req Request) *spares {
	s := &spares{batches: map[model.Request]*batch{}, awaited: map[string]bool{}, created: map[string]bool{}}
	ours := func(name string) bool { return req.Bundle.Applications[name] != nil }
	for _, intent := range req.Model.Record.Intents {
		for request, b := range batchesOf(intent, req.Model) {
			for _, m := range b.empty {
				s.awaited[m.ID] = true
			}
			if slices.ContainsFunc(intent.Applications, ours) {
				s.batches[request] = b
			}
		}
	}
	for _, entries := range req.Model.Record.Bindings {
		for _, entry := range entries {
			if entry.Created && slices.ContainsFunc(entry.Applications, ours) {
				s.created[entry.Machine] = true
			}
		}
	}
	for application, machines := range req.Model.Record.Created {
		for _, id := range machines {
			s.created[id] = s.created[id] || ours(application)
		}
	}
	return s
}

// madeForBundle reports whether a machine owes its ID to Bundler, so that
// "existing" cannot have meant it.
func (s *spares) madeForBundle(m *model.Machine) bool {
	return s.awaited[m.ID] || s.created[m.ID]
}

func batchesOf(intent model.Intent, snapshot *model.Snapshot) map[model.Request]*batch {
	batches, byParent := map[model.Request]*batch{}, map[string][]model.Request{}
	for _, request := range intent.Requests {
		if batches[request] == nil {
			batches[request] = &batch{}
			byParent[request.Parent] = append(byParent[request.Parent], request)
		}
		batches[request].requested++
	}
	seen := map[string]bool{}
	for _, id := range intent.Seen {
		seen[id] = true
	}
	for id, m := range natural.All(snapshot.Machines) {
		parent := ""
		if host := model.HostOf(id); host != id {
			parent = host
		}
		request, ok := closestRequest(byParent[parent], m, snapshot.Constraints)
		if seen[id] || m.Dying || !ok {
			continue
		}
		switch units := m.AllUnits(); {
		case len(units) == 0:
			batches[request].empty = append(batches[request].empty, m)
			batches[request].appeared++
		case slices.Contains(intent.Applications, units[0].Application()):
			batches[request].appeared++
		}
	}
	return batches
}

// closestRequest returns the request that m could have come of. The controller
// adds the model's constraints to those that were asked for.
func closestRequest(requests []model.Request, m *model.Machine, modelCons constraints.Value) (best model.Request, found bool) {
	has, inherited := strings.Fields(m.Constraints.String()), strings.Fields(modelCons.String())
	for _, request := range requests {
		asked := strings.Fields(request.Constraints)
		matches := request.Base == m.Base.DisplayString() && request.Container == string(model.ContainerOf(m.ID)) &&
			!slices.ContainsFunc(asked, func(c string) bool { return !slices.Contains(has, c) }) &&
			!slices.ContainsFunc(has, func(c string) bool { return !slices.Contains(asked, c) && !slices.Contains(inherited, c) })
		if matches && (!found || len(request.Constraints) > len(best.Constraints)) {
			best, found = request, true
		}
	}
	return best, found
}

// adopt hands the spares to the sites that would be made just like them, in
// the order in which Juju numbered them. If more appeared than were asked for,
// some are another writer's, and there is no telling which.
func (s *spares) adopt(l *Layout, problems *diag.List) {
	if len(s.batches) == 0 {
		return
	}
	claimed := l.claimed()
	for _, b := range s.batches {
		b.empty = slices.DeleteFunc(b.empty, func(m *model.Machine) bool { return claimed[m] })
	}
	doubtful := map[*batch][]*Site{}
	for _, site := range l.Sites {
		b := s.batchFor(site)
		switch {
		case b == nil || len(b.empty) == 0:
		case b.appeared > b.requested:
			doubtful[b] = append(doubtful[b], site)
		default:
			site.Machine, site.Recovered, b.empty = b.empty[0], true, b.empty[1:]
			if site.Binding != nil {
				site.Binding.Machine, site.Binding.Reason = site.Machine, Recovered
			}
		}
	}
	for _, b := range s.batches {
		if sites := doubtful[b]; len(sites) > 0 {
			reportLookAlikes(b, sites, problems)
		} else if len(b.empty) > 0 {
			problems.Warnf(diag.Pos{}, "this run has no use for machine %s, which an interrupted one may have made", listMachines(b.empty))
		}
	}
}

func (s *spares) batchFor(site *Site) *batch {
	switch {
	case !site.ToMake(), site.Binding != nil && site.Binding.Reason == Unresolved:
		return nil
	case site.Host == nil:
		return s.batches[site.Request("")]
	case site.Host.Machine != nil:
		return s.batches[site.Request(site.Host.Machine.ID)]
	}
	return nil
}

func reportLookAlikes(b *batch, sites []*Site, problems *diag.List) {
	var entries []string
	for i, site := range sites {
		if site.Binding != nil && i < len(b.empty) {
			entries = append(entries, site.Binding.ID+"="+b.empty[i].ID)
		}
	}
	p := problems.Errorf(sites[0].at, "an interrupted run asked for %s, but %d alike have appeared; the empty ones are %s",
		diag.Count(b.requested, "machine"), b.appeared, listMachines(b.empty))
	if len(entries) == len(sites) {
		p.Hintf("say which are the bundle's, as in %s", pasteFlag(entries...))
	} else {
		p.Hintf("run again once the others are in use, or remove the unwanted ones with juju remove-machine")
	}
}
