package agents

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
)

// A member is a unit's place in a relation.
//
// Juju runs joined, changed and departed once for each unit at the other end. Here the
// units that come or go before such a hook ends share it, so that the number of hooks
// does not grow with the square of the units.
type member struct {
	uniter   *uniter
	relation *state.Relation
	endpoint state.Endpoint

	created, leaving bool
	// These name a unit for which the hook is due, or are empty.
	joining, changing, departing string
	// met is the last unit that it has run joined for, until all have departed.
	met string
	// others counts the units at the other end.
	others int
	// remote holds the numbers of the units in another model that it knows of.
	remote []int
}

// An opening is a relation that an application's units are to be in.
type opening struct {
	relation *state.Relation
	// remote holds the numbers of the other end's units, if they are in another model.
	remote []int
}

// findOpenings leaves out relations that are dying or suspended. Read in Juju's source.
func (r *round) findOpenings() {
	r.openings = map[string][]opening{}
	add := func(application string, o opening) {
		if o.relation.Life == state.Alive && !o.relation.Suspended() {
			r.openings[application] = append(r.openings[application], o)
		}
	}
	for _, relation := range r.state.Relations {
		for _, end := range relation.Endpoints {
			o := opening{relation: relation}
			if _, other := relation.Ends(end.Application); r.state.Saas[other.Application] != nil {
				o.remote = r.state.Saas[other.Application].Units
			}
			add(end.Application, o)
		}
	}
	for _, c := range r.state.Connections {
		add(c.Application, opening{c.Relation, c.Consumer.Units})
	}
}

// tendScopes has an installed unit enter the relations that are open to it, and begin
// to leave the others. It leaves at once one for which it owes no hook.
func (r *round) tendScopes(u *uniter) {
	var open []opening
	if u.installed && u.unit.Life == state.Alive {
		open = r.openings[u.unit.Application.Name]
	}
	for _, m := range u.members {
		if !slices.ContainsFunc(open, func(o opening) bool { return o.relation == m.relation }) {
			m.leaving = true
		}
		if m.leaving && !m.created {
			r.leave(m)
		}
	}
	for _, o := range open {
		if m := u.memberOf(o.relation); m != nil {
			m.noteRemote(o.remote)
		} else if r.admits(o.relation, u.unit) {
			r.enter(u, o.relation).noteRemote(o.remote)
		}
	}
}

func (u *uniter) memberOf(relation *state.Relation) *member {
	for _, m := range u.members {
		if m.relation == relation {
			return m
		}
	}
	return nil
}

// admits keeps a subordinate out of its application's relations to other principals. Assumed.
func (r *round) admits(relation *state.Relation, unit *state.Unit) bool {
	if unit.Principal == nil || !relation.ContainerScoped() {
		return true
	}
	_, other := relation.Ends(unit.Application.Name)
	return other.Application == unit.Principal.Application.Name || r.state.IsSubordinate(other.Application)
}

// enter marks the relation as joined. On Juju only a leader does. Read in Juju's source.
func (r *round) enter(u *uniter, relation *state.Relation) *member {
	own, _ := relation.Ends(u.unit.Application.Name)
	m := &member{uniter: u, relation: relation, endpoint: own}
	for _, other := range r.members[relation] {
		if m.sees(other) {
			m.noteArrival(other.uniter.unit.Name)
			other.noteArrival(u.unit.Name)
		}
	}
	u.members, r.members[relation] = append(u.members, m), append(r.members[relation], m)
	if relation.Status.Value == state.Joining {
		relation.Status = state.NewStatus(state.Joined, "")
	}
	r.changed = true
	return m
}

// leave completes a suspension if the unit is a leader, and keeps its message. Read in Juju's source.
func (r *round) leave(m *member) {
	u, relation := m.uniter, m.relation
	isSelf := func(other *member) bool { return other == m }
	u.members = slices.DeleteFunc(slices.Clone(u.members), isSelf) // A caller may be ranging over them.
	r.members[relation] = slices.DeleteFunc(r.members[relation], isSelf)
	for _, other := range r.members[relation] {
		if m.sees(other) {
			other.noteDeparture(u.unit.Name)
		}
	}
	if len(r.members[relation]) == 0 {
		delete(r.members, relation)
	}
	if relation.Status.Value == state.Suspending && u.unit.Application.Leader == u.unit {
		relation.Status = state.NewStatus(state.Suspended, relation.Status.Message)
	}
	r.changed = true
}

// sees reports whether two members of a relation hear of each other.
func (m *member) sees(other *member) bool {
	a, b := m.uniter.unit, other.uniter.unit
	if m.endpoint.Scope == charm.ContainerScope && cmp.Or(a.Principal, a) != cmp.Or(b.Principal, b) {
		return false
	}
	return a.Application != b.Application || m.endpoint.Role == charm.Peer
}

func (m *member) noteArrival(unit string) {
	m.others++
	m.joining = cmp.Or(m.joining, unit)
}

func (m *member) noteDeparture(unit string) {
	m.others--
	if m.others == 0 {
		m.joining = ""
	}
	if m.met != "" {
		m.departing = unit
	}
}

func (m *member) noteRemote(units []int) {
	if slices.Equal(m.remote, units) {
		return
	}
	_, other := m.relation.Ends(m.endpoint.Application)
	for _, n := range units {
		if !slices.Contains(m.remote, n) {
			m.noteArrival(fmt.Sprintf("%s/%d", other.Application, n))
		}
	}
	for _, n := range m.remote {
		if !slices.Contains(units, n) {
			m.noteDeparture(fmt.Sprintf("%s/%d", other.Application, n))
		}
	}
	m.remote = units
}

// implicit reports whether the endpoint is the juju-info that every charm provides,
// which has no hooks. Read in Juju's source.
func (m *member) implicit() bool {
	return m.endpoint.Role == charm.Provider && m.endpoint.Name == charm.JujuInfo().Name
}

// nextHook follows joined with changed, and puts departed before broken. Assumed.
func (m *member) nextHook() *hook {
	switch {
	case !m.created:
		return nil
	case m.changing != "":
		return &hook{kind: relationChanged, member: m, subject: m.changing}
	case m.departing != "":
		return &hook{kind: relationDeparted, member: m, subject: m.departing}
	case m.leaving && m.met != "":
		return &hook{kind: relationDeparted, member: m, subject: m.met}
	case m.leaving:
		return &hook{kind: relationBroken, member: m}
	case m.joining != "":
		return &hook{kind: relationJoined, member: m, subject: m.joining}
	}
	return nil
}

func (m *member) commit(h *hook) {
	switch h.kind {
	case relationCreated:
		m.created = true
	case relationJoined:
		m.joining, m.changing, m.met = "", h.subject, h.subject
	case relationChanged:
		m.changing = ""
	case relationDeparted:
		m.departing = ""
		if m.leaving || m.others == 0 {
			m.met = ""
		}
	}
}
