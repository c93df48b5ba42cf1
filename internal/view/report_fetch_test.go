package view

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/fetch"
)

func TestABarShowsTheBytesOfAFetchUntilItsLastFile(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		printer := New(&screen, Options{})
		r := &Report{Out: printer, Log: printer, Format: Text, Size: func() (int, int) { return 80, 24 }}
		shown := func() (last string) {
			time.Sleep(frameEvery)
			synctest.Wait()
			r.mu.Lock()
			defer r.mu.Unlock()
			return screen.String()[strings.LastIndex(screen.String(), "\x1b[J"):]
		}
		r.Transferring(2, 4<<20)
		r.Settled("a.charm", fetch.Kept)
		r.Transferred(1 << 20)
		if got := shown(); !strings.Contains(got, "[======                  ] 1.0 of 4.0 MiB, 1 of 2 files") {
			t.Errorf("the screen ends in %q", got)
		}
		r.Settled("b.charm", fetch.Downloaded)
		if got := shown(); got != "\x1b[JDownloaded b.charm\n" {
			t.Errorf("the screen ends in %q", got)
		}
		r.Ended(Done, nil)
	})
}
