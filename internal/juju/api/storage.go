package api

import "context"

// everything is the arguments that list all there is. With no filter there would be no result.
func everything() map[string][]struct{} { return list("filters", struct{}{}) }

// Pool is a storage pool.
type Pool struct {
	Name     string `json:"name"`
	Provider string `json:"provider"`
}

// Pools lists the model's storage pools.
func (c Client) Pools(ctx context.Context) ([]Pool, error) {
	type listing struct {
		outcome
		Pools []Pool `json:"storage-pools"`
	}
	found, err := one[listing](ctx, c, "Storage.ListPools", everything())
	return found.Pools, err
}

// Backing is a filesystem or a volume.
type Backing struct {
	Tag, Pool string
	// Storage is nil unless it backs a storage instance.
	Storage *Storage
}

// Storage is a storage instance.
type Storage struct {
	Tag string `json:"storage-tag"`
	// OwnerTag is empty once it has been detached.
	OwnerTag string `json:"owner-tag"`
}

type backingDetails struct {
	Info struct {
		Pool string `json:"pool"`
	} `json:"info"`
	Storage *Storage `json:"storage"`
}

type backingList[T any] struct {
	outcome
	Items []T `json:"result"`
}

// Filesystems lists the model's filesystems.
func (c Client) Filesystems(ctx context.Context) ([]Backing, error) {
	type filesystem struct {
		Tag string `json:"filesystem-tag"`
		backingDetails
	}
	found, err := one[backingList[filesystem]](ctx, c, "Storage.ListFilesystems", everything())
	return convert(found.Items, func(f filesystem) Backing { return Backing{f.Tag, f.Info.Pool, f.Storage} }), err
}

// Volumes lists the model's volumes.
func (c Client) Volumes(ctx context.Context) ([]Backing, error) {
	type volume struct {
		Tag string `json:"volume-tag"`
		backingDetails
	}
	found, err := one[backingList[volume]](ctx, c, "Storage.ListVolumes", everything())
	return convert(found.Items, func(v volume) Backing { return Backing{v.Tag, v.Info.Pool, v.Storage} }), err
}
