package main

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/harness/testbed"
)

func TestExportRoundTrip(t *testing.T) {
	forEachBundle(t, func(r *rig, modelFlags []string) { r.checkRoundTrip(r.bundle, modelFlags) })
}

// checkRoundTrip exports the model with its record, and then with the record erased, as
// if stock Juju had deployed it. The source file names the spaces and pools that it needs.
func (r *rig) checkRoundTrip(source string, modelFlags []string) {
	r.t.Helper()
	recorded := r.checkedExport()
	r.checkCopy(recorded, source, modelFlags)
	r.eraseRecord()
	if testbed.IsJuju4() {
		// Only an annotation tells this there.
		r.ignored = append(r.ignored, regexp.MustCompile(`\.acl\.everyone@external$`))
	}
	if erased := r.checkedExport(); erased.text != recorded.text {
		r.checkCopy(erased, source, modelFlags)
	}
}

// exported is what "export --out" wrote as its bundle.yaml.
type exported struct{ path, text string }

func (r *rig) export() exported {
	r.t.Helper()
	dir := r.t.TempDir()
	r.must("juju", "bundler", "export", "--out", dir)
	path := filepath.Join(dir, "bundle.yaml")
	text, err := os.ReadFile(path)
	r.check(err)
	return exported{path, string(text)}
}

// checkedExport wants an export that is always the same, that stock Juju takes, and that
// matches the model with its site file and without.
func (r *rig) checkedExport() exported {
	r.t.Helper()
	e := r.export()
	r.t.Log(e.text)
	if diff := cmp.Diff(e.text, r.export().text); diff != "" {
		r.t.Errorf("a second export differs:\n%s", diff)
	}
	loadtest.MustReadPlain(r.t, e.text)
	r.must("juju", "bundler", "diff", "--strict", "--whole-model", e.path)
	r.must("juju", "bundler", "diff", "--strict", "--whole-model", "-f", filepath.Join(filepath.Dir(e.path), "site.yaml"))
	return e
}

// checkCopy wants an export to make the same model again, which then exports the same.
func (r *rig) checkCopy(e exported, source string, modelFlags []string) {
	r.t.Helper()
	if strings.Contains(e.text, "charm: local:") {
		r.t.Log("no other model has its local charms")
		return
	}
	original, want := r.Model, r.facts()
	r.switchToNewModel("copy-"+strings.ToLower(rand.Text()[:8]), modelFlags...)
	r.must("sandbox", "prepare", source)
	r.must("juju", "bundler", "deploy", e.path, "--trust")
	r.wantFacts("the export gives another model", want)
	if diff := cmp.Diff(e.renumbered(r.t), r.export().renumbered(r.t)); diff != "" {
		r.t.Errorf("that model exports differently (-first +second):\n%s", diff)
	}
	r.Model = original
	r.must("juju", "switch", original)
}

// renumbered leaves the paths of its files as they are written.
func (e exported) renumbered(t *testing.T) string {
	t.Helper()
	return loadtest.Renumbered(t, strings.ReplaceAll(e.text, "include-file://", "file://"))
}

func TestExportCallsDoNotGrowWithUnits(t *testing.T) {
	t.Parallel()
	calls := map[int]map[string]int{}
	for _, units := range []int{3, 30} {
		r := generatedRig(t, testbed.LargeBundle(units, 3))
		r.check(r.bundler("deploy"))
		r.must("sandbox", "settle")
		all, writes := r.traffic(func() { r.export() })
		if len(writes) > 0 || len(all) == 0 {
			t.Errorf("with %d units, export made %d calls and wrote %v", units, len(all), writes)
		}
		calls[units] = map[string]int{}
		for _, call := range all {
			calls[units][call]++
		}
	}
	if diff := cmp.Diff(calls[3], calls[30]); diff != "" {
		t.Errorf("calls (-3 units +30 units):\n%s", diff)
	}
}
