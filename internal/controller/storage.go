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

// storage lists what is attached to units.
func (r Reader) storage(ctx context.Context, listPools poolLister) ([]model.Storage, error) {
	filesystems, filesystemsErr := r.api().Filesystems(ctx)
	volumes, volumesErr := r.api().Volumes(ctx)
	err := cmp.Or(filesystemsErr, volumesErr)
	if r.cannotListStorage(err) {
		return r.possibleStorage(ctx)
	}
	if err != nil {
		return nil, readError("storage", err)
	}
	if !r.server().IsJuju4() {
		return attachedStorage(slices.Concat(filesystems, volumes), fateByID)
	}
	pools, err := listPools()
	if err != nil {
		return nil, err
	}
	return attachedStorage(slices.Concat(filesystems, volumes), func(b api.Backing) model.Fate { return fatesByProvider[pools[b.Pool].Provider] })
}

// cannotListStorage recognises the early releases of Juju 4, which answer "try again later" for ever.
func (r Reader) cannotListStorage(err error) bool {
	return r.server().IsJuju4() && means(err, notYetAvailable)
}

// possibleStorage stands in for the list. It takes each unit to have every storage of
// its charm, even one whose directive is for none, since "juju add-storage" leaves that as it is.
func (r Reader) possibleStorage(ctx context.Context) ([]model.Storage, error) {
	s, err := r.Status(ctx)
	if err != nil {
		return nil, err
	}
	var possible []model.Storage
	for _, app := range natural.All(s.Applications) {
		directives, err := r.api().StorageDirectives(ctx, app.Name)
		if err != nil {
			return nil, readError("the storage of "+app.Name, err)
		}
		for _, u := range app.Units {
			for _, name := range natural.Keys(directives) {
				possible = append(possible, model.Storage{ID: name, Unit: u.Name, Fate: model.FateUnknown})
			}
		}
	}
	return possible, nil
}

// attachedStorage fails on storage whose owner it cannot tell, since leaving that
// out would let it be lost with no consent.
func attachedStorage(backings []api.Backing, fate func(api.Backing) model.Fate) ([]model.Storage, error) {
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
		attached = append(attached, model.Storage{ID: id, Unit: unit, Fate: fate(b)})
	}
	// A filesystem on a volume is listed twice, and the filesystem, which is first, decides.
	slices.SortStableFunc(attached, func(a, b model.Storage) int { return natural.Compare(a.ID, b.ID) })
	return slices.CompactFunc(attached, func(a, b model.Storage) bool { return a.ID == b.ID }), nil
}

// fateByID relies on Juju 3, which puts a host's ID in that of each volume or
// filesystem that the host made.
func fateByID(b api.Backing) model.Fate {
	id, err := names.ParseFilesystemTag(b.Tag)
	if err != nil {
		id, err = names.ParseVolumeTag(b.Tag)
	}
	switch {
	case err != nil:
		return model.FateUnknown
	case strings.Contains(id, "/"):
		return model.FateDestroyed
	}
	return model.FateDetached
}

// fatesByProvider is all there is to go by on Juju 4, whose IDs tell nothing, and whose
// dry runs list no storage.
var fatesByProvider = map[string]model.Fate{
	"azure": model.FateDetached, "cinder": model.FateDetached, "ebs": model.FateDetached, "gce": model.FateDetached,
	"kubernetes": model.FateDetached, "lxd": model.FateDetached, "oci": model.FateDetached,
	"loop": model.FateDestroyed, "maas": model.FateDestroyed, "rootfs": model.FateDestroyed, "tmpfs": model.FateDestroyed,
}
