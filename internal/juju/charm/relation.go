package charm

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// RelationRole is the part that an endpoint plays in a relation.
type RelationRole string

// The roles. A provider relates to a requirer, and a peer to its own application.
const (
	RoleProvider RelationRole = "provider"
	RoleRequirer RelationRole = "requirer"
	RolePeer     RelationRole = "peer"
)

// RelationScope says which units of a relation see one another.
type RelationScope string

// The scopes. With container scope, a unit sees only its principal or subordinate.
const (
	ScopeGlobal    RelationScope = "global"
	ScopeContainer RelationScope = "container"
)

// Relation is an endpoint that a charm declares.
type Relation struct {
	Name      string
	Role      RelationRole
	Interface string
	Optional  bool
	// Limit is the most relations that the endpoint takes, or 0 for any number.
	Limit int
	Scope RelationScope
}

// IsImplicit reports whether this is the endpoint that Juju gives every application.
func (r Relation) IsImplicit() bool {
	return r.Name == "juju-info" && r.Interface == "juju-info" && r.Role == RoleProvider
}

// CombinedRelations returns the endpoints of all three roles, by name.
func (m *Meta) CombinedRelations() map[string]Relation {
	combined := map[string]Relation{}
	maps.Copy(combined, m.Provides)
	maps.Copy(combined, m.Requires)
	maps.Copy(combined, m.Peers)
	return combined
}

type relationYAML struct {
	Interface string         `yaml:"interface"`
	Scope     string         `yaml:"scope"`
	Limit     quotable[int]  `yaml:"limit"`
	Optional  quotable[bool] `yaml:"optional"`
}

// UnmarshalYAML also takes the short form, which is the interface alone.
func (doc *relationYAML) UnmarshalYAML(unmarshal func(any) error) error {
	if unmarshal(&doc.Interface) == nil {
		return nil
	}
	type longForm relationYAML
	return unmarshal((*longForm)(doc))
}

func relations(section map[string]relationYAML, role RelationRole) (map[string]Relation, error) {
	return convertEach("endpoint", section, func(doc relationYAML, name string) (Relation, error) {
		scope := cmp.Or(RelationScope(doc.Scope), ScopeGlobal)
		if doc.Interface == "" {
			return Relation{}, errors.New("it has no interface")
		}
		if scope != ScopeGlobal && scope != ScopeContainer {
			return Relation{}, fmt.Errorf("the scope is global or container, not %.80q", scope)
		}
		return Relation{Name: name, Role: role, Interface: doc.Interface, Optional: doc.Optional.value, Limit: doc.Limit.value, Scope: scope}, nil
	})
}

// checkEndpoints makes the checks that concern more than one endpoint's own entry.
func (m *Meta) checkEndpoints() error {
	seen, hasPrincipal := map[string]bool{}, false
	for _, section := range []map[string]Relation{m.Provides, m.Requires, m.Peers} {
		for name, r := range natural.All(section) {
			if seen[name] {
				return fmt.Errorf("endpoint %.80q is declared twice", name)
			}
			if err := m.checkReserved(r); err != nil {
				return err
			}
			seen[name] = true
			hasPrincipal = hasPrincipal || m.joinsPrincipal(r)
		}
	}
	if m.Subordinate && !hasPrincipal {
		return errors.New(`a subordinate charm needs an endpoint under "requires" with container scope`)
	}
	return nil
}

// joinsPrincipal reports whether an endpoint attaches a subordinate to its principal.
func (m *Meta) joinsPrincipal(r Relation) bool {
	return m.Subordinate && r.Role == RoleRequirer && r.Scope == ScopeContainer
}

func (m *Meta) checkReserved(r Relation) error {
	switch {
	case strings.HasPrefix(m.Name, "juju-"):
		return nil
	case isReserved(r.Name) && !m.joinsPrincipal(r):
		return fmt.Errorf("endpoint %.80q has a name that is reserved for Juju", r.Name)
	case isReserved(r.Interface) && r.Role != RoleRequirer:
		return fmt.Errorf("endpoint %.80q has the interface %.80q, which is reserved for Juju", r.Name, r.Interface)
	}
	return nil
}

func isReserved(name string) bool {
	return name == "juju" || strings.HasPrefix(name, "juju-")
}
