package state

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Pool is a storage pool. Each provider is also a pool of its own name.
type Pool struct {
	Name, Provider string
	Attributes     Settings
}

// firstPools holds the pools that a cloud gives a new model. Read in Juju's source.
func firstPools(cloud Cloud) map[string]Pool {
	if cloud != LXD {
		return map[string]Pool{}
	}
	return map[string]Pool{
		"lxd-btrfs": {"lxd-btrfs", lxdProvider, Settings{"driver": "btrfs", "lxd-pool": "juju-btrfs"}},
		"lxd-zfs":   {"lxd-zfs", lxdProvider, Settings{"driver": "zfs", "lxd-pool": "juju-zfs", "zfs.pool_name": "juju-lxd"}},
	}
}

// ListPools lists the pools, and then the providers, that have one of the names and one of
// the providers. An empty list lets all through. On Kubernetes, Juju 3 adds that provider
// to those given, so by default it lists no other. Read in Juju's source.
func (s *State) ListPools(names, providers []string) ([]Pool, error) {
	if s.Kubernetes() && !s.Rules.PoolsAsRows {
		providers = append(slices.Clone(providers), kubernetesProvider)
	}
	for _, name := range providers {
		if err := s.checkProvider(name); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		if !value.IsPool(name) {
			return nil, NotValid.Errorf("pool name %q not valid", name)
		}
	}
	pools := Sorted(s.Pools)
	for _, name := range sortedKeys(s.providers()) {
		pools = append(pools, Pool{Name: name, Provider: name})
	}
	excludes := func(list []string, item string) bool { return len(list) > 0 && !slices.Contains(list, item) }
	return slices.DeleteFunc(pools, func(p Pool) bool { return excludes(names, p.Name) || excludes(providers, p.Provider) }), nil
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

func (s *State) checkProvider(name string) error {
	if _, ok := s.providers()[name]; !ok {
		return NotFound.Errorf("storage provider %q not found", name)
	}
	return nil
}

// CreatePool adds a pool. Juju 3 takes any name: one that no directive can hold, and a
// provider's, which the pool then hides. Read in Juju's source.
func (s *State) CreatePool(p Pool) error {
	if s.Rules.PoolsAsRows {
		return s.createPoolRow(p)
	}
	if err := s.checkPool(p); err != nil {
		return err
	}
	if _, exists := s.Pools[p.Name]; exists {
		return AlreadyExists.Errorf("creating pool %q: cannot overwrite existing settings", p.Name)
	}
	s.putPool(p)
	return nil
}

// UpdatePool replaces a pool's attributes, and its provider if one is given, whether or not
// storage is from it. A provider is no pool here. Read in Juju's source.
func (s *State) UpdatePool(p Pool) error {
	old, exists := s.Pools[p.Name]
	if !exists {
		return NotFound.Errorf("pool %q not found", p.Name)
	}
	p.Provider = cmp.Or(p.Provider, old.Provider)
	if err := s.checkPool(p); err != nil {
		return err
	}
	s.putPool(p)
	return nil
}

func (s *State) checkPool(p Pool) error {
	switch {
	case p.Name == "":
		return errors.New("pool name is missing")
	case p.Provider == "":
		return errors.New("provider type is missing")
	}
	err := checkAttributes(p)
	annotate(&err, "validating storage provider config")
	return cmp.Or(s.checkProvider(p.Provider), err)
}

// putPool loses the attributes "name" and "type", under which Juju 3 stores the pool's own.
// Read in Juju's source.
func (s *State) putPool(p Pool) {
	attributes := Settings{}
	maps.Copy(attributes, p.Attributes)
	delete(attributes, "name")
	delete(attributes, "type")
	s.Pools[p.Name] = Pool{p.Name, p.Provider, attributes}
}

var poolRowName = regexp.MustCompile(`^[a-zA-Z]([-a-zA-Z0-9]{0,126}[a-zA-Z0-9])?$`)

// createPoolRow adds a pool as Juju 4 does, which only logs why a provider refused the
// attributes. Read in its source.
func (s *State) createPoolRow(p Pool) error {
	switch {
	case !poolRowName.MatchString(p.Name):
		return NotValid.Errorf("storage pool name is either not set or is not a valid name")
	case p.Provider == "":
		return NotValid.Errorf("provider type is not a valid value that can be used for a new storage pool")
	case s.checkProvider(p.Provider) != nil:
		return NotFound.Errorf("no storage provider %q exists in the current model", p.Provider)
	case checkAttributes(p) != nil:
		return fmt.Errorf("unable to create storage pool %q due to an unknown error", p.Name)
	case s.HasPool(p.Name):
		return AlreadyExists.Errorf("storage pool for name %q already exists in the model", p.Name)
	}
	row := Pool{Name: p.Name, Provider: p.Provider}
	if len(p.Attributes) > 0 {
		row.Attributes = Settings{}
	}
	for key, v := range p.Attributes {
		row.Attributes[key] = fmt.Sprint(v)
	}
	s.Pools[p.Name] = row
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
