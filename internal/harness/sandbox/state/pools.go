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

// A provider makes storage.
type provider struct {
	// hostScoped storage is made by its machine or pod, and dies with it.
	hostScoped bool
	// volumes says that it makes block devices, on which Juju puts any filesystem.
	volumes bool
	// static storage comes with a new machine, and cannot be added to one or taken
	// from it.
	static bool
}

// The providers that the clouds bring.
const (
	maasProvider       = "maas"
	machinesProvider   = "modelscoped-block"
	kubernetesProvider = "kubernetes"
)

// providers has MAAS's as static, though its scope is the model. Read in Juju's source.
func (id Identity) providers() map[string]provider {
	providers := map[string]provider{"rootfs": {hostScoped: true}, "tmpfs": {hostScoped: true}}
	if !id.Kubernetes() {
		providers["loop"] = provider{hostScoped: true, volumes: true}
	}
	providers[id.CloudProvider()] = provider{volumes: true, static: id.Cloud == MAAS}
	return providers
}

// CloudProvider names the cloud's own provider of storage. Except on MAAS, that
// storage outlives its host.
func (id Identity) CloudProvider() string {
	switch id.Cloud {
	case Kubernetes:
		return kubernetesProvider
	case MAAS:
		return maasProvider
	default:
		return machinesProvider
	}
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
