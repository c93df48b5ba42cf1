package state

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Pool is a storage pool. Each provider is also a pool of its own name.
type Pool struct {
	Name, Provider string
	Attributes     Settings
}

// AllPools lists the pools, and then the providers.
func (s *State) AllPools() []Pool {
	pools := Sorted(s.Pools)
	for _, name := range sortedKeys(s.providers()) {
		pools = append(pools, Pool{Name: name, Provider: name})
	}
	return pools
}

// HasPool reports whether a directive could name the pool.
func (s *State) HasPool(name string) bool {
	_, err := s.providerOf(name)
	return err == nil
}

func (s *State) providerName(pool string) string { return cmp.Or(s.Pools[pool].Provider, pool) }

func (s *State) providerOf(pool string) (provider, error) {
	p, ok := s.providers()[s.providerName(pool)]
	if !ok {
		return p, NotFound.Errorf("pool %q not found", pool)
	}
	return p, nil
}

// CreatePool adds a pool.
func (s *State) CreatePool(p Pool) error {
	if _, exists := s.Pools[p.Name]; exists {
		return AlreadyExists.Errorf("creating pool %q: cannot overwrite existing settings", p.Name)
	}
	return s.putPool(p)
}

// UpdatePool replaces a pool's attributes, and its provider if one is given.
func (s *State) UpdatePool(p Pool) error {
	old, exists := s.Pools[p.Name]
	if !exists {
		return NotFound.Errorf("pool %q not found", p.Name)
	}
	if p.Provider == "" {
		p.Provider = old.Provider
	}
	return s.putPool(p)
}

func (s *State) putPool(p Pool) error {
	if !value.IsPool(p.Name) {
		return NotValid.Errorf("pool name %q not valid", p.Name)
	}
	if _, ok := s.providers()[p.Provider]; !ok {
		return NotFound.Errorf("storage provider %q not found", p.Provider)
	}
	s.Pools[p.Name] = p
	return nil
}

// RemovePool removes a pool that no storage is from. Assumed.
func (s *State) RemovePool(name string) error {
	if _, exists := s.Pools[name]; !exists {
		return NotFound.Errorf("storage pool %q not found", name)
	}
	if slices.ContainsFunc(s.Storage, func(storage *Storage) bool { return storage.Pool == name }) {
		return fmt.Errorf("storage pool %q in use", name)
	}
	delete(s.Pools, name)
	return nil
}

// defaultPool heeds the model's settings only for a directive that says
// something. Read in Juju's source.
func (s *State) defaultPool(kind string, directive value.Storage) string {
	if s.Rules.CloudDefaultPools {
		return s.modelPool(kind)
	}
	keys := []string{defaultBlockSource}
	fallback := "loop"
	if kind == charm.FilesystemStorage {
		keys = []string{defaultFilesystemSource, defaultBlockSource}
		fallback = "rootfs"
	}
	for _, key := range keys {
		if pool := s.Setting(key); pool != "" && directive != (value.Storage{}) {
			return pool
		}
	}
	if s.Kubernetes() {
		return kubernetesProvider
	}
	return fallback
}

// modelPool is the pool that the setting for a kind of storage names, or else the one that
// the cloud recommends, which no call reveals. The setting for block storage says nothing
// of filesystems. Read in Juju's source.
func (s *State) modelPool(kind string) string {
	key, fallback := defaultBlockSource, "loop"
	if kind == charm.FilesystemStorage {
		key, fallback = defaultFilesystemSource, "rootfs"
	}
	switch {
	case s.HasPool(s.Setting(key)):
		return s.Setting(key)
	case s.recommends(kind):
		return s.CloudProvider()
	}
	return fallback
}
