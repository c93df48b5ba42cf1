package controller

import (
	"context"
	"fmt"

	"github.com/juju/juju/api/client/annotations"
	"github.com/juju/juju/api/client/modelconfig"
	"github.com/juju/juju/api/client/spaces"
	"github.com/juju/juju/core/base"
	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/rpc/params"
	"github.com/juju/names/v5"
	"golang.org/x/sync/errgroup"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Needs says which of the dearer parts of a model to read.
type Needs struct {
	// Settings maps the applications whose settings are wanted to what else is.
	Settings           map[string]SettingsNeeds
	MachineAnnotations bool
	Spaces             bool
	Pools              bool
	Storage            bool
	// Offers asks for this model's, with their users.
	Offers bool
	// RemoteOffers holds the URLs of other models' offers, by saas name.
	RemoteOffers map[string]string
	Users        []string
}

// SettingsNeeds says what to read of an application beyond its options,
// constraints and resources.
type SettingsNeeds struct {
	Annotations, Storage bool
}

// Snapshot reads the model in two waves of concurrent calls: the status and all
// that concerns the model itself, then what concerns the things in the status.
func (c *Client) Snapshot(ctx context.Context, needs Needs) (*model.Snapshot, error) {
	var (
		group    errgroup.Group
		s        *model.Snapshot
		config   modelConfig
		cons     constraints.Value
		record   model.Record
		named    []string
		pools    map[string]string
		attached []model.Storage
	)
	read(&group, true, &s, func() (*model.Snapshot, error) { return c.Status(ctx) })
	read(&group, true, &config, func() (modelConfig, error) { return c.config(ctx) })
	read(&group, true, &cons, modelconfig.NewClient(c.conn(ctx)).GetModelConstraints)
	read(&group, true, &record, func() (model.Record, error) { return c.record(ctx) })
	read(&group, needs.Spaces && !c.Kubernetes, &named, func() ([]string, error) { return c.spaces(ctx) })
	read(&group, needs.Pools, &pools, func() (map[string]string, error) { return c.pools(ctx) })
	read(&group, needs.Storage, &attached, func() ([]model.Storage, error) { return c.storage(ctx) })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	s.Constraints, s.Record, s.Spaces, s.Storage = cons, record, named, attached
	s.Manual, s.DefaultBase, s.DefaultSpace, s.CharmhubURL = config.manual, config.defaultBase, config.defaultSpace, config.charmhubURL
	s.Pools = model.Pools{Providers: pools, DefaultBlock: config.blockPool, DefaultFilesystem: config.filesystemPool}
	for i := range s.Storage {
		// MAAS is the one cloud whose own storage is made with a machine, and goes with it.
		s.Storage[i].Detachable = s.Storage[i].Detachable && !config.maas
	}
	return s, c.readDetails(ctx, s, needs)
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

type modelConfig struct {
	manual, maas              bool
	defaultBase               base.Base
	defaultSpace, charmhubURL string
	blockPool, filesystemPool string
}

func (c *Client) config(ctx context.Context) (modelConfig, error) {
	values, err := modelconfig.NewClient(c.conn(ctx)).ModelGet()
	if err != nil {
		return modelConfig{}, fmt.Errorf("cannot read the model's config: %w", err)
	}
	text := func(key string) string {
		value, _ := values[key].(string)
		return value
	}
	config := modelConfig{
		manual: text("type") == "manual", maas: text("type") == "maas",
		defaultSpace: text("default-space"), charmhubURL: text("charmhub-url"),
		blockPool: text("storage-default-block-source"), filesystemPool: text("storage-default-filesystem-source"),
	}
	if stated := text("default-base"); stated != "" {
		if config.defaultBase, err = base.ParseBaseFromString(stated); err != nil {
			return modelConfig{}, fmt.Errorf("cannot read the model's default-base: %w", err)
		}
	}
	return config, nil
}

func (c *Client) record(ctx context.Context) (model.Record, error) {
	found, err := c.annotations(ctx, []string{names.NewModelTag(c.UUID).String()})
	if err != nil {
		return model.Record{}, fmt.Errorf("cannot read the record: %w", err)
	}
	return model.ParseRecord(found[0])
}

// annotations returns those of each entity, in order. One that has just gone has none.
func (c *Client) annotations(ctx context.Context, tags []string) ([]map[string]string, error) {
	results, err := annotations.NewClient(c.conn(ctx)).Get(tags)
	if err != nil {
		return nil, err
	}
	if len(results) != len(tags) {
		return nil, fmt.Errorf("asked about %d entities, and heard of %d", len(tags), len(results))
	}
	found := make([]map[string]string, len(tags))
	for i, result := range results {
		if err := result.Error.Error; err != nil {
			gone := params.IsCodeNotFound(err) || params.IsCodeUnauthorized(err)
			if !gone || tags[i] == names.NewModelTag(c.UUID).String() {
				return nil, err
			}
		}
		found[i] = result.Annotations
	}
	return found, nil
}

// spaces returns nil on a cloud that has none to list.
func (c *Client) spaces(ctx context.Context) ([]string, error) {
	listed, err := spaces.NewAPI(c.conn(ctx)).ListSpaces()
	if err != nil && mentions(err.Error(), "not supported") {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("cannot list spaces: %w", err)
	}
	found := make([]string, len(listed))
	for i, space := range listed {
		found[i] = space.Name
	}
	return found, nil
}
