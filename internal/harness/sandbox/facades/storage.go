package facades

import (
	"errors"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/charm"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

type storageDetails struct {
	Tag         string                       `json:"storage-tag"`
	OwnerTag    string                       `json:"owner-tag"`
	Kind        int                          `json:"kind"`
	Status      entityStatus                 `json:"status"`
	Life        state.Life                   `json:"life"`
	Persistent  bool                         `json:"persistent"`
	Attachments map[string]storageAttachment `json:"attachments,omitempty"`
}

// The kinds of storage.
const (
	blockKind      = 1
	filesystemKind = 2
)

type storageAttachment struct {
	StorageTag string     `json:"storage-tag"`
	UnitTag    string     `json:"unit-tag"`
	MachineTag string     `json:"machine-tag"`
	Location   string     `json:"location,omitempty"`
	Life       state.Life `json:"life"`
}

// backing is what volumes and filesystems have in common.
type backing struct {
	Life               state.Life            `json:"life"`
	Status             entityStatus          `json:"status"`
	Storage            storageDetails        `json:"storage"`
	MachineAttachments map[string]attachment `json:"machine-attachments,omitempty"`
	UnitAttachments    map[string]attachment `json:"unit-attachments,omitempty"`
}

type attachment struct {
	Life state.Life `json:"life"`
}

type volumeDetails struct {
	backing
	Tag  string     `json:"volume-tag"`
	Info volumeInfo `json:"info"`
}

type volumeInfo struct {
	ID         string `json:"volume-id"`
	Pool       string `json:"pool,omitempty"`
	Size       uint64 `json:"size"`
	Persistent bool   `json:"persistent"`
}

type filesystemDetails struct {
	backing
	Tag       string         `json:"filesystem-tag"`
	VolumeTag string         `json:"volume-tag,omitempty"`
	Info      filesystemInfo `json:"info"`
}

type filesystemInfo struct {
	ID   string `json:"filesystem-id"`
	Pool string `json:"pool"`
	Size uint64 `json:"size"`
}

func provisioned(st *state.Storage) bool { return st.Status.Value != state.Pending }

func machineTagOf(st *state.Storage) string {
	if st.Host() == nil {
		return ""
	}
	return value.MachineKind.Tag(st.Host().ID)
}

// storageDetailsOf never calls a filesystem persistent, even one that is
// detachable. Read in Juju's source.
func storageDetailsOf(st *state.Storage) storageDetails {
	details := storageDetails{Tag: value.StorageKind.Tag(st.ID), Kind: filesystemKind, Status: entityStatusOf(st.Status), Life: state.Alive}
	if st.Store.Type == charm.BlockStorage {
		details.Kind, details.Persistent = blockKind, st.Detachable && provisioned(st)
	}
	if st.Unit != nil {
		details.OwnerTag = value.UnitKind.Tag(st.Unit.Name)
		details.Attachments = map[string]storageAttachment{details.OwnerTag: {
			StorageTag: details.Tag, UnitTag: details.OwnerTag, MachineTag: machineTagOf(st), Location: st.Store.Location, Life: st.Unit.Life,
		}}
	}
	return details
}

func backingOf(st *state.Storage) backing {
	b := backing{Life: state.Alive, Status: entityStatusOf(st.Status), Storage: storageDetailsOf(st)}
	if machine := machineTagOf(st); machine != "" {
		b.MachineAttachments = map[string]attachment{machine: {state.Alive}}
	} else if st.Unit != nil {
		b.UnitAttachments = map[string]attachment{b.Storage.OwnerTag: {state.Alive}}
	}
	return b
}

// storageOn lists the storage on the given machines, or with none all of it.
func storageOn(s *state.State, machineTags []string) []*state.Storage {
	return slices.DeleteFunc(slices.Clone(s.Storage), func(st *state.Storage) bool { return !selects(machineTags, machineTagOf(st)) })
}

// selects reports whether a filter lets an item through. An empty one lets all.
func selects(filter []string, item string) bool {
	return len(filter) == 0 || slices.Contains(filter, item)
}

// shownPool is empty until storage is provisioned, except on Juju 4, which keeps the pool
// with the storage instance. Assumed.
func shownPool(s *state.State, st *state.Storage) string {
	if !provisioned(st) && !s.Rules.PoolsKnownEarly {
		return ""
	}
	return st.Pool
}

// volumesOf gives no size until a volume is provisioned. Assumed.
func volumesOf(s *state.State, machineTags []string) []volumeDetails {
	var volumes []volumeDetails
	for _, st := range storageOn(s, machineTags) {
		if st.Volume == "" {
			continue
		}
		v := volumeDetails{backing: backingOf(st), Tag: value.VolumeKind.Tag(st.Volume)}
		if provisioned(st) {
			v.Info = volumeInfo{ID: v.Tag, Size: st.Size, Persistent: st.Detachable}
		}
		v.Info.Pool = shownPool(s, st)
		volumes = append(volumes, v)
	}
	return volumes
}

func filesystemsOf(s *state.State, machineTags []string) []filesystemDetails {
	var filesystems []filesystemDetails
	for _, st := range storageOn(s, machineTags) {
		if st.Filesystem == "" {
			continue
		}
		f := filesystemDetails{backing: backingOf(st), Tag: value.FilesystemKind.Tag(st.Filesystem)}
		if st.Volume != "" {
			f.VolumeTag = value.VolumeKind.Tag(st.Volume)
		}
		if provisioned(st) {
			f.Info = filesystemInfo{ID: f.Tag, Size: st.Size}
		}
		f.Info.Pool = shownPool(s, st)
		filesystems = append(filesystems, f)
	}
	return filesystems
}

type storageFilters struct {
	Filters []storageFilter `json:"filters"`
}

// storageFilter has the fields of the filters of all four kinds.
type storageFilter struct {
	Machines  []string `json:"machines"`
	Names     []string `json:"names"`
	Providers []string `json:"providers"`
}

type listResults[T any] struct {
	Results []T `json:"results,omitempty"`
}

type listResult[T any] struct {
	Result []T `json:"result,omitempty"`
}

// perFilter gives one result for each filter, so with none it lists nothing.
// Read in Juju's source.
func perFilter[R any](c *caller, args storageFilters, list func(*state.State, storageFilter) R) (listResults[R], error) {
	return state.Get(c.model, func(s *state.State) (listResults[R], error) {
		return listResults[R]{each(args.Filters, func(f storageFilter) R { return list(s, f) })}, nil
	})
}

func (c *caller) listStorageDetails(args storageFilters) (listResults[listResult[storageDetails]], error) {
	return perFilter(c, args, func(s *state.State, _ storageFilter) listResult[storageDetails] {
		return listResult[storageDetails]{each(s.Storage, func(st *state.Storage) storageDetails {
			details := storageDetailsOf(st)
			details.Persistent = details.Persistent && !c.release.neverPersistent
			return details
		})}
	})
}

func (c *caller) listVolumes(args storageFilters) (listResults[listResult[volumeDetails]], error) {
	return perFilter(c, args, func(s *state.State, f storageFilter) listResult[volumeDetails] {
		return listResult[volumeDetails]{volumesOf(s, f.Machines)}
	})
}

func (c *caller) listFilesystems(args storageFilters) (listResults[listResult[filesystemDetails]], error) {
	return perFilter(c, args, func(s *state.State, f storageFilter) listResult[filesystemDetails] {
		return listResult[filesystemDetails]{filesystemsOf(s, f.Machines)}
	})
}

type storagePool struct {
	Name       string         `json:"name"`
	Provider   string         `json:"provider"`
	Attributes state.Settings `json:"attrs"`
}

type poolsResult struct {
	failure
	Pools []storagePool `json:"storage-pools,omitempty"`
}

func (c *caller) listPools(args storageFilters) (listResults[poolsResult], error) {
	return perFilter(c, args, func(s *state.State, f storageFilter) poolsResult {
		pools, err := s.ListPools(f.Names, f.Providers)
		return poolsResult{failed(err), each(pools, func(p state.Pool) storagePool { return storagePool(p) })}
	})
}

type poolArgs struct {
	Pools []storagePool `json:"pools"`
}

func (c *caller) changePools(args poolArgs, change func(*state.State, state.Pool) error) results[failure] {
	return try(args.Pools, func(p storagePool) error {
		return c.model.Do(func(s *state.State) error { return change(s, state.Pool(p)) })
	})
}

// writePools is changePools for the calls that store attributes. Juju 3 adds to the map
// that it was sent, so it panics at the first pool that has none, and the whole call fails
// with the panic's words. Read in Juju's source.
func (c *caller) writePools(args poolArgs, change func(*state.State, state.Pool) error) (results[failure], error) {
	bare := slices.IndexFunc(args.Pools, func(p storagePool) bool { return p.Attributes == nil })
	if bare < 0 || c.release.Rules.PoolsAsRows {
		return c.changePools(args, change), nil
	}
	c.changePools(poolArgs{args.Pools[:bare]}, change)
	return results[failure]{}, errors.New("assignment to entry in nil map")
}

// createPool checks no access on Juju 3, so a reader may call it. Read in Juju's source.
func (c *caller) createPool(args poolArgs) (results[failure], error) {
	if err := c.admit(writes); err != nil && c.release.Rules.PoolsAsRows {
		return results[failure]{}, err
	}
	return c.writePools(args, (*state.State).CreatePool)
}

// notYetAvailable is the code of a call that Juju 4 has yet to rewrite. To try again is no use.
const notYetAvailable state.Code = "not yet available; try again later"

// checkPoolsMayChange refuses the calls that Juju 4 lacks.
func (c *caller) checkPoolsMayChange() error {
	if c.release.fixedPools {
		return notYetAvailable.Errorf("not yet available in %s", c.release.Version)
	}
	return nil
}

func (c *caller) updatePool(args poolArgs) (results[failure], error) {
	if err := c.checkPoolsMayChange(); err != nil {
		return results[failure]{}, err
	}
	return c.writePools(args, (*state.State).UpdatePool)
}

func (c *caller) removePool(args poolArgs) (results[failure], error) {
	if err := c.checkPoolsMayChange(); err != nil {
		return results[failure]{}, err
	}
	return c.changePools(args, func(s *state.State, p state.Pool) error { return s.RemovePool(p.Name) }), nil
}

type storagesAdd struct {
	Storages []storageAdd `json:"storages"`
}

type storageAdd struct {
	UnitTag   string           `json:"unit"`
	Name      string           `json:"name"`
	Directive storageDirective `json:"storage"`
}

type addedStorage struct {
	Tags []string `json:"storage-tags"`
}

func (c *caller) addStorage(args storagesAdd) (results[result[addedStorage]], error) {
	return results[result[addedStorage]]{each(args.Storages, func(arg storageAdd) result[addedStorage] {
		var reply addedStorage
		err := c.withUnit(arg.UnitTag, func(s *state.State, unit *state.Unit) error {
			added, err := s.AddStorage(unit, arg.Name, value.Storage(arg.Directive))
			reply.Tags = each(added, func(st *state.Storage) string { return value.StorageKind.Tag(st.ID) })
			return err
		})
		return resultOf(&reply, err)
	})}, nil
}
