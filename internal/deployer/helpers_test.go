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
			checkProblems(t, problems, s.problems...)
			if s.want == "" {
				return
			}
			want, problems := bundle.Load(source(t, s.want), bundle.Options{})
			if problems.Errors() > 0 {
				t.Fatalf("cannot load the wanted bundle:\n%s", problems)
			}
			if diff := cmp.Diff(render(t, want), render(t, b)); diff != "" {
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
		s.opts.Overlays = append(s.opts.Overlays, open(t, name))
	}
	return deployer.Load(open(t, "d.yaml"), s.opts)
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

func open(t testing.TB, path string) bundle.Source {
	t.Helper()
	src, err := bundle.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return src
}

func source(t testing.TB, text string) bundle.Source {
	t.Helper()
	src, err := bundle.Read("d.yaml", strings.NewReader(text), ".")
	if err != nil {
		t.Fatal(err)
	}
	return src
}

func render(t testing.TB, b *bundle.Bundle) string {
	t.Helper()
	if b == nil {
		t.Fatal("no bundle")
	}
	text, problems := bundle.Render(b, false)
	if problems.Errors() > 0 {
		t.Fatalf("cannot render:\n%s", problems)
	}
	return string(text)
}

// checkIsBundle asserts that what a target renders to is a modern bundle with
// the same meaning.
func checkIsBundle(t testing.TB, b *bundle.Bundle) {
	t.Helper()
	text := render(t, b)
	again, problems := bundle.Load(source(t, text), bundle.Options{})
	if problems.Errors() > 0 {
		t.Fatalf("cannot read back:\n%s\n%s", text, problems)
	}
	if diff := cmp.Diff(text, render(t, again)); diff != "" {
		t.Errorf("second rendering (-first +second):\n%s", diff)
	}
}

// checkProblems compares a report with lines in which "..." stands for any text.
func checkProblems(t testing.TB, problems diag.List, want ...string) {
	t.Helper()
	got := strings.FieldsFunc(problems.String(), func(r rune) bool { return r == '\n' })
	ok := len(got) == len(want)
	for i := 0; ok && i < len(want); i++ {
		parts := strings.Split(want[i], "...")
		var rest string
		rest, ok = strings.CutPrefix(got[i], parts[0])
		for j := 1; ok && j < len(parts); j++ {
			_, rest, ok = strings.Cut(rest, parts[j])
		}
	}
	if !ok {
		t.Errorf("got problems:\n%swant:\n%s", problems, strings.Join(want, "\n"))
	}
}
