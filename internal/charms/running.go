package charms

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Running returns the charms that live applications run, without asking Charmhub.
// It leaves out those that it cannot read. The error is for what would spoil any
// other call too.
func Running(ctx context.Context, store Store, applications []*model.Application) (Set, error) {
	var (
		group errgroup.Group
		mu    sync.Mutex
	)
	cache, set := newCache(store), Set{}
	for _, app := range applications {
		group.Go(func() error {
			metadata, err := cache.inModel(ctx, app.Charm.URL)
			if fatal(ctx, err) {
				return err
			}
			if err == nil {
				mu.Lock()
				defer mu.Unlock()
				set[app.Name] = &Choice{Charm: Charm{CharmRef: app.Charm, Base: app.Base, Metadata: metadata}}
			}
			return nil
		})
	}
	return set, group.Wait()
}
