package charms

import (
	"context"
	"sync"

	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/retry"
)

// cache asks its store each distinct question once, however many applications
// share a charm, and repeats only what fails for a passing reason.
type cache struct {
	store     Store
	charmhub  *breaker
	releases  memo[Query, Release]
	released  memo[Query, map[string]Listing]
	described memo[build, *Metadata]
	installed memo[string, *Metadata]
	files     memo[string, *Files]
}

func newCache(store Store) *cache {
	return &cache{store: store, charmhub: newBreaker()}
}

type build struct {
	ref model.CharmRef
	on  base.Base
}

func (c *cache) resolve(ctx context.Context, q Query) (Release, error) {
	return c.releases.get(ctx, q, through(c.charmhub, func() (Release, error) { return c.store.Resolve(ctx, q) }))
}

func (c *cache) resources(ctx context.Context, q Query) (map[string]Listing, error) {
	return c.released.get(ctx, q, through(c.charmhub, func() (map[string]Listing, error) { return c.store.Resources(ctx, q) }))
}

func (c *cache) describe(ctx context.Context, ch Charm, force bool) (*Metadata, error) {
	return c.described.get(ctx, build{ch.CharmRef, ch.Base}, through(c.charmhub, func() (*Metadata, error) {
		return c.store.Describe(ctx, ch.CharmRef, ch.Base, force)
	}))
}

func (c *cache) inModel(ctx context.Context, url string) (*Metadata, error) {
	return c.installed.get(ctx, url, func() (*Metadata, error) { return c.store.Installed(ctx, url) })
}

func (c *cache) local(ctx context.Context, path string) (*Files, error) {
	return c.files.get(ctx, path, func() (*Files, error) { return readFiles(path) })
}

// memo asks each question once. A second asker waits for the answer that is on the way.
type memo[K comparable, V any] struct{ answers sync.Map }

func (m *memo[K, V]) once(question K, ask func() (V, error)) (V, error) {
	answer, _ := m.answers.LoadOrStore(question, sync.OnceValues(ask))
	return answer.(func() (V, error))()
}

// get repeats a question that fails for a passing reason, and then keeps even an error.
func (m *memo[K, V]) get(ctx context.Context, question K, ask func() (V, error)) (V, error) {
	return m.once(question, func() (value V, err error) {
		err = retry.Transient(ctx, func() error {
			value, err = ask()
			return err
		})
		return value, err
	})
}

// recall keeps any answer but an error.
func (m *memo[K, V]) recall(question K, ask func() (V, error)) (V, error) {
	return m.once(question, func() (V, error) {
		value, err := ask()
		if err != nil {
			m.answers.Delete(question)
		}
		return value, err
	})
}
