package state

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Relation joins two endpoints, or the units of one peer endpoint.
type Relation struct {
	ID   int
	Life Life
	// Endpoints has the requirer first. Both have container scope if either does.
	Endpoints []Endpoint
	Status    Status
}

// Endpoint is an endpoint of an application or a saas.
type Endpoint struct {
	Application string
	charm.Relation
}

func (e Endpoint) String() string { return e.Application + ":" + e.Name }

func (e Endpoint) implicit() bool { return e.Role == charm.Provider && e.Name == charm.JujuInfo().Name }

func (e Endpoint) implementedBy(ch *Charm) bool {
	return e.implicit() || slices.ContainsFunc(ch.Meta.Relations(), func(r charm.Relation) bool {
		fits := e.Scope == charm.ContainerScope || r.Scope == charm.GlobalScope
		return r.Name == e.Name && r.Role == e.Role && r.Interface == e.Interface && fits
	})
}

// Key names a relation, as in "web:db db:sql".
func (r *Relation) Key() string {
	names := make([]string, len(r.Endpoints))
	for i, end := range r.Endpoints {
		names[i] = end.String()
	}
	return strings.Join(names, " ")
}

// Ends returns an application's end of a relation, and the other. Those of a peer
// relation are the same.
func (r *Relation) Ends(application string) (own, other Endpoint) {
	first, last := r.Endpoints[0], r.Endpoints[len(r.Endpoints)-1]
	if first.Application == application {
		return first, last
	}
	return last, first
}

// ContainerScoped reports whether the relation puts units on the same machine.
func (r *Relation) ContainerScoped() bool {
	return slices.ContainsFunc(r.Endpoints, func(e Endpoint) bool { return e.Scope == charm.ContainerScope })
}

// RelationsOf lists the relations of an application or a saas.
func (s *State) RelationsOf(application string) []*Relation {
	var relations []*Relation
	for _, r := range s.Relations {
		if own, _ := r.Ends(application); own.Application == application {
			relations = append(relations, r)
		}
	}
	return relations
}

// withConsumers is RelationsOf with the relations of other models to the application's
// offers. Status hides those, but Juju's checks count them. Read in Juju's source.
func (s *State) withConsumers(application string) []*Relation {
	relations := s.RelationsOf(application)
	for _, c := range s.Connections {
		if c.Application == application {
			relations = append(relations, c.Relation)
		}
	}
	return relations
}

// countRelations includes those that are dying, but not the suspended. Read in Juju's source.
func (s *State) countRelations(e Endpoint) int {
	n := 0
	for _, r := range s.withConsumers(e.Application) {
		if own, _ := r.Ends(e.Application); own.Name == e.Name && own.Interface == e.Interface && !r.Suspended() {
			n++
		}
	}
	return n
}

// AddRelation relates two ends, each APP or APP:ENDPOINT.
func (s *State) AddRelation(ends []string) (*Relation, error) {
	r, err := s.inferRelation(ends)
	if err != nil {
		return nil, s.Rules.Wording(err, uninferable(ends, err))
	}
	if err := s.checkRelation(r); err != nil {
		return nil, s.Rules.Wording(fmt.Errorf("cannot add relation %q: %w", r.Key(), err), unrelatable(ends, err))
	}
	if r.ContainerScoped() {
		r.Endpoints[0].Scope, r.Endpoints[1].Scope = charm.ContainerScope, charm.ContainerScope
	}
	s.insertRelation(r)
	return r, nil
}

// uninferable has no code, even for an application that is missing. Read in the
// reference of Juju 4. The cause keeps the words of Juju 3.
func uninferable(ends []string, cause error) error {
	if len(ends) != 2 {
		return BadRequest.Errorf("a relation should have exactly two endpoints")
	}
	return unrelatable(ends, fmt.Errorf("cannot relate endpoints %q and %q: %s", ends[0], ends[1], cause.Error()))
}

// unrelatable gives a relation that exists no code. Seen on Juju 4. That it says the
// same of one that is dying is assumed.
func unrelatable(ends []string, cause error) error {
	if errors.Is(cause, AlreadyExists) {
		cause = errors.New("already exists")
	}
	return fmt.Errorf("adding relation between endpoints %q and %q: %w", ends[0], ends[1], cause)
}

func (s *State) insertRelation(r *Relation) {
	r.ID, r.Life, r.Status = s.next("relation"), Alive, NewStatus(Joining, "")
	s.Relations = append(s.Relations, r)
}

func (s *State) addPeerRelations(app *Application) {
	for _, peer := range Sorted(app.Charm.Meta.Peers) {
		if r := (&Relation{Endpoints: []Endpoint{{app.Name, peer}}}); s.relationLike(r) == nil {
			s.insertRelation(r)
		}
	}
}

func (s *State) relationLike(r *Relation) *Relation {
	same := func(a, b Endpoint) bool { return a.Application == b.Application && a.Name == b.Name }
	for _, other := range s.Relations {
		if slices.EqualFunc(r.Endpoints, other.Endpoints, same) {
			return other
		}
	}
	return nil
}

