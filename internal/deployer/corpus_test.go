package deployer_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/harness/bundletest"
	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// realFaults are the mistakes that files of the corpus have, by file name.
var realFaults = map[string]string{
	"cells-api.yaml":                        `did you mean "constraints"?`,
	"cells-cell1.yaml":                      "not an application or a saas",
	"flat-dhcp.yaml":                        "which no file defines",
	"deployer-quick-check.yaml":             "which no file defines",
	"powerkvm-three-unit-method1-next.yaml": "which no file defines",
}

func TestCorpusTargetsLoadOrNameTheirFault(t *testing.T) {
	targets, rendered := 0, 0
	for _, file := range bundletest.Corpus(t, "deployer") {
		t.Run(file.Name, func(t *testing.T) {
			src, opts := bundletest.Open(t, file.Path), load.Options{Repository: t.TempDir()}
			names, problems := load.Targets(src, opts)
			if len(names) == 0 {
				t.Fatalf("no targets:\n%s", wording.Lines(problems))
			}
			for _, opts.Target = range names {
				targets++
				b, problems := loadWithCheckouts(t, src, opts)
				if problems.Errors() == 0 {
					loadtest.CheckFixedPoint(t, b)
					rendered++
				}
				bundletest.CheckProblems(t, unexplained(file.Path, problems))
			}
		})
	}
	t.Logf("rendered %d of %d targets", rendered, targets)
	if rendered == 0 {
		t.Error("nothing was rendered")
	}
}

// loadWithCheckouts puts a charm wherever a message asks for one, as its reader
// would.
func loadWithCheckouts(t *testing.T, src bundle.Source, opts load.Options) (*bundle.Bundle, diag.List) {
	t.Helper()
	_, _, problems := load.Bundle(src, opts)
	for _, problem := range problems {
		if missing, ok := problem.Reason.(diag.MissingCheckout); ok {
			if missing.Fault != "" && missing.Fault != diag.BazaarBranch {
				t.Errorf("a real branch is refused: %s", wording.Of(problem))
			}
			write(t, filepath.Join(missing.Path, "metadata.yaml"), "")
		}
	}
	b, _, problems := load.Bundle(src, opts)
	return b, problems
}

// unexplained returns the errors that are no known fault of the file.
func unexplained(path string, problems diag.List) diag.List {
	fault, faulty := realFaults[filepath.Base(path)]
	return slices.DeleteFunc(problems, func(p *diag.Problem) bool {
		return p.Severity != diag.Error || strings.Contains(wording.Of(p).Message, "old Charm Store") ||
			(faulty && strings.Contains(wording.Of(p).String(), fault))
	})
}
