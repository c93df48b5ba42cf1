package jujucli

import "cmp"

type storageDetails struct {
	Tag         string         `json:"storage-tag"`
	Kind        int            `json:"kind"`
	Life        string         `json:"life"`
	Status      detailedStatus `json:"status"`
	Persistent  bool           `json:"persistent"`
	Attachments map[string]struct {
		MachineTag string `json:"machine-tag"`
		Location   string `json:"location"`
		Life       string `json:"life"`
	} `json:"attachments"`
}

var storageKinds = map[int]string{1: "block", 2: "filesystem"}

// backingDetails is a filesystem or a volume. A filesystem has both tags if it is
// on a volume.
type backingDetails struct {
	FilesystemTag string `json:"filesystem-tag"`
	VolumeTag     string `json:"volume-tag"`
	Info          struct {
		FilesystemID string `json:"filesystem-id"`
		VolumeID     string `json:"volume-id"`
		Pool         string `json:"pool"`
		Size         uint64 `json:"size"`
		Persistent   *bool  `json:"persistent"`
	} `json:"info"`
	Life     string           `json:"life"`
	Status   detailedStatus   `json:"status"`
	Storage  storageDetails   `json:"storage"`
	Machines map[string]mount `json:"machine-attachments"`
	Units    map[string]mount `json:"unit-attachments"`
}

// A mount is printed as it comes.
type mount struct {
	MountPoint string `json:"mount-point,omitempty"`
	ReadOnly   bool   `json:"read-only"`
	Life       string `json:"life,omitempty"`
}

// shownStorage is the storage part of "juju status".
type shownStorage struct {
	Instances   map[string]shownInstance `json:"storage,omitempty"`
	Filesystems map[string]shownBacking  `json:"filesystems,omitempty"`
	Volumes     map[string]shownBacking  `json:"volumes,omitempty"`
}

type shownInstance struct {
	Kind        string           `json:"kind"`
	Life        string           `json:"life,omitempty"`
	Status      shownState       `json:"status"`
	Persistent  bool             `json:"persistent"`
	Attachments shownAttachments `json:"attachments,omitzero"`
}

type shownBacking struct {
	ProviderID  string           `json:"provider-id,omitempty"`
	Volume      string           `json:"volume,omitempty"`
	Storage     string           `json:"storage,omitempty"`
	Attachments shownAttachments `json:"attachments,omitzero"`
	Pool        string           `json:"pool,omitempty"`
	Size        uint64           `json:"size"`
	Persistent  *bool            `json:"persistent,omitempty"`
	Life        string           `json:"life,omitempty"`
	Status      shownState       `json:"status"`
}

type shownAttachments struct {
	Machines   map[string]mount           `json:"machines,omitempty"`
	Containers map[string]mount           `json:"containers,omitempty"`
	Units      map[string]shownAttachment `json:"units,omitempty"`
}

func (a shownAttachments) IsZero() bool {
	return len(a.Machines)+len(a.Containers)+len(a.Units) == 0
}

type shownAttachment struct {
	Machine  string `json:"machine,omitempty"`
	Location string `json:"location,omitempty"`
	Life     string `json:"life,omitempty"`
}

func (s storageDetails) shown() shownInstance {
	units := map[string]shownAttachment{}
	for tag, a := range s.Attachments {
		units[tagID(tag)] = shownAttachment{tagID(a.MachineTag), a.Location, a.Life}
	}
	return shownInstance{storageKinds[s.Kind], s.Life, s.Status.shown(), s.Persistent, shownAttachments{Units: units}}
}

func (b backingDetails) shown() shownBacking {
	shown := shownBacking{
		ProviderID:  cmp.Or(b.Info.FilesystemID, b.Info.VolumeID),
		Storage:     tagID(b.Storage.Tag),
		Attachments: shownAttachments{byID(b.Machines), byID(b.Units), b.Storage.shown().Attachments.Units},
		Pool:        b.Info.Pool,
		Size:        b.Info.Size,
		Persistent:  b.Info.Persistent,
		Life:        b.Life,
		Status:      b.Status.shown(),
	}
	if b.FilesystemTag != "" {
		shown.Volume = tagID(b.VolumeTag)
	}
	return shown
}

func byID(byTag map[string]mount) map[string]mount {
	mounts := map[string]mount{}
	for tag, m := range byTag {
		mounts[tagID(tag)] = m
	}
	return mounts
}

// listAll calls one of the Storage facade's lists. An empty filter matches all.
func listAll[T any](c *client, method string) ([]T, error) {
	var list struct {
		Result []T `json:"result"`
	}
	err := c.model.callBulk(method, listOf("filters", struct{}{}), &list)
	return list.Result, err
}

func (c *client) storage() (shownStorage, error) {
	instances, err := listAll[storageDetails](c, "Storage.ListStorageDetails")
	if err != nil {
		return shownStorage{}, err
	}
	filesystems, err := listAll[backingDetails](c, "Storage.ListFilesystems")
	if err != nil {
		return shownStorage{}, err
	}
	volumes, err := listAll[backingDetails](c, "Storage.ListVolumes")
	if err != nil {
		return shownStorage{}, err
	}
	shown := shownStorage{map[string]shownInstance{}, map[string]shownBacking{}, map[string]shownBacking{}}
	for _, s := range instances {
		shown.Instances[tagID(s.Tag)] = s.shown()
	}
	for _, f := range filesystems {
		shown.Filesystems[tagID(f.FilesystemTag)] = f.shown()
	}
	for _, v := range volumes {
		shown.Volumes[tagID(v.VolumeTag)] = v.shown()
	}
	return shown, nil
}

// backing returns the filesystem of a storage instance, or else its volume.
func (s shownStorage) backing(instance string) shownBacking {
	for _, backings := range []map[string]shownBacking{s.Filesystems, s.Volumes} {
		for _, b := range backings {
			if b.Storage == instance {
				return b
			}
		}
	}
	return shownBacking{}
}
