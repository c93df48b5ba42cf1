package controller

import (
	"cmp"
	"context"
	"fmt"

	"github.com/juju-bundler/juju-bundler/internal/juju/storage"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// A poolLister calls pools at most once for a snapshot.
type poolLister func() (map[string]string, error)

// pools returns the provider of each, or nil if the controller cannot list them.
func (r Reader) pools(ctx context.Context) (map[string]string, error) {
	listed, err := r.api().Pools(ctx)
	if r.cannotListStorage(err) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list storage pools: %w", err)
	}
	providers := map[string]string{}
	for _, pool := range listed {
		providers[pool.Name] = pool.Provider
	}
	return providers, nil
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

// withDefaultPools fills in Juju 4's choices. It passes over a pool that does not
// exist, and never takes the default for block devices for a filesystem.
func withDefaultPools(pools model.Pools, cloudType string) model.Pools {
	existing := func(pool string) string {
		if _, exists := pools.Providers[pool]; !exists {
			return ""
		}
		return pool
	}
	cloud := cloudPools[cloudType]
	pools.DefaultBlock = cmp.Or(existing(pools.DefaultBlock), existing(cloud.block), existing(string(storage.Loop)))
	pools.DefaultFilesystem = cmp.Or(existing(pools.DefaultFilesystem), existing(cloud.filesystem), existing(string(storage.Rootfs)))
	// Nor does it need a storage class to be named.
	pools.NoWorkloadStorage, pools.NoOperatorStorage = false, false
	return pools
}
