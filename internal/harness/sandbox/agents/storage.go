package agents

import (
	"cmp"
	"time"

	"github.com/juju/juju/core/status"
	"github.com/juju/juju/state"
	"github.com/juju/names/v5"
)

// storageBackend is what the simulation uses of a type that Juju does not export.
type storageBackend interface {
	AllStorageInstances() ([]state.StorageInstance, error)
	StorageAttachments(names.StorageTag) ([]state.StorageAttachment, error)
	RemoveStorageAttachment(names.StorageTag, names.UnitTag, bool) error

	AllVolumes() ([]state.Volume, error)
	SetVolumeInfo(names.VolumeTag, state.VolumeInfo) error
	RemoveVolume(names.VolumeTag) error
	VolumeAttachments(names.VolumeTag) ([]state.VolumeAttachment, error)
	SetVolumeAttachmentInfo(names.Tag, names.VolumeTag, state.VolumeAttachmentInfo) error
	RemoveVolumeAttachment(names.Tag, names.VolumeTag, bool) error

	AllFilesystems() ([]state.Filesystem, error)
	SetFilesystemInfo(names.FilesystemTag, state.FilesystemInfo) error
	RemoveFilesystem(names.FilesystemTag) error
	FilesystemAttachments(names.FilesystemTag) ([]state.FilesystemAttachment, error)
	SetFilesystemAttachmentInfo(names.Tag, names.FilesystemTag, state.FilesystemAttachmentInfo) error
	RemoveFilesystemAttachment(names.Tag, names.FilesystemTag, bool) error
}

// tendStorage does the storage provisioner's work, and the units' part in
// detaching. Volumes come first, as a filesystem may be made on one.
func (r *round) tendStorage() {
	backend, err := state.NewStorageBackend(r.st)
	if !r.ok(err) {
		return
	}
	r.releaseStorage(backend)
	volumes, err := backend.AllVolumes()
	r.ok(err)
	for _, volume := range volumes {
		r.tendVolume(backend, volume)
	}
	filesystems, err := backend.AllFilesystems()
	r.ok(err)
	for _, filesystem := range filesystems {
		r.tendFilesystem(backend, filesystem)
	}
}

func (r *round) releaseStorage(backend storageBackend) {
	instances, err := backend.AllStorageInstances()
	r.ok(err)
	for _, instance := range instances {
		attachments, err := backend.StorageAttachments(instance.StorageTag())
		r.ok(err)
		for _, a := range attachments {
			if a.Life() != state.Alive {
				r.did(backend.RemoveStorageAttachment(a.StorageInstance(), a.Unit(), false))
			}
		}
	}
}

func (r *round) tendVolume(backend storageBackend, volume state.Volume) {
	tag := volume.VolumeTag()
	attachments, err := backend.VolumeAttachments(tag)
	if !r.ok(err) {
		return
	}
	if volume.Life() != state.Alive && len(attachments) == 0 {
		r.did(backend.RemoveVolume(tag))
		return
	}
	if params, pending := volume.Params(); pending && volume.Life() == state.Alive {
		r.did(backend.SetVolumeInfo(tag, state.VolumeInfo{VolumeId: tag.String(), Size: params.Size, Persistent: volume.Detachable()}))
	}
	for _, a := range attachments {
		if a.Life() != state.Alive {
			r.attachmentDone(volume, status.Detached, backend.RemoveVolumeAttachment(a.Host(), tag, false))
		} else if params, pending := a.Params(); pending && r.hostReady(a.Host()) {
			info := state.VolumeAttachmentInfo{DeviceLink: "/dev/disk/by-id/" + tag.String(), ReadOnly: params.ReadOnly}
			r.attachmentDone(volume, status.Attached, backend.SetVolumeAttachmentInfo(a.Host(), tag, info))
		}
	}
}

func (r *round) tendFilesystem(backend storageBackend, filesystem state.Filesystem) {
	tag := filesystem.FilesystemTag()
	attachments, err := backend.FilesystemAttachments(tag)
	if !r.ok(err) {
		return
	}
	if filesystem.Life() != state.Alive && len(attachments) == 0 {
		r.did(backend.RemoveFilesystem(tag))
		return
	}
	for _, a := range attachments {
		if a.Life() != state.Alive {
			r.attachmentDone(filesystem, status.Detached, backend.RemoveFilesystemAttachment(a.Host(), tag, false))
			continue
		}
		params, pending := a.Params()
		if !pending || !r.hostReady(a.Host()) {
			continue
		}
		if wanted, pending := filesystem.Params(); pending {
			r.did(backend.SetFilesystemInfo(tag, state.FilesystemInfo{FilesystemId: tag.String(), Size: wanted.Size}))
		}
		info := state.FilesystemAttachmentInfo{MountPoint: cmp.Or(params.Location, "/srv/"+tag.String()), ReadOnly: params.ReadOnly}
		r.attachmentDone(filesystem, status.Attached, backend.SetFilesystemAttachmentInfo(a.Host(), tag, info))
	}
}

// attachmentDone notes the outcome of attaching or detaching, and shows it in
// the status of what was attached, if that still exists.
func (r *round) attachmentDone(storage status.StatusSetter, now status.Status, err error) {
	if r.did(err) {
		r.ok(ignoreNotFound(storage.SetStatus(status.StatusInfo{Status: now, Since: new(time.Now())})))
	}
}

// hostReady reports whether storage can be attached to a machine or a pod.
func (r *round) hostReady(host names.Tag) bool {
	return host.Kind() != names.MachineTagKind || r.started(host.Id())
}