// checkRelation says "already exists" of a relation that is dying, too. Read in
// Juju's source, as was the refusal of a terminated saas. The others were seen on Juju.
func (s *State) checkRelation(r *Relation) error {
	if existing := s.relationLike(r); existing != nil {
		if existing.Life == Dying {
			return AlreadyExists.Errorf("relation %s is dying, but not yet removed", r.Key())
		}
		return AlreadyExists.Errorf("relation %s already exists", r.Key())
	}
	for _, end := range r.Endpoints {
		if app := s.Applications[end.Application]; app != nil && app.Life != Alive {
			return fmt.Errorf("application %q is not alive", end.Application)
		}
		if saas := s.Saas[end.Application]; saas != nil && saas.Life != Alive {
			return fmt.Errorf("application %q is not alive", end.Application)
		} else if saas != nil && saas.Status.Value == Terminated {
			return fmt.Errorf("remote offer %s is terminated", end.Application)
		}
		if end.Limit > 0 && s.countRelations(end) >= end.Limit {
			return QuotaExceeded.Errorf("establishing a new relation for %s would exceed its maximum relation limit of %d", end, end.Limit)
		}
	}
	a, b := s.Applications[r.Endpoints[0].Application], s.Applications[r.Endpoints[1].Application]
	switch {
	case a == nil && b == nil:
		return errors.New("cannot add relation between saas applications")
	case !r.ContainerScoped():
		return nil
	}
	return s.checkSharedBase(a, b)
}

// checkSharedBase needs charms that have a base in common or, on Juju 4, applications
// that were deployed on the same one. Seen on Juju.
func (s *State) checkSharedBase(a, b *Application) error {
	switch {
	case s.Rules.SubordinateSharesBase && !a.Origin.Base.Compatible(b.Origin.Base):
		return fmt.Errorf("no compatible bases found for application %q and %q", a.Name, b.Name)
	case s.Rules.SubordinateSharesBase:
		return nil
	case len(a.Charm.Bases()) > 0 && !slices.ContainsFunc(a.Charm.Bases(), b.Charm.supports):
		return errors.New("principal and subordinate applications' bases must match")
	}
	return nil
}

// inferRelation finds the one way to relate two ends. It takes juju-info only if
// nothing else will do. Read in Juju's source.
func (s *State) inferRelation(ends []string) (*Relation, error) {
	candidates, err := s.candidates(ends)
	if err != nil {
		return nil, err
	}
	var explicit []*Relation
	var keys []string
	for _, r := range candidates {
		keys = append(keys, strconv.Quote(r.Key()))
		if !slices.ContainsFunc(r.Endpoints, Endpoint.implicit) {
			explicit = append(explicit, r)
		}
	}
	switch {
	case len(candidates) == 0:
		return nil, errors.New("no relations found")
	case len(candidates) == 1:
		return candidates[0], nil
	case len(explicit) == 1:
		return explicit[0], nil
	}
	slices.Sort(keys)
	return nil, fmt.Errorf("ambiguous relation: %q could refer to %s", strings.Join(ends, " "), strings.Join(keys, "; "))
}

func (s *State) candidates(ends []string) ([]*Relation, error) {
	if len(ends) != 2 {
		return nil, fmt.Errorf("cannot relate %d endpoints", len(ends))
	}
	first, firstErr := s.endpoints(ends[0])
	second, secondErr := s.endpoints(ends[1])
	if err := cmp.Or(firstErr, secondErr); err != nil {
		return nil, err
	}
	var candidates []*Relation
	for _, a := range first {
		for _, b := range second {
			for _, pair := range [][]Endpoint{{a, b}, {b, a}} {
				if r := (&Relation{Endpoints: pair}); s.canRelate(r) {
					candidates = append(candidates, r)
				}
			}
		}
	}
	return candidates, nil
}

func (s *State) canRelate(r *Relation) bool {
	requirer, provider := r.Endpoints[0], r.Endpoints[1]
	return requirer.Role == charm.Requirer && provider.Role == charm.Provider &&
		requirer.Interface == provider.Interface && requirer.Application != provider.Application &&
		(!r.ContainerScoped() || s.canShareMachines(requirer.Application, provider.Application))
}

// canShareMachines needs a subordinate, and no saas. Read in Juju's source.
func (s *State) canShareMachines(a, b string) bool {
	return s.Saas[a] == nil && s.Saas[b] == nil && (s.IsSubordinate(a) || s.IsSubordinate(b))
}

// IsSubordinate reports whether there is a subordinate application of that name.
func (s *State) IsSubordinate(name string) bool {
	return s.Applications[name] != nil && s.Applications[name].Subordinate()
}

// endpoints lists what APP or APP:ENDPOINT could mean. A subordinate's own
// juju-info hides the implicit one when it is named.
func (s *State) endpoints(end string) ([]Endpoint, error) {
	application, name, err := value.SplitEndpoint(end)
	if err != nil {
		return nil, err
	}
	var declared []charm.Relation
	if saas := s.Saas[application]; saas != nil {
		declared = saas.Endpoints
	} else if app, err := s.Application(application); err == nil {
		declared = append(app.Charm.Meta.Relations(), charm.JujuInfo())
	} else {
		return nil, err
	}
	var endpoints []Endpoint
	for _, r := range declared {
		if r.Name == name {
			return []Endpoint{{application, r}}, nil
		}
		endpoints = append(endpoints, Endpoint{application, r})
	}
	if name != "" {
		return nil, fmt.Errorf("application %q has no %q relation", application, name)
	}
	return endpoints, nil
}

// FindRelation finds the one relation that there is between two ends.
func (s *State) FindRelation(ends []string) (*Relation, error) {
	candidates, err := s.candidates(ends)
	if err != nil {
		return nil, err
	}
	var found []*Relation
	for _, candidate := range candidates {
		if r := s.relationLike(candidate); r != nil {
			found = append(found, r)
		}
	}
	switch len(found) {
	case 0:
		return nil, NotFound.Errorf("relation matching %q not found", strings.Join(ends, " "))
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("ambiguous relation: %q could refer to %q; %q", strings.Join(ends, " "), found[0].Key(), found[1].Key())
}

// Relation finds a relation by its number.
func (s *State) Relation(id int) (*Relation, error) {
	for _, r := range s.Relations {
		if r.ID == id {
			return r, nil
		}
	}
	return nil, NotFound.Errorf("relation %d not found", id)
}
