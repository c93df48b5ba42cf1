package standin

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
)

// jujuInfo is the endpoint, and the interface, that every charm provides
// without declaring it.
const jujuInfo = "juju-info"

// An endpoint is a node in the graph that relations make. Each connected part
// of the graph is one interface, and roles alternate along its edges.
type endpoint struct {
	charm *draft
	name  string
	peers []*endpoint

	offered   bool
	container bool
	iface     string
	role      charm.Role
}

// An end is one side of a relation. Its endpoint is nil until known.
type end struct {
	application string
	charm       *draft
	endpoint    *endpoint
}

type relation [2]end

// wire gives the charms endpoints with which every relation can be made.
func wire(applications map[string]*draft, pairs [][]string) {
	relations := parseRelations(applications, pairs)
	// The less a relation says, the later it comes, to reuse what others named.
	slices.SortStableFunc(relations, func(a, b relation) int { return a.unnamed() - b.unnamed() })
	for i := range relations {
		r := &relations[i]
		r.complete()
		a, b := r[0].endpoint, r[1].endpoint
		a.peers, b.peers = append(a.peers, b), append(b.peers, a)
	}
	var endpoints []*endpoint
	for _, name := range slices.Sorted(maps.Keys(applications)) {
		d := applications[name]
		d.markOffers()
		if d.subordinate && d.real == nil {
			attach(name, relations)
		}
		endpoints = append(endpoints, d.sortedEndpoints()...)
	}
	assignInterfaces(endpoints)
}

// parseRelations leaves out malformed ones, for the deployment to report.
func parseRelations(applications map[string]*draft, pairs [][]string) []relation {
	var relations []relation
	for _, pair := range pairs {
		var ends []end
		for _, text := range pair {
			name, endpointName, named := strings.Cut(text, ":")
			if d := applications[name]; d != nil && named {
				ends = append(ends, end{name, d, d.endpoint(endpointName)})
			} else if d != nil {
				ends = append(ends, end{name, d, nil})
			}
		}
		if len(pair) == 2 && len(ends) == 2 {
			relations = append(relations, relation(ends))
		}
	}
	return relations
}

func (r relation) unnamed() int {
	n := 0
	for _, e := range r {
		if e.endpoint == nil {
			n++
		}
	}
	return n
}

// complete finds the endpoints that the bundle leaves to Juju to infer. Juju
// needs exactly one match, so new ones are made only where there is none.
func (r *relation) complete() {
	if r[0].endpoint == nil && (r[1].endpoint != nil || r[1].charm.real != nil) {
		r[0], r[1] = r[1], r[0]
	}
	a, b := &r[0], &r[1]
	if b.endpoint != nil {
		return
	}
	candidates := []*endpoint{a.endpoint}
	if a.endpoint == nil {
		candidates = a.charm.sortedEndpoints()
	}
	for _, candidate := range candidates {
		if match := candidate.matchIn(b.charm); match != nil {
			a.endpoint, b.endpoint = candidate, match
			return
		}
	}
	if a.endpoint == nil {
		a.endpoint = a.charm.endpointFor(b.charm)
	}
	if a.endpoint.name == jujuInfo && a.charm.subordinate {
		b.endpoint = b.charm.endpoint(jujuInfo)
	} else {
		b.endpoint = b.charm.newEndpoint(a.endpoint.name)
	}
}

// endpointFor chooses the endpoint on which d meets other.
func (d *draft) endpointFor(other *draft) *endpoint {
	if d.real != nil {
		for _, declared := range []map[string]charm.Relation{d.real.Provides, d.real.Requires} {
			if len(declared) > 0 {
				return d.endpoint(slices.Min(slices.Collect(maps.Keys(declared))))
			}
		}
	}
	return d.newEndpoint(filepath.Base(cmp.Or(other.name, "remote")))
}

// matchIn returns an endpoint of d that can already be related to e.
func (e *endpoint) matchIn(d *draft) *endpoint {
	var match *endpoint
	e.walk(func(other *endpoint, opposite bool) {
		if match == nil && opposite && other.charm == d {
			match = other
		}
	})
	return match
}

