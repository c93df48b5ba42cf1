package bundle_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/load"
)

// scenario is a bundle named b.yaml with overlays named o1.yaml and so on.
type scenario struct {
	name     string
	text     string
	overlays []string
	opts     load.Options
	// want is a clean bundle with the same meaning, if the result matters.
	want string
	// problems start the lines of the report, in its order.
	problems []string
}

func runScenarios(t *testing.T, scenarios []scenario) {
	t.Helper()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			b, problems := loadtest.Load(t, s.text, s.opts, s.overlays...)
			bundletest.CheckProblems(t, problems, s.problems...)
			checkConsistent(t, b)
			if s.want == "" {
				return
			}
			if diff := cmp.Diff(loadtest.Render(t, loadtest.MustLoad(t, s.want)), loadtest.Render(t, b)); diff != "" {
				t.Errorf("bundle (-want +got):\n%s", diff)
			}
		})
	}
}

// checkConsistent asserts what Decode promises of any bundle that it returns.
func checkConsistent(t testing.TB, b *bundle.Bundle) {
	t.Helper()
	if b == nil {
		return
	}
	for name, app := range b.Applications {
		sources := []string{app.Charm.Name, app.Charm.Path, app.Charm.Uploaded}
		if len(slices.DeleteFunc(sources, func(source string) bool { return source == "" })) != 1 {
			t.Errorf("%s has charm %+v", name, app.Charm)
		}
		if len(app.To) > app.Units.Value || app.Units.Value > bundle.MaxUnits {
			t.Errorf("%s has %d units and %d placements", name, app.Units.Value, len(app.To))
		}
		if _, ok := app.Options["trust"]; ok {
			t.Errorf("%s has trust among its options", name)
		}
		for _, p := range app.To {
			if p.Target == bundle.OnMachine && b.Machines[p.Name] == nil {
				t.Errorf("%s is placed on undeclared machine %s", name, p.Name)
			}
		}
	}
	for _, relation := range b.Relations {
		for _, end := range relation.Ends {
			if b.Applications[end.Application] == nil && b.Saas[end.Application] == nil {
				t.Errorf("a relation names %s", end)
			}
		}
	}
	checkAcyclic(t, b)
}

func checkAcyclic(t testing.TB, b *bundle.Bundle) {
	t.Helper()
	finished := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		done, seen := finished[name]
		if seen && !done {
			t.Errorf("%s is in a placement cycle", name)
		}
		if seen || b.Applications[name] == nil {
			return
		}
		finished[name] = false
		for _, p := range b.Applications[name].To {
			if p.Beside() {
				visit(p.Name)
			}
		}
		finished[name] = true
	}
	for name := range b.Applications {
		visit(name)
	}
}

func writeFiles(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
