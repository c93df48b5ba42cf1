package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/juju/juju/api/client/storage"
	"github.com/juju/juju/rpc/params"
	"github.com/juju/names/v5"

	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

func (c *Client) pools(ctx context.Context) (map[string]string, error) {
	listed, err := storage.NewClient(c.conn(ctx)).ListPools(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot list storage pools: %w", err)
	}
	providers := map[string]string{}
	for _, pool := range listed {
		providers[pool.Name] = pool.Provider
	}
	return providers, nil
}

// storage lists what is attached to units. Juju does not say what is detachable,
// but it puts a host's ID in that of each volume or filesystem that the host made.
func (c *Client) storage(ctx context.Context) ([]model.Storage, error) {
	client := storage.NewClient(c.conn(ctx))
	volumes, volumesErr := client.ListVolumes(nil)
	filesystems, filesystemsErr := client.ListFilesystems(nil)
	err := errors.Join(volumesErr, filesystemsErr,
		firstError(volumes, func(r params.VolumeDetailsListResult) *params.Error { return r.Error }),
		firstError(filesystems, func(r params.FilesystemDetailsListResult) *params.Error { return r.Error }))
	if err != nil {
		return nil, readError("storage", err)
	}
	var attached []model.Storage
	add := func(backing string, details *params.StorageDetails) {
		if details == nil {
			return
		}
		backingTag, backingErr := names.ParseTag(backing)
		tag, tagErr := names.ParseStorageTag(details.StorageTag)
		if unit, err := names.ParseUnitTag(details.OwnerTag); errors.Join(err, tagErr, backingErr) == nil {
			attached = append(attached, model.Storage{ID: tag.Id(), Unit: unit.Id(), Detachable: !strings.Contains(backingTag.Id(), "/")})
		}
	}
	for _, listed := range filesystems {
		for _, f := range listed.Result {
			add(f.FilesystemTag, f.Storage)
		}
	}
	for _, listed := range volumes {
		for _, v := range listed.Result {
			add(v.VolumeTag, v.Storage)
		}
	}
	// A filesystem on a volume is listed twice, and the filesystem decides.
	slices.SortStableFunc(attached, func(a, b model.Storage) int { return natural.Compare(a.ID, b.ID) })
	return slices.CompactFunc(attached, func(a, b model.Storage) bool { return a.ID == b.ID }), nil
}
