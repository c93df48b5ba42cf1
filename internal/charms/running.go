package charms

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Running returns the charms that live applications run, without asking Charmhub.
// It leaves out those that the store cannot know. Any other failure is an error,
// since what depends on that application would go unchecked.
func Running(ctx context.Context, store Store, applications []*model.Application) (Set, error) {
	var (
		group errgroup.Group
		mu    sync.Mutex
	)
	cache, set := newCache(store), Set{}
	for _, app := range applications {
		if app.Charm.Name == "" {
			// It came from the retired store, whose URLs no controller reads any more.
			continue
		}
		group.Go(func() error {
			metadata, err := cache.inModel(ctx, app.Charm.URL)
			if errors.Is(err, ErrUnchecked) {
				return nil
			}
			if err != nil {
				return fmt.Errorf("cannot read the charm of %s: %w", app.Name, err)
			}
			mu.Lock()
			defer mu.Unlock()
			set[app.Name] = &Choice{Charm: Charm{CharmRef: app.Charm, Base: app.Base, Metadata: metadata}}
			return nil
		})
	}
	return set, group.Wait()
}
