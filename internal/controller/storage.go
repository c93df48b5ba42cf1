package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/juju/juju/api/client/storage"
	"github.com/juju/juju/rpc/params"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

func (r Reader) pools(ctx context.Context) (map[string]string, error) {
	listed, err := storage.NewClient(r.conn(ctx)).ListPools(nil, nil)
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

// A backing is the volume or filesystem behind a storage instance.
type backing struct {
	tag, pool string
	storage   *params.StorageDetails
}

// storage lists what is attached to units.
func (r Reader) storage(ctx context.Context) ([]model.Storage, error) {
	backings, err := r.backings(ctx)
	if err != nil {
		return nil, readError("storage", err)
	}
	detachable, err := r.detachableTest(ctx)
	if err != nil {
		return nil, err
	}
	var attached []model.Storage
	for _, b := range backings {
		if b.storage == nil {
			continue
		}
		tag, tagErr := names.ParseStorageTag(b.storage.StorageTag)
		unit, unitErr := names.ParseUnitTag(b.storage.OwnerTag)
		if tagErr == nil && unitErr == nil {
			attached = append(attached, model.Storage{ID: tag.Id(), Unit: unit.Id(), Detachable: detachable(b)})
		}
	}
	// A filesystem on a volume is listed twice, and the filesystem decides.
	slices.SortStableFunc(attached, func(a, b model.Storage) int { return natural.Compare(a.ID, b.ID) })
	return slices.CompactFunc(attached, func(a, b model.Storage) bool { return a.ID == b.ID }), nil
}

// backings lists the filesystems, and then the volumes.
func (r Reader) backings(ctx context.Context) ([]backing, error) {
	client := storage.NewClient(r.conn(ctx))
	filesystems, filesystemsErr := client.ListFilesystems(nil)
	volumes, volumesErr := client.ListVolumes(nil)
	var found []backing
	for _, listed := range filesystems {
		for _, f := range listed.Result {
			found = append(found, backing{f.FilesystemTag, f.Info.Pool, f.Storage})
		}
	}
	for _, listed := range volumes {
		for _, v := range listed.Result {
			found = append(found, backing{v.VolumeTag, v.Info.Pool, v.Storage})
		}
	}
	return found, errors.Join(filesystemsErr, volumesErr,
		firstError(filesystems, func(r params.FilesystemDetailsListResult) *params.Error { return r.Error }),
		firstError(volumes, func(r params.VolumeDetailsListResult) *params.Error { return r.Error }))
}

// detachableTest returns a way to tell the storage that can outlive its machine,
// since Juju does not say. In doubt it cannot, so that its loss needs consent.
func (r Reader) detachableTest(ctx context.Context) (func(backing) bool, error) {
	if !isJuju4(r.model.conn) {
		// Juju 3.6 puts a machine's ID in that of each volume or filesystem that the machine made.
		return func(b backing) bool {
			tag, err := names.ParseTag(b.tag)
			return err == nil && !strings.Contains(tag.Id(), "/")
		}, nil
	}
	providers, err := r.pools(ctx)
	return func(b backing) bool { return slices.Contains(cloudDisks, providers[b.pool]) }, err
}
