package render_test

import (
	"fmt"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/render"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// numbered repeats a format, with each number from 0.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// largestBundles each come within two hundredths of a limit on values or on text, in
// a shape of their own.
func largestBundles() map[string]string {
	const application = "applications:\n  a:\n    charm: a\n"
	return map[string]string{
		"aliased-options": "variables: {a: &a {charm: a, options: {" + numbered("o%d: 1,", 1000) + "}}}\n" +
			"applications:\n" + numbered("  a%d: *a\n", 495),
		"aliased-lists": "variables: {e: &e [" + strings.Repeat("e,", 1000) + "]}\n" +
			application + "    offers:\n" + numbered("      o%d: {endpoints: *e}\n", 990),
		"aliased-text": `variables: {t: &t "` + strings.Repeat(`a\tb `, 250_000) + "\"}\n" +
			application + "    options:\n" + numbered("      o%d: *t\n", 66),
		"applications": "applications:\n" + numbered("  a%d: {charm: a}\n", 249_000),
		"machines": "machines:\n" + numbered("  %d: {constraints: mem=4G}\n", 199_000) +
			application + "    to: [" + numbered("%d,", 199_000) + "]\n",
		"options":   application + "    options:\n" + numbered("      o%d: v%[1]d\n", 499_000),
		"relations": application + "  b: {charm: b}\nrelations:\n" + numbered("- [a:e%d, b]\n", 332_000),
	}
}

// BenchmarkLoadAndRenderAtTheLimits reports the most memory that the process holds.
func BenchmarkLoadAndRenderAtTheLimits(b *testing.B) {
	const limitMiB = 1024
	for name, text := range natural.All(largestBundles()) {
		b.Run(name, func(b *testing.B) {
			peak := peakMiB(func() {
				for b.Loop() {
					loadAndRender(b, text)
				}
			})
			b.ReportMetric(float64(peak), "peak-MiB")
			if peak > limitMiB {
				b.Errorf("the process held %d MiB, and may hold %d", peak, limitMiB)
			}
		})
	}
}

func loadAndRender(b *testing.B, text string) {
	b.Helper()
	loaded, problems := loadtest.Load(b, text, load.Options{})
	if problems.Errors() == 0 {
		_, problems = render.Bundle(loaded, true)
	}
	if err := wording.Err(problems); err != nil {
		b.Fatal(err)
	}
}

// peakMiB samples the memory that the runtime has from the system while work runs.
func peakMiB(work func()) uint64 {
	debug.FreeOSMemory()
	done, result := make(chan struct{}), make(chan uint64, 1)
	go func() {
		samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		var peak uint64
		for {
			metrics.Read(samples)
			peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case <-done:
				result <- peak >> 20
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	}()
	work()
	close(done)
	return <-result
}
