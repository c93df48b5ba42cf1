package controller

import (
	"context"
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// A poolLister calls pools at most once for a snapshot.
type poolLister func() (map[string]model.Pool, error)

// pools returns nil if the controller cannot list them.
func (r Reader) pools(ctx context.Context) (map[string]model.Pool, error) {
	var providers []string
	if r.Kubernetes && !r.server().IsJuju4() {
		// Unless they are named, Juju 3 lists only the pools of the provider kubernetes, which it adds to any list.
		providers = []string{string(storage.Rootfs), string(storage.Tmpfs)}
	}
	listed, err := r.api().Pools(ctx, providers)
	if r.cannotListStorage(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list storage pools: %w", err)
	}
	pools := map[string]model.Pool{}
	// A pool that has a provider's name is listed before that provider, and hides it.
	for _, pool := range slices.Backward(listed) {
		attributes := map[string]string{}
		for name, value := range pool.Attributes {
			attributes[name] = string(value)
		}
		pools[pool.Name] = model.Pool{Provider: pool.Provider, Attributes: attributes}
	}
	return pools, nil
}

// cloudPools holds, by the type of a cloud, the pools that Juju 4 chooses where
// nothing names one. No call tells them.
var cloudPools = map[string]struct{ block, filesystem string }{
	"azure":      {"azure", "azure"},
	"ec2":        {"ebs", "ebs"},
	"gce":        {"gce", "gce"},
	"kubernetes": {"", "kubernetes"},
	"lxd":        {"", "lxd"},
	"openstack":  {"cinder", "cinder"},
}

// poolFallbacks returns Juju 4's. It never takes the default for block devices for a filesystem.
func poolFallbacks(cloudType string) *model.PoolFallbacks {
	cloud := cloudPools[cloudType]
	return &model.PoolFallbacks{Block: []string{cloud.block, string(storage.Loop)}, Filesystem: []string{cloud.filesystem, string(storage.Rootfs)}}
}
