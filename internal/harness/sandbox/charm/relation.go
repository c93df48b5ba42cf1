package charm

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Role is an endpoint's part in a relation.
type Role string

// The roles.
const (
	Provider Role = "provider"
	Requirer Role = "requirer"
	Peer     Role = "peer"
)

// Scope says which units of a relation see each other.
type Scope string

// The scopes.
const (
	GlobalScope    Scope = "global"
	ContainerScope Scope = "container"
)

// Relation is an endpoint that a charm declares.
type Relation struct {
	Name      string `yaml:"-"`
	Role      Role   `yaml:"-"`
	Interface string
	Scope     Scope
	Limit     int
	Optional  bool
}

// JujuInfo is the endpoint that every charm provides without declaring it.
func JujuInfo() Relation {
	return Relation{Name: "juju-info", Role: Provider, Interface: "juju-info", Scope: GlobalScope}
}

// UnmarshalYAML reads an interface's name alone, or the long form.
func (r *Relation) UnmarshalYAML(unmarshal func(any) error) error {
	if unmarshal(&r.Interface) == nil {
		return nil
	}
	type plain Relation
	return unmarshal((*plain)(r))
}

// Relations lists the declared endpoints of every role, by name. JujuInfo is
// not among them.
func (m *Meta) Relations() []Relation {
	var all []Relation
	for _, relations := range []map[string]Relation{m.Provides, m.Requires, m.Peers} {
		all = slices.AppendSeq(all, maps.Values(relations))
	}
	slices.SortFunc(all, func(a, b Relation) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// Relation finds a declared endpoint of any role.
func (m *Meta) Relation(name string) (Relation, bool) {
	r := cmp.Or(m.Provides[name], m.Requires[name], m.Peers[name])
	return r, r != Relation{}
}

func (m *Meta) checkRelations() error {
	seen := map[string]bool{}
	canAttach := false
	for _, r := range m.Relations() {
		if seen[r.Name] || slices.Contains(m.ExtraBindings, r.Name) {
			return fmt.Errorf("charm %q using a duplicated relation name: %q", m.Name, r.Name)
		}
		if err := m.checkRelation(r); err != nil {
			return err
		}
		seen[r.Name] = true
		canAttach = canAttach || r.attaches()
	}
	if m.Subordinate && !canAttach {
		return errors.New(`subordinate charm lacks "requires" relation with container scope`)
	}
	return nil
}

func (m *Meta) checkRelation(r Relation) error {
	switch {
	case r.Interface == "":
		return fmt.Errorf("relation %q has no interface", r.Name)
	case r.Scope != GlobalScope && r.Scope != ContainerScope:
		return fmt.Errorf("relation %q: scope %q not valid", r.Name, r.Scope)
	case strings.HasPrefix(m.Name, "juju-"):
		return nil
	case reserved(r.Name) && (!m.Subordinate || !r.attaches()):
		return fmt.Errorf("charm %q using a reserved relation name: %q", m.Name, r.Name)
	case reserved(r.Interface) && r.Role != Requirer:
		return fmt.Errorf("charm %q relation %q using a reserved interface: %q", m.Name, r.Name, r.Interface)
	}
	return nil
}

// attaches reports whether a subordinate can join a principal by this endpoint.
func (r Relation) attaches() bool { return r.Role == Requirer && r.Scope == ContainerScope }

func reserved(name string) bool { return name == "juju" || strings.HasPrefix(name, "juju-") }
