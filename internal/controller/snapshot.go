package controller

import (
	"context"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/modelconfig"
	"github.com/juju-bundler/juju-bundler/internal/juju/names"
	"github.com/juju-bundler/juju-bundler/internal/juju/rpc"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// Snapshot reads the model in two waves of concurrent calls: the status and all
// that concerns the model itself, then what concerns the things in the status.
func (r Reader) Snapshot(ctx context.Context, needs model.Needs) (*model.Snapshot, error) {
	var (
		group    errgroup.Group
		s        *model.Snapshot
		own      model.OwnSettings
		recorded record.Record
		named    []string
		zones    []string
		attached []model.Storage
		blocks   model.Blocks
	)
	listPools := sync.OnceValues(func() (map[string]model.Pool, error) { return r.pools(ctx) })
	read(&group, true, &s, func() (*model.Snapshot, error) { return r.Status(ctx) })
	read(&group, !needs.Brief, &own.Config, func() (map[string]model.Option, error) { return r.config(ctx) })
	read(&group, !needs.Brief, &own.Constraints, func() (constraints.Value, error) { return r.constraints(ctx) })
	read(&group, true, &recorded, func() (record.Record, error) { return r.Record(ctx) })
	read(&group, !needs.Brief, &blocks, func() (model.Blocks, error) { return r.blocks(ctx) })
	read(&group, needs.Spaces && !r.Kubernetes, &named, func() ([]string, error) { return r.spaces(ctx) })
	read(&group, needs.Zones && !r.Kubernetes, &zones, func() ([]string, error) { return r.zones(ctx) })
	read(&group, needs.Pools, &own.Pools, listPools)
	read(&group, needs.Storage, &attached, func() ([]model.Storage, error) { return r.storage(ctx, listPools) })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	s.Own, s.Record, s.Spaces, s.Storage = own, recorded, named, attached
	s.Blocks, s.Zones = blocks, zones
	cloudType := own.Config[modelconfig.Type].Value
	s.Cloud, s.CharmhubURL = cloudsByType[cloudType], own.Config[modelconfig.CharmhubURL].Value
	if r.server().IsJuju4() {
		s.Pools.Fallbacks = poolFallbacks(cloudType)
	}
	if needs.OnStatus != nil {
		needs.OnStatus(s.WithSettings(s.Own))
	}
	if err := r.readDetails(ctx, s, needs, listPools); err != nil {
		return nil, err
	}
	if s.Cloud == model.MAAS {
		// It is the one cloud whose own storage is made with a machine, and goes with it.
		for i := range s.Storage {
			s.Storage[i].Fate = model.FateDestroyed
		}
	}
	return s.WithSettings(s.Own), nil
}

// read starts a call that fills in one value, if it is wanted.
func read[T any](group *errgroup.Group, wanted bool, into *T, call func() (T, error)) {
	if wanted {
		group.Go(func() (err error) {
			*into, err = call()
			return err
		})
	}
}

// Record reads the record and the leases.
func (r Reader) Record(ctx context.Context) (record.Record, error) {
	found, err := r.api().AnnotationsOf(ctx, names.ModelTag(r.UUID))
	if err != nil {
		return record.Record{}, fmt.Errorf("cannot read the record: %w", err)
	}
	return record.Parse(found)
}

// annotations returns those of each machine or application, in order. One that has just gone has none.
func (r Reader) annotations(ctx context.Context, tags []string) ([]map[string]string, error) {
	results, err := r.api().Annotations(ctx, tags)
	if err != nil {
		return nil, err
	}
	found := make([]map[string]string, len(tags))
	for i, result := range results {
		// Juju 3.6 calls an entity that it cannot find unauthorized.
		if err := result.Err; err != nil && !means(err, gone, unauthorized) {
			return nil, err
		}
		found[i] = result.Values
	}
	return found, nil
}

// spaces returns nil on a cloud that has none to list.
func (r Reader) spaces(ctx context.Context) ([]string, error) {
	listed, err := r.api().Spaces(ctx)
	if means(err, notSupported) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list spaces: %w", err)
	}
	return listed, nil
}

// zones returns nil if the controller does not list any, as on a cloud that has none.
func (r Reader) zones(ctx context.Context) ([]string, error) {
	if r.server().FacadeVersion("Subnets") == 0 {
		return nil, nil
	}
	listed, err := r.api().Zones(ctx)
	if isA[*rpc.Refusal](err) {
		logger.Debugf("cannot list zones: %v", err)
		return nil, nil
	}
	return listed, err
}
