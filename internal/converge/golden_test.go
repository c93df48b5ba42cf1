package converge_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/view"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

var update = flag.Bool("update", false, "rewrite the output in testdata/placement")

// TestUnitsLandAsTheGoldenFilesSay plays each file of testdata/placement from top to bottom.
//
// A section named "deploy FLAGS" or "remove FLAGS" holds what that command
// prints, and then where the units are if it changed anything. Any other is a
// file for the commands below it: bundle.yaml, a map, or model.yaml, which
// starts again with the model that it describes to package modeltest.
func TestUnitsLandAsTheGoldenFilesSay(t *testing.T) {
	paths, err := filepath.Glob("testdata/placement/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no files: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) { playGolden(t, path) })
		})
	}
}

func playGolden(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	w, files := newWorld(t, ""), fstest.MapFS{}
	for i, section := range archive.Files {
		switch command, flags, _ := strings.Cut(section.Name, " "); command {
		case "deploy", "remove":
			got := w.transcript(command, flags, files)
			if diff := cmp.Diff(string(section.Data), got); diff != "" && !*update {
				t.Errorf("%s (-want +got; -update accepts it):\n%s", section.Name, diff)
			}
			archive.Files[i].Data = []byte(got)
		case "model.yaml":
			w = newWorld(t, string(section.Data))
		default:
			files[section.Name] = &fstest.MapFile{Data: section.Data}
		}
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// throughJSON returns a plan as it is after being saved and read, which must be as it was.
func throughJSON(t testing.TB, p *plan.Plan) *plan.Plan {
	t.Helper()
	data, err := json.Marshal(p)
	if err != nil {
		t.Fatal(err)
	}
	var read plan.Plan
	if err := json.Unmarshal(data, &read); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(p, &read, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("the plan does not survive JSON (-before +after):\n%s", diff)
	}
	return &read
}

func (w *world) transcript(command, flags string, files fstest.MapFS) string {
	job := jobFor(w.t, string(files["bundle.yaml"].Data), flags, files)
	job.Remove = command == "remove"
	p := throughJSON(w.t, w.plan(job))
	var out strings.Builder
	printer := view.New(&out, view.Options{Explain: job.Explain})
	printer.Plan(p)
	printer.Problems(wording.All(p.Problems))
	if p.Problems.Errors() > 0 || job.Preview {
		return out.String()
	}
	w.apply(job, 0)
	if len(p.Visible()) > 0 {
		out.WriteString("\n(afterwards)\n" + w.whereabouts())
	}
	if !job.Remove {
		w.requireSettled(job, p)
	}
	return out.String()
}
