package charms

import (
	"context"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// Remembering returns a Store that keeps every answer but an error. It is for
// plans that follow one another so closely that the store cannot have moved. A question
// that is asked while its answer is on the way waits for that answer.
func Remembering(store Store) Store {
	return &remembering{store: store, charmhub: newBreaker()}
}

type remembering struct {
	store Store
	// charmhub also bounds the questions that a caller asks ahead of any plan.
	charmhub                                 *breaker
	releases, released, described, installed sync.Map
}

func (r *remembering) Resolve(ctx context.Context, q Query) (Release, error) {
	return recall(&r.releases, q, through(r.charmhub, func() (Release, error) { return r.store.Resolve(ctx, q) }))
}

func (r *remembering) Resources(ctx context.Context, q Query) (map[string]Listing, error) {
	return recall(&r.released, q, func() (map[string]Listing, error) { return r.store.Resources(ctx, q) })
}

func (r *remembering) Describe(ctx context.Context, ref model.CharmRef, on base.Base, force bool) (*Metadata, error) {
	return recall(&r.described, build{ref, on}, func() (*Metadata, error) { return r.store.Describe(ctx, ref, on, force) })
}

func (r *remembering) Installed(ctx context.Context, url string) (*Metadata, error) {
	return recall(&r.installed, url, func() (*Metadata, error) { return r.store.Installed(ctx, url) })
}

func recall[K comparable, V any](answers *sync.Map, question K, ask func() (V, error)) (V, error) {
	answer, _ := answers.LoadOrStore(question, sync.OnceValues(func() (V, error) {
		value, err := ask()
		if err != nil {
			answers.Delete(question)
		}
		return value, err
	}))
	return answer.(func() (V, error))()
}
