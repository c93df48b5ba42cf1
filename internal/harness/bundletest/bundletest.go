// Package bundletest holds what the tests of the two bundle readers share.
package bundletest

import (
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// Open is bundle.Open, for a file that must be there.
func Open(t testing.TB, path string) bundle.Source {
	t.Helper()
	src, err := bundle.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return src
}

// CheckProblems compares a report with lines in which "..." stands for any text.
func CheckProblems(t testing.TB, problems diag.List, want ...string) {
	t.Helper()
	got := strings.FieldsFunc(wording.Lines(problems), func(r rune) bool { return r == '\n' })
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
		t.Errorf("got problems:\n%swant:\n%s", wording.Lines(problems), strings.Join(want, "\n"))
	}
}
