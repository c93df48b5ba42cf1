package state

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// This file has the way in which Juju 4 gives a charm's stores their directives. All of
// it was read in Juju's source.

// prohibitedLocations are matched as text, so the first also rules out "/charmed".
var prohibitedLocations = []string{"/charm", storageDirectory}

// firstDirectives gives a new application's stores their directives. A shared store gets
// none, even if it was given one, so it is refused unless the charm can do without it.
func (s *State) firstDirectives(ch *Charm, given map[string]value.Storage) (map[string]value.Storage, error) {
	for _, store := range Sorted(ch.Meta.Storage) {
		if err := checkProhibited(store); err != nil {
			return nil, err
		}
	}
	directives, err := s.overridden(nil, ch, given)
	if err != nil {
		return nil, err
	}
	for _, store := range Sorted(ch.Meta.Storage) {
		if !store.Shared {
			continue
		}
		if store.CountMin > 0 {
			return nil, fmt.Errorf("invalid application storage directives: missing storage directive for charm storage %q", store.Name)
		}
		delete(directives, store.Name)
	}
	return directives, nil
}

func checkProhibited(store charm.Storage) error {
	for _, prefix := range prohibitedLocations {
		if store.Type == charm.FilesystemStorage && strings.HasPrefix(store.Location, prefix) {
			return NotValid.Errorf("charm storage %q wants to use a prohibited location %q, must not be in %q", store.Name, store.Location, prefix)
		}
	}
	return nil
}

// overridden returns a directive for each of a charm's stores. Each field comes from
// the changes, or else the current directive, or else the default.
func (s *State) overridden(current map[string]value.Storage, ch *Charm, changes map[string]value.Storage) (map[string]value.Storage, error) {
	for _, name := range sortedKeys(changes) {
		store, declared := ch.Meta.Storage[name]
		if !declared {
			return nil, fmt.Errorf("storage directive %q does not exist in the charm", name)
		}
		if err := s.checkOverride(store, changes[name]); err != nil {
			return nil, err
		}
	}
	directives := map[string]value.Storage{}
	for name, store := range ch.Meta.Storage {
		change, old := changes[name], current[name]
		directives[name] = value.Storage{
			Pool:  cmp.Or(change.Pool, old.Pool, s.defaultPool(store.Type, change)),
			Size:  cmp.Or(change.Size, old.Size, store.MinimumSize, defaultStorageSize),
			Count: cmp.Or(change.Count, old.Count, uint64(store.CountMin)),
		}
	}
	return directives, nil
}

// checkOverride looks only at the fields that are set. Juju names a pool that does not
// suit the store by its UUID, where this gives its name.
func (s *State) checkOverride(store charm.Storage, d value.Storage) error {
	switch {
	case d.Count != 0 && d.Count < uint64(store.CountMin):
		return NotValid.Errorf("storage directive %q request count %d insufficient for the charm's minimum count of %d", store.Name, d.Count, store.CountMin)
	case store.CountMax >= 0 && d.Count > uint64(store.CountMax):
		return NotValid.Errorf("storage directive %q request count %d exceeds the charm's maximum count of %d", store.Name, d.Count, store.CountMax)
	case d.Size != 0 && d.Size < store.MinimumSize:
		return fmt.Errorf("storage directive size %d is less than the charm minimum requirement of %d", d.Size, store.MinimumSize)
	case d.Pool == "":
		return nil
	}
	p, err := s.providerOf(d.Pool)
	if err != nil {
		return NotFound.Errorf("storage directive %q references unknown storage pool %q", store.Name, d.Pool)
	}
	if !p.supports(store.Type) {
		return fmt.Errorf("storage directive pool %q does not support charm storage %q", d.Pool, store.Type)
	}
	return nil
}
