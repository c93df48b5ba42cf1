package converge_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// overcounting is a model in which a unit shows a consumer that no offer lists, for some reads.
type overcounting struct {
	converge.Model
	reads int
}

func (m *overcounting) Snapshot(ctx context.Context, needs model.Needs) (*model.Snapshot, error) {
	s, err := m.Model.Snapshot(ctx, needs)
	if m.reads--; err == nil && m.reads >= 0 {
		s.Unlisted = map[string]model.UnlistedConsumers{"b": {Found: []model.Consumer{{Endpoint: "sql"}}}}
	}
	return s, err
}

func TestRemovalLooksAgainAtAConsumerThatNoOfferLists(t *testing.T) {
	for reads, want := range map[int]error{1: nil, 2: converge.ErrRefused} {
		synctest.Test(t, func(t *testing.T) {
			w, job := newWorld(t, ""), named(t, "applications: {b: {charm: b}}", "")
			w.apply(job, 0)
			job.Remove = true
			process := w.newProcess(0)
			session := &converge.Session{Model: &overcounting{process.client, reads}, Observer: process}
			if err := session.Apply(t.Context(), job, converge.Operator{Lock: process.host}); !errors.Is(err, want) {
				t.Errorf("with a connection in %d reads, got %v, want %v", reads, err, want)
			}
		})
	}
}
