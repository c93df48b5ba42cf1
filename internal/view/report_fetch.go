package view

import (
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/kballard/go-shellquote"

	"github.com/juju-bundler/juju-bundler/internal/english"
	"github.com/juju-bundler/juju-bundler/internal/fetch"
)

// This file makes a Report a fetch.Observer.

// transfers is how far a fetch has got.
type transfers struct {
	// files counts those that have been announced, and filesDone the settled ones among them.
	files, filesDone int
	bytes            int64
	bytesDone        atomic.Int64
	fetched, kept    int
}

// CheckingOut shows the checkout that git is at work on.
func (r *Report) CheckingOut(name string) {
	r.Doing("Checking out " + name + "...")
}

// Transferring starts the progress bar.
func (r *Report) Transferring(files int, bytes int64) {
	r.update(func() {
		r.doing, r.transfers.files, r.transfers.filesDone, r.transfers.bytes = "", files, 0, bytes
		r.animate()
	})
}

// Transferred moves the bar, which the next frame shows.
func (r *Report) Transferred(bytes int64) {
	r.transfers.bytesDone.Add(bytes)
}

var resultVerbs = map[fetch.Result]string{fetch.Downloaded: "Downloaded", fetch.Cloned: "Cloned", fetch.Updated: "Updated"}

// Settled prints a line for a file or a checkout that has changed.
func (r *Report) Settled(name string, result fetch.Result) {
	r.update(func() {
		r.doing = ""
		r.transfers.filesDone++
		if result == fetch.Kept {
			r.transfers.kept++
		}
		if verb, changed := resultVerbs[result]; changed {
			r.transfers.fetched++
			if !r.Quiet {
				r.Log.Line(verb + " " + name)
			}
		}
	})
}

// Fetched prints the result of a fetch that has everything, and the arguments that a deploy of it needs.
func (r *Report) Fetched(imagesPath string, images int, deployArgs []string) {
	r.update(func() {
		r.Out.linef(green, "%d fetched, %d there already.", r.transfers.fetched, r.transfers.kept)
		if images > 0 {
			r.Out.Line(fmt.Sprintf("%s lists %s, which the cluster must be able to pull.", imagesPath, english.Count(images, "image")))
		}
		r.Out.Line("Deploy with " + shellquote.Join(deployArgs...))
	})
}

// bar returns "" unless files are under way.
func (t *transfers) bar() string {
	const width = 24
	if t.filesDone >= t.files {
		return ""
	}
	done := min(t.bytesDone.Load(), t.bytes)
	filled := int(width * done / max(t.bytes, 1))
	return fmt.Sprintf("[%-*s] %.1f of %.1f MiB, %d of %s", width, strings.Repeat("=", filled),
		float64(done)/(1<<20), float64(t.bytes)/(1<<20), t.filesDone, english.Count(t.files, "file"))
}
