package savedstatus

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/juju/charm"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// link is all the relations between two applications over one interface. Status
// lists each end apart, with only the other application's name, and up to Juju
// 3.1 or for a saas with no interface. So it tells which endpoints of a link are
// related, but not which to which.
type link struct {
	// applications is in order.
	applications [2]string
	via, scope   string
}

// linkEnds holds the related endpoints of each of a link's applications, in order.
type linkEnds [2][]string

func (m savedModel) links() map[link]*linkEnds {
	links := map[link]*linkEnds{}
	add := func(name, endpoint string, peer savedRelation) {
		if m.Saas[name] != nil || m.Saas[peer.Application] != nil {
			peer.Interface, peer.Scope = "", ""
		}
		l := link{[2]string{min(name, peer.Application), max(name, peer.Application)}, peer.Interface, peer.Scope}
		if links[l] == nil {
			links[l] = &linkEnds{}
		}
		// A peer relation fills only the first side, and so gives no pair.
		side := slices.Index(l.applications[:], name)
		links[l][side] = append(links[l][side], endpoint)
	}
	for name, app := range m.Applications.all() {
		for endpoint, peers := range natural.All(app.Relations) {
			for _, peer := range peers {
				add(name, endpoint, peer)
			}
		}
	}
	for name, saas := range m.Saas.all() {
		for endpoint, peers := range natural.All(saas.Relations) {
			for _, peer := range peers {
				add(name, endpoint, savedRelation{Application: peer})
			}
		}
	}
	return links
}

// relations returns the relations that account for every related endpoint.
// Where status leaves a choice, it takes those that the bundle states.
func (m savedModel) relations(stated []bundle.Relation) []model.Relation {
	statedBetween := map[[2]string][][2]string{}
	for _, r := range stated {
		a, b := r.Ends[0], r.Ends[1]
		if a.Application > b.Application {
			a, b = b, a
		}
		between := [2]string{a.Application, b.Application}
		statedBetween[between] = append(statedBetween[between], [2]string{a.Name, b.Name})
	}
	var relations []model.Relation
	for l, ends := range m.links() {
		for _, pair := range pairUp(*ends, statedBetween[l.applications]) {
			relations = append(relations, model.Relation{
				Ends:      [2]object.Endpoint{{Application: l.applications[0], Name: pair[0]}, {Application: l.applications[1], Name: pair[1]}},
				Container: l.scope == string(charm.ScopeContainer),
			})
		}
	}
	return relations
}

// pairUp gives every endpoint a partner on the other side. It takes the stated
// pairs, then those of equal names, and then pairs what is left in order.
func pairUp(ends linkEnds, stated [][2]string) [][2]string {
	if len(ends[0]) == 0 || len(ends[1]) == 0 {
		return nil
	}
	// paired has an entry for each endpoint of each side.
	paired := [2]map[string]bool{{}, {}}
	for side, names := range ends {
		for _, name := range names {
			paired[side][name] = false
		}
	}
	var pairs [][2]string
	taken := map[[2]string]bool{}
	take := func(pair [2]string) {
		_, onLeft := paired[0][pair[0]]
		_, onRight := paired[1][pair[1]]
		if onLeft && onRight && !taken[pair] {
			pairs = append(pairs, pair)
			taken[pair], paired[0][pair[0]], paired[1][pair[1]] = true, true, true
		}
	}
	for _, pair := range stated {
		take(pair)
	}
	for _, name := range ends[0] {
		if !paired[0][name] || !paired[1][name] {
			take([2]string{name, name})
		}
	}
	var left [2][]string
	for side, names := range ends {
		for _, name := range slices.Compact(names) {
			if !paired[side][name] {
				left[side] = append(left[side], name)
			}
		}
	}
	// A side that has none left lends its first endpoint again.
	for i := range max(len(left[0]), len(left[1])) {
		take([2]string{cmp.Or(at(left[0], i), ends[0][0]), cmp.Or(at(left[1], i), ends[1][0])})
	}
	return pairs
}

func at(names []string, i int) string {
	if i < len(names) {
		return names[i]
	}
	return ""
}
