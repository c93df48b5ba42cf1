package agents

import (
	"context"
	"errors"
	"strconv"

	"github.com/juju/juju/cmd/sandbox4/controller"
	"github.com/juju/juju/core/status"
	"github.com/juju/juju/domain/storage"
	storageerrors "github.com/juju/juju/domain/storage/errors"
	"github.com/juju/juju/domain/storageprovisioning"
)

// AddPool adds a pool of the cloud's disks, unless the model has one of that name.
func (m *Model) AddPool(ctx context.Context, name string) error {
	provider := controller.Disks
	if m.kubernetes {
		provider = controller.Claims
	}
	_, err := m.juju.Storage().CreateStoragePool(ctx, name, storage.ProviderType(provider), nil)
	if errors.Is(err, storageerrors.StoragePoolAlreadyExists) {
		return nil
	}
	return err
}

const (
	newVolumes = `
		SELECT i.requested_size_mib, v.volume_id FROM storage_volume v
		JOIN storage_instance_volume iv ON iv.storage_volume_uuid = v.uuid JOIN storage_instance i ON i.uuid = iv.storage_instance_uuid
		WHERE v.life_id = 0 AND v.provider_id IS NULL`
	newFilesystems = `
		SELECT i.requested_size_mib, f.filesystem_id FROM storage_filesystem f
		JOIN storage_instance_filesystem fs ON fs.storage_filesystem_uuid = f.uuid JOIN storage_instance i ON i.uuid = fs.storage_instance_uuid
		WHERE f.life_id = 0 AND f.provider_id IS NULL`
	detachedVolumes = `
		SELECT v.uuid, v.volume_id FROM storage_volume v
		JOIN storage_volume_status s ON s.volume_uuid = v.uuid JOIN storage_volume_status_value sv ON sv.id = s.status_id
		WHERE sv.status = 'attached' AND v.uuid NOT IN (SELECT storage_volume_uuid FROM storage_volume_attachment)`
	detachedFilesystems = `
		SELECT f.uuid, f.filesystem_id FROM storage_filesystem f
		JOIN storage_filesystem_status s ON s.filesystem_uuid = f.uuid JOIN storage_filesystem_status_value sv ON sv.id = s.status_id
		WHERE sv.status = 'attached' AND f.uuid NOT IN (SELECT storage_filesystem_uuid FROM storage_filesystem_attachment)`
	deadVolumes = `
		SELECT v.uuid, v.volume_id FROM storage_volume v
		JOIN storage_volume_status s ON s.volume_uuid = v.uuid JOIN storage_volume_status_value sv ON sv.id = s.status_id
		WHERE v.life_id = 2 AND sv.status != 'tombstone'`
	deadFilesystems = `
		SELECT f.uuid, f.filesystem_id FROM storage_filesystem f
		JOIN storage_filesystem_status s ON s.filesystem_uuid = f.uuid JOIN storage_filesystem_status_value sv ON sv.id = s.status_id
		WHERE f.life_id = 2 AND sv.status != 'tombstone'`
)

func (m *Model) tendStorage(ctx context.Context) error {
	removal, statuses := m.juju.Removal(), m.juju.Status()
	dying := func(table string) string { return "SELECT uuid, uuid FROM " + table + " WHERE life_id = 1" }
	return errors.Join(
		m.each(ctx, newVolumes, func(size, id string) error { return m.makeVolume(ctx, id, size) }),
		m.each(ctx, newFilesystems, func(size, id string) error { return m.makeFilesystem(ctx, id, size) }),
		m.each(ctx, dying("storage_attachment"), byUUID(ctx, removal.MarkStorageAttachmentAsDead)),
		m.each(ctx, dying("storage_filesystem_attachment"), byUUID(ctx, removal.MarkFilesystemAttachmentAsDead)),
		m.each(ctx, dying("storage_volume_attachment"), byUUID(ctx, removal.MarkVolumeAttachmentAsDead)),
		m.each(ctx, detachedFilesystems, func(_, id string) error { return statuses.SetFilesystemStatus(ctx, id, now(status.Detached, "")) }),
		m.each(ctx, detachedVolumes, func(_, id string) error { return statuses.SetVolumeStatus(ctx, id, now(status.Detached, "")) }),
		m.each(ctx, deadFilesystems, byUUID(ctx, removal.RemoveDeadFilesystem)),
		m.each(ctx, deadVolumes, byUUID(ctx, removal.RemoveDeadVolume)),
	)
}

// byUUID adapts a call that takes one of Juju's types of UUID to a row that starts with one.
func byUUID[T ~string](ctx context.Context, call func(context.Context, T) error) func(uuid, _ string) error {
	return func(uuid, _ string) error { return call(ctx, T(uuid)) }
}

func (m *Model) makeVolume(ctx context.Context, id, size string) error {
	mib, err := strconv.ParseUint(size, 10, 64)
	return errors.Join(err,
		m.juju.StorageProvisioning().SetVolumeProvisionedInfo(ctx, id, storageprovisioning.VolumeProvisionedInfo{ProviderID: "vol-" + id, SizeMiB: mib}),
		m.juju.Status().SetVolumeStatus(ctx, id, now(status.Attached, "")),
	)
}

func (m *Model) makeFilesystem(ctx context.Context, id, size string) error {
	mib, err := strconv.ParseUint(size, 10, 64)
	return errors.Join(err,
		m.juju.StorageProvisioning().SetFilesystemProvisionedInfo(ctx, id, storageprovisioning.FilesystemProvisionedInfo{ProviderID: "fs-" + id, SizeMiB: mib}),
		m.juju.Status().SetFilesystemStatus(ctx, id, now(status.Attached, "")),
	)
}
