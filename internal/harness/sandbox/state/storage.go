package state

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// Storage is a storage instance, with the volume and filesystem behind it.
type Storage struct {
	ID     string // Such as "data/0".
	Store  charm.Storage
	Pool   string
	Size   uint64 // In MiB.
	Unit   *Unit  // Nil once it is detached.
	Status Status

	// Volume and Filesystem are the IDs of those that it has, once its unit has a
	// host. An ID has a slash if its host made it, except on Juju 4. Seen on Juju.
	Volume, Filesystem string
	// Detachable says that it outlives its unit.
	Detachable bool
	// Machine is nil unless the storage stays on that machine when its unit goes.
	Machine *Machine
	// Stuck says that its host cannot take it, so it stays pending.
	Stuck bool
}

// Host returns the machine that the storage is attached to, if there is one.
func (st *Storage) Host() *Machine {
	if st.Unit == nil {
		return st.Machine
	}
	return st.Unit.Host()
}

// Placed reports whether the storage has a volume or a filesystem.
func (st *Storage) Placed() bool { return st.Volume != "" || st.Filesystem != "" }

// AwaitsStorage reports whether a unit has storage that will never be attached.
func (u *Unit) AwaitsStorage() bool {
	return slices.ContainsFunc(u.Storage, func(st *Storage) bool { return st.Stuck })
}

func (u *Unit) countStorage(store string) int {
	n := 0
	for _, storage := range u.Storage {
		if storage.Store.Name == store {
			n++
		}
	}
	return n
}

const defaultStorageSize = 1024

// storageDirectives gives each of a charm's stores a directive that is whole,
// and checks it. Seen on Juju.
func (s *State) storageDirectives(ch *Charm, given map[string]value.Storage) (map[string]value.Storage, error) {
	if s.Rules.StoresChecked {
		return s.firstDirectives(ch, given)
	}
	for _, name := range sortedKeys(given) {
		if _, ok := ch.Meta.Storage[name]; !ok {
			return nil, fmt.Errorf("charm %q has no store called %q", ch.Meta.Name, name)
		}
	}
	directives := map[string]value.Storage{}
	for _, store := range Sorted(ch.Meta.Storage) {
		d, ok := given[store.Name]
		if !ok && store.Shared {
			return nil, fmt.Errorf("no constraints specified for shared charm storage %q", store.Name)
		}
		d = value.Storage{
			Pool:  cmp.Or(d.Pool, s.defaultPool(store.Type, d)),
			Size:  cmp.Or(d.Size, store.MinimumSize, defaultStorageSize),
			Count: cmp.Or(d.Count, uint64(store.CountMin)),
		}
		if err := s.checkDirective(store, d); err != nil {
			return nil, fmt.Errorf("charm %q store %q: %w", ch.Meta.Name, store.Name, err)
		}
		directives[store.Name] = d
	}
	return directives, nil
}

func (s *State) checkDirective(store charm.Storage, d value.Storage) error {
	p, err := s.providerOf(d.Pool)
	switch {
	case store.Shared:
		return NotSupported.Errorf("shared storage support not implemented")
	case store.CountMin == 1 && store.CountMax == 1 && d.Count != 1:
		return fmt.Errorf("storage is singular, %d specified", d.Count)
	case d.Count < uint64(store.CountMin):
		return fmt.Errorf("%d instances required, %d specified", store.CountMin, d.Count)
	case store.CountMax >= 0 && d.Count > uint64(store.CountMax):
		return fmt.Errorf("at most %d instances supported, %d specified", store.CountMax, d.Count)
	case d.Size < store.MinimumSize:
		return fmt.Errorf("minimum storage size is %d MiB, %d MiB specified", store.MinimumSize, d.Size)
	case err == nil && !p.supports(store.Type):
		return fmt.Errorf("%q provider does not support %q storage", s.providerName(d.Pool), store.Type)
	}
	return cmp.Or(err, s.checkMedium(d.Pool))
}

