package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/juju/api"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

func (r Reader) pools(ctx context.Context) (map[string]string, error) {
	listed, err := r.api().Pools(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot list storage pools: %w", err)
	}
	providers := map[string]string{}
	for _, pool := range listed {
		providers[pool.Name] = pool.Provider
	}
	return providers, nil
}

// cloudDisks are the storage providers whose volumes and filesystems outlive a machine.
var cloudDisks = []string{"azure", "cinder", "ebs", "gce", "kubernetes", "lxd", "oci"}

// storage lists what is attached to units.
func (r Reader) storage(ctx context.Context) ([]model.Storage, error) {
	filesystems, filesystemsErr := r.api().Filesystems(ctx)
	volumes, volumesErr := r.api().Volumes(ctx)
	if err := cmp.Or(filesystemsErr, volumesErr); err != nil {
		return nil, readError("storage", err)
	}
	detachable, err := r.detachableTest(ctx)
	if err != nil {
		return nil, err
	}
	return attachedStorage(slices.Concat(filesystems, volumes), detachable)
}

// attachedStorage fails on storage whose owner it cannot tell, since leaving that
// out would let it be lost with no consent.
func attachedStorage(backings []api.Backing, detachable func(api.Backing) bool) ([]model.Storage, error) {
	var attached []model.Storage
	for _, b := range backings {
		if b.Storage == nil || b.Storage.OwnerTag == "" {
			continue
		}
		id, idErr := names.ParseStorageTag(b.Storage.Tag)
		unit, unitErr := names.ParseUnitTag(b.Storage.OwnerTag)
		if err := cmp.Or(idErr, unitErr); err != nil {
			return nil, fmt.Errorf("cannot tell which unit has the storage on %s: %w", b.Tag, err)
		}
		attached = append(attached, model.Storage{ID: id, Unit: unit, Detachable: detachable(b)})
	}
	// A filesystem on a volume is listed twice, and the filesystem, which is first, decides.
	slices.SortStableFunc(attached, func(a, b model.Storage) int { return natural.Compare(a.ID, b.ID) })
	return slices.CompactFunc(attached, func(a, b model.Storage) bool { return a.ID == b.ID }), nil
}

// detachableTest returns a way to tell the storage that can outlive its machine,
// since Juju does not say. In doubt it cannot, so that its loss needs consent.
func (r Reader) detachableTest(ctx context.Context) (func(api.Backing) bool, error) {
	if !r.server().IsJuju4() {
		return belongsToModel, nil
	}
	providers, err := r.pools(ctx)
	return func(b api.Backing) bool { return slices.Contains(cloudDisks, providers[b.Pool]) }, err
}

// belongsToModel relies on Juju 3, which puts a host's ID in that of each volume or
// filesystem that the host made.
func belongsToModel(b api.Backing) bool {
	id, err := names.ParseFilesystemTag(b.Tag)
	if err != nil {
		id, err = names.ParseVolumeTag(b.Tag)
	}
	return err == nil && !strings.Contains(id, "/")
}
