package api

import "context"

// everything is the arguments that list all there is. With no filter there would be no result.
func everything() map[string][]struct{} { return list("filters", struct{}{}) }

// Pool is a storage pool.
type Pool struct {
	Name     string `json:"name"`
	Provider string `json:"provider"`
	// Attributes must not go out as null, since Juju 3 writes to the map.
	Attributes map[string]Text `json:"attrs"`
}

// Pools lists the model's storage pools, or those of some providers.
func (c Client) Pools(ctx context.Context, providers []string) ([]Pool, error) {
	type filter struct {
		Providers []string `json:"providers,omitempty"`
	}
	type listing struct {
		outcome
		Pools []Pool `json:"storage-pools"`
	}
	found, err := one[listing](ctx, c, "Storage.ListPools", list("filters", filter{providers}))
	return found.Pools, err
}

// CreatePool adds a storage pool.
func (c Client) CreatePool(ctx context.Context, name, provider string, attributes map[string]string) error {
	return c.do(ctx, "Storage.CreatePool", onlyPool(name, provider, attributes))
}

// UpdatePool replaces all of a storage pool's attributes.
func (c Client) UpdatePool(ctx context.Context, name, provider string, attributes map[string]string) error {
	return c.do(ctx, "Storage.UpdatePool", onlyPool(name, provider, attributes))
}

func onlyPool(name, provider string, attributes map[string]string) map[string][]Pool {
	return list("pools", Pool{name, provider, convertValues(attributes, func(value string) Text { return Text(value) })})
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
