package state

import (
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
)

// addEndpoints keeps those that are no longer offered, and refuses one that has
// changed. Read in Juju's source.
func (s *Saas) addEndpoints(offered []charm.Relation) error {
	var added []charm.Relation
	for _, endpoint := range offered {
		i := slices.IndexFunc(s.Endpoints, func(r charm.Relation) bool { return r.Name == endpoint.Name })
		if i < 0 {
			added = append(added, endpoint)
		} else if s.Endpoints[i] != endpoint {
			return fmt.Errorf("conflicting endpoint %s", endpoint.Name)
		}
	}
	s.Endpoints = slices.Concat(s.Endpoints, added)
	return nil
}
