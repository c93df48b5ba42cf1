package charms

import (
	"context"

	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Remembering returns a Store that keeps every answer but an error. It is for
// plans that follow one another so closely that the store cannot have moved. A question
// that is asked while its answer is on the way waits for that answer.
func Remembering(store Store) Store {
	return (*remembering)(newCache(store))
}

// remembering has a breaker of its own, which also bounds the questions that a caller asks ahead of any plan.
type remembering cache

func (r *remembering) Resolve(ctx context.Context, q Query) (Release, error) {
	return r.releases.recall(q, through(r.charmhub, func() (Release, error) { return r.store.Resolve(ctx, q) }))
}

func (r *remembering) Resources(ctx context.Context, q Query) (map[string]Listing, error) {
	return r.released.recall(q, func() (map[string]Listing, error) { return r.store.Resources(ctx, q) })
}

func (r *remembering) Describe(ctx context.Context, ref model.CharmRef, on base.Base, force bool) (*Metadata, error) {
	return r.described.recall(build{ref, on}, func() (*Metadata, error) { return r.store.Describe(ctx, ref, on, force) })
}

func (r *remembering) Installed(ctx context.Context, url string) (*Metadata, error) {
	return r.installed.recall(url, func() (*Metadata, error) { return r.store.Installed(ctx, url) })
}