// checkPoolFor refuses a pool that cannot serve a machine which is in the model
// already, even one that is still pending. A container can have only what it makes
// itself, and static storage comes only with a new machine. Juju 4 has no such check.
// Read in Juju's source.
func (s *State) checkPoolFor(machine *Machine, pool string) error {
	p, err := s.providerOf(pool)
	switch {
	case err != nil || s.Rules.HostsUnchecked:
		return err
	case machine.Host != nil && !p.hostScoped:
		return NotSupported.Errorf("adding storage of type %q to %s container not supported", s.providerName(pool), machine.ContainerType())
	case p.static:
		return NotSupported.Errorf("%q storage provider does not support dynamic storage", s.providerName(pool))
	}
	return nil
}

// checkGrowth refuses more of a store for a unit whose machine cannot take it. Read
// in Juju's source.
func (s *State) checkGrowth(unit *Unit, store charm.Storage, pool string) error {
	machine := unit.Host()
	if machine == nil {
		return nil
	}
	next := &Storage{ID: storageID(store.Name, s.sequences[storageSequence]), Store: store}
	if err := cmp.Or(checkLocation(store), s.checkPoolFor(machine, pool), s.checkMountPoint(machine, next)); err != nil {
		return fmt.Errorf("creating machine storage for storage %s: %w", next.ID, err)
	}
	return nil
}

// AddStorage gives a unit more of a store, and returns what it added. What the
// directive leaves out is taken from the application's.
func (s *State) AddStorage(unit *Unit, name string, d value.Storage) (added []*Storage, err error) {
	defer annotate(&err, "adding %q storage to %s", name, unit.Name)
	store, ok := unit.Application.Charm.Meta.Storage[name]
	if !ok {
		return nil, NotFound.Errorf("charm storage %q not found", name)
	}
	usual := unit.Application.Storage[name]
	d = value.Storage{Pool: cmp.Or(d.Pool, usual.Pool), Size: cmp.Or(d.Size, usual.Size), Count: max(d.Count, 1)}
	total := d
	total.Count += uint64(unit.countStorage(name))
	if err := cmp.Or(s.checkDirective(store, total), s.checkGrowth(unit, store, d.Pool)); err != nil {
		return nil, err
	}
	had := len(unit.Storage)
	s.insertStorage(unit, name, d)
	s.placeStorage(unit)
	return unit.Storage[had:], nil
}

const storageSequence = "stores"

func storageID(store string, number int) string { return store + "/" + strconv.Itoa(number) }

func (s *State) insertStorage(unit *Unit, store string, d value.Storage) {
	for range d.Count {
		storage := &Storage{
			ID:    storageID(store, s.next(storageSequence)),
			Store: unit.Application.Charm.Meta.Storage[store],
			Pool:  d.Pool, Size: d.Size, Unit: unit, Status: NewStatus(Pending, ""),
		}
		s.Storage, unit.Storage = append(s.Storage, storage), append(unit.Storage, storage)
	}
}

// placeStorage gives a unit's storage its volumes and filesystems, if the unit
// has a host.
func (s *State) placeStorage(unit *Unit) {
	host := unit.Name
	if !s.Kubernetes() {
		if unit.Host() == nil {
			return
		}
		host = unit.Host().ID
	}
	for _, storage := range unit.Storage {
		p, err := s.providerOf(storage.Pool)
		if err != nil || storage.Placed() {
			continue
		}
		s.numberStorage(storage, p, host)
		storage.Detachable = !p.hostScoped && !p.static
		if machine := unit.Host(); machine != nil {
			s.bindStorage(storage, p, machine)
		}
	}
}

func (s *State) numberStorage(storage *Storage, p provider, host string) {
	prefix := ""
	if p.hostScoped && !s.Rules.PlainStorageIDs {
		prefix = host + "/"
	}
	if p.volumes {
		storage.Volume = prefix + strconv.Itoa(s.next("volume"))
	}
	if storage.Store.Type == charm.FilesystemStorage {
		storage.Filesystem = prefix + strconv.Itoa(s.next("filesystem"))
	}
}

// bindStorage says what a machine means for storage. On Juju 4, all that the machine made
// stays until the machine goes. Read in Juju's source. A cloud cannot attach its storage
// to a container, which is none of its instances. Assumed.
func (s *State) bindStorage(storage *Storage, p provider, machine *Machine) {
	if p.static || p.hostScoped && s.Rules.MachinesOwnDisks {
		storage.Machine = machine
	}
	storage.Stuck = s.Rules.HostsUnchecked && machine.Host != nil && !p.hostScoped
}
