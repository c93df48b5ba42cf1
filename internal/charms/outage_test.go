package charms_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/harness/charmstest"
	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// down fails as a controller does when Charmhub answers 503: after sleeping.
type down struct{ charmstest.Store }

func (down) Resolve(context.Context, charms.Query) (charms.Release, error) {
	time.Sleep(10 * time.Second)
	return charms.Release{}, model.ErrTransient
}

func TestOutageCostsTwoTriesForAnyNumberOfCharms(t *testing.T) {
	var stated, live []string
	for i := range 200 {
		stated, live = append(stated, fmt.Sprintf("app%d: {charm: app%d}", i, i)), append(live, fmt.Sprintf("app%d: {}", i))
	}
	req := request(t, strings.Join(stated, ", "), modeltest.Parse(t, "applications: {"+strings.Join(live, ", ")+"}"), charms.Consent{})
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		set, problems, err := charms.Resolve(t.Context(), down{}, req)
		if took := time.Since(start); err != nil || len(set) != 200 || took > 21*time.Second {
			t.Errorf("got %d charms and error %v after %s on the fake clock", len(set), err, took)
		}
		if len(problems) != 1 || problems.Errors() > 0 || !strings.Contains(wording.Lines(problems), "Charmhub did not answer") {
			t.Errorf("got %s, want one warning", wording.Lines(problems))
		}
	})
}

func TestOutageBoundsQuestionsThatAreAskedAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var asked atomic.Int32
		var asking sync.WaitGroup
		store := charms.Remembering(counted{&asked, down{}})
		for i := range 200 {
			asking.Go(func() { _, _ = store.Resolve(t.Context(), charms.Query{Name: fmt.Sprint("app", i)}) })
		}
		asking.Wait()
		if n := asked.Load(); n == 0 || n > 64 {
			t.Errorf("%d of 200 questions reached the store, want two waves of at most 32", n)
		}
	})
}

// counted counts the calls of Resolve.
type counted struct {
	calls *atomic.Int32
	charms.Store
}

func (c counted) Resolve(ctx context.Context, q charms.Query) (charms.Release, error) {
	c.calls.Add(1)
	return c.Store.Resolve(ctx, q)
}
