package deployer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/bundle/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/deployer"
	"github.com/juju-bundler/juju-bundler/internal/diag"
)

// scenario is a file named d.yaml, read in a directory of its own.
type scenario struct {
	name  string
	text  string
	files map[string]string
	// overlays are names among files.
	overlays []string
	opts     deployer.Options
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
			want, problems := bundle.Load(source(t, s.want), bundle.Options{})
			if problems.Errors() > 0 {
				t.Fatalf("cannot load the wanted bundle:\n%s", problems)
			}
			if diff := cmp.Diff(bundletest.Render(t, want), bundletest.Render(t, b)); diff != "" {
				t.Errorf("bundle (-want +got):\n%s", diff)
			}
		})
	}
}

func (s scenario) load(t *testing.T) (*bundle.Bundle, diag.List) {
	t.Helper()
	t.Chdir(t.TempDir())
	write(t, "d.yaml", s.text)
	for name, text := range s.files {
		write(t, name, text)
	}
	for _, name := range s.overlays {
		s.opts.Overlays = append(s.opts.Overlays, bundletest.Open(t, name))
	}
	return deployer.Load(bundletest.Open(t, "d.yaml"), s.opts)
}

func target(name string) deployer.Options {
	return deployer.Options{Target: name}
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

// checkIsBundle asserts that what a target renders to is a modern bundle with
// the same meaning.
func checkIsBundle(t testing.TB, b *bundle.Bundle) {
	t.Helper()
	text := bundletest.Render(t, b)
	again, problems := bundle.Load(source(t, text), bundle.Options{})
	if problems.Errors() > 0 {
		t.Fatalf("cannot read back:\n%s\n%s", text, problems)
	}
	if diff := cmp.Diff(text, bundletest.Render(t, again)); diff != "" {
		t.Errorf("second rendering (-first +second):\n%s", diff)
	}
}