// walk visits each endpoint connected to e, and says whether its role is the
// opposite of e's.
func (e *endpoint) walk(visit func(other *endpoint, opposite bool)) {
	opposite := map[*endpoint]bool{e: false}
	for queue := []*endpoint{e}; len(queue) > 0; queue = queue[1:] {
		next := queue[0]
		visit(next, opposite[next])
		for _, peer := range next.peers {
			if _, seen := opposite[peer]; !seen {
				opposite[peer] = !opposite[next]
				queue = append(queue, peer)
			}
		}
	}
}

func (d *draft) endpoint(name string) *endpoint {
	if d.endpoints[name] == nil {
		d.endpoints[name] = &endpoint{charm: d, name: name}
	}
	return d.endpoints[name]
}

func (d *draft) newEndpoint(name string) *endpoint {
	return d.endpoint(unused(unreserved(name), func(name string) bool { return d.endpoints[name] != nil }))
}

func (d *draft) sortedEndpoints() []*endpoint {
	return slices.SortedFunc(maps.Values(d.endpoints), func(a, b *endpoint) int { return strings.Compare(a.name, b.name) })
}

func (d *draft) markOffers() {
	for _, use := range d.uses {
		for _, offer := range use.Offers {
			for _, name := range offer.Endpoints {
				d.endpoint(name).offered = true
			}
		}
	}
}

// assignInterfaces gives each connected part of the graph its interface and
// roles, starting from the endpoint that has most say in them.
func assignInterfaces(endpoints []*endpoint) {
	slices.SortStableFunc(endpoints, func(a, b *endpoint) int {
		return cmp.Or(b.authority()-a.authority(), len(b.peers)-len(a.peers))
	})
	taken := map[string]bool{}
	for _, e := range endpoints {
		if e.role != "" {
			continue
		}
		iface, role := e.preference()
		if iface == "" {
			iface = unused(unreserved(e.name), func(name string) bool { return taken[name] })
		}
		taken[iface] = true
		e.walk(func(other *endpoint, opposite bool) {
			other.iface, other.role = iface, role
			if opposite {
				other.role = counterpart(role)
			}
		})
	}
}

func (e *endpoint) declared() (charm.Relation, bool) {
	if e.charm.real == nil {
		return charm.Relation{}, false
	}
	for _, declared := range e.charm.real.Relations() {
		if declared.Name == e.name {
			return declared, true
		}
	}
	return charm.Relation{}, false
}

func (e *endpoint) authority() int {
	_, declared := e.declared()
	switch {
	case declared:
		return 5
	case e.name == jujuInfo && !e.charm.subordinate:
		return 4
	case e.name == jujuInfo:
		return 3
	case e.offered || e.charm.remote:
		return 2
	case e.container:
		return 1
	}
	return 0
}

// preference returns the role that e would have, and its interface if that is
// not free to choose. Both sides of an offer provide it under the endpoint's
// name, so that bundles published apart still fit.
func (e *endpoint) preference() (iface string, role charm.Role) {
	if declared, ok := e.declared(); ok {
		return declared.Interface, declared.Role
	}
	switch {
	case e.name == jujuInfo && e.charm.subordinate:
		return jujuInfo, charm.Requirer
	case e.name == jujuInfo:
		return jujuInfo, charm.Provider
	case e.offered || e.charm.remote:
		return unreserved(e.name), charm.Provider
	case e.container:
		return "", charm.Requirer
	}
	return "", charm.Provider
}

func counterpart(role charm.Role) charm.Role {
	if role == charm.Provider {
		return charm.Requirer
	}
	return charm.Provider
}

// unreserved steers clear of the names that Juju keeps for itself.
func unreserved(name string) string {
	if name == "juju" || strings.HasPrefix(name, "juju-") {
		return "x-" + name
	}
	return name
}

func unused(name string, taken func(string) bool) string {
	candidate := name
	for n := 2; taken(candidate); n++ {
		candidate = fmt.Sprintf("%s%d", name, n)
	}
	return candidate
}
