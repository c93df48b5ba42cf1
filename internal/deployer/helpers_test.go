package deployer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/deployer"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// scenario is a file named d.yaml, read in a directory of its own.
type scenario struct {
	name  string
	text  string
	files map[string]string
	// overlays are names among files.
	overlays []string
	opts     load.Options
	// want is a modern bundle with the same meaning, if the result matters.
	want string
	// problems start the lines of the report, in its order.
	problems []string
}

func runScenarios(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			b, problems := s.load(t)
			bundletest.CheckProblems(t, problems, s.problems...)
			if s.want == "" {
				return
			}
			want, _, problems := load.Bundle(source(t, s.want), load.Options{})
			if problems.Errors() > 0 {
				t.Fatalf("cannot load the wanted bundle:\n%s", wording.Lines(problems))
			}
			if diff := cmp.Diff(loadtest.Render(t, want), loadtest.Render(t, b)); diff != "" {
				t.Errorf("bundle (-want +got):\n%s", diff)
			}
		})
	}
}

func (s scenario) load(t *testing.T) (*bundle.Bundle, diag.List) {
	t.Helper()
	b, _, problems := s.loadWithQuirks(t)
	return b, problems
}

func (s scenario) loadWithQuirks(t *testing.T) (*bundle.Bundle, deployer.Quirks, diag.List) {
	t.Helper()
	t.Chdir(t.TempDir())
	write(t, "d.yaml", s.text)
	for name, text := range s.files {
		write(t, name, text)
	}
	for _, name := range s.overlays {
		s.opts.Overlays = append(s.opts.Overlays, bundletest.Open(t, name))
	}
	return load.Bundle(bundletest.Open(t, "d.yaml"), s.opts)
}

func target(name string) load.Options {
	return load.Options{Target: name}
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func source(t testing.TB, text string) bundle.Source {
	t.Helper()
	src, err := bundle.Read("d.yaml", strings.NewReader(text), ".")
	if err != nil {
		t.Fatal(err)
	}
	return src
}
