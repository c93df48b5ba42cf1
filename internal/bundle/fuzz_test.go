package bundle_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/load"
)

func FuzzLoad(f *testing.F) {
	f.Add(loadtest.EveryField, "applications: {web: {options: {port: null}, to: [lxc:db=1]}, db: {charm: cs:jammy/db}}")
	f.Add("bundle: kubernetes\nx: &x {charm: a, scale: 1}\napplications:\n  a:\n    <<: *x\n", "applications: {b: *x, a: }")
	f.Add(largeBundle(2), "machines: {0: {constraints: {tags: [a, b]}}, 1: }")
	f.Fuzz(func(t *testing.T, text, overlay string) {
		b, _, problems := load.Bundle(confined(t, text), load.Options{Overlays: []bundle.Source{confined(t, overlay)}})
		checkConsistent(t, b)
		if problems.Errors() == 0 {
			loadtest.CheckFixedPoint(t, b)
		}
	})
}

// confined returns a source that cannot read the files of the test's host.
func confined(t *testing.T, text string) bundle.Source {
	t.Helper()
	src, err := bundle.Downloaded("b.yaml", loadtest.Zip(t, map[string]string{"bundle.yaml": text}))
	if err != nil {
		t.Skip(err)
	}
	return src
}
