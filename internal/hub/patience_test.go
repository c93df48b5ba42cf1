package hub

import (
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/juju/charmhub"
)

func TestOnlyABusyCharmhubIsAskedAgainAndNotForLong(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		err      error
		requests int
		isOutage bool
	}{
		"503":           {&charmhub.StatusError{Code: 503}, 8, true},
		"429 for 25s":   {&charmhub.StatusError{Code: 429, RetryAfter: 25 * time.Second}, 3, true},
		"429 for a day": {&charmhub.StatusError{Code: 429, RetryAfter: 24 * time.Hour}, 1, true},
		"404":           {&charmhub.StatusError{Code: 404}, 1, false},
		"a hang-up":     {&charmhub.NoAnswer{Cause: io.EOF}, 3, true},
		"an unknown CA": {&charmhub.NoAnswer{Cause: errors.New("x509")}, 1, true},
		"Charmhub's no": {&charmhub.Refusal{}, 1, false},
	} {
		synctest.Test(t, func(t *testing.T) {
			var p patience
			start, requests := time.Now(), 0
			fail := func() error { requests++; return c.err }
			_, isOutage := errors.AsType[*charms.Outage](p.try(t.Context(), fail))
			if took := time.Since(start); requests != c.requests || isOutage != c.isOutage || took > maxWait {
				t.Errorf("%s: %d requests in %s, outage %v", name, requests, took, isOutage)
			}
			if err := p.try(t.Context(), func() error { return nil }); (err != nil) != c.isOutage {
				t.Errorf("%s: the next request gave %v", name, err)
			}
		})
	}
}
