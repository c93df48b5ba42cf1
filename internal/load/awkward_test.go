package load_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

func TestLargeBundleWithNoAliasIsToldOnlyTheLimitThatItPassed(t *testing.T) {
	var text strings.Builder
	text.WriteString("applications:\n")
	for i := range 40_000 {
		fmt.Fprintf(&text, "  app%d:\n    charm: a\n    options:\n", i)
		for option := range 10 {
			fmt.Fprintf(&text, "      o%d: 1\n", option)
		}
	}
	_, problems := loadtest.Load(t, text.String(), load.Options{})
	got := wording.Lines(problems)
	if !strings.Contains(got, "limit of 1000000 values") || strings.Contains(got, "alias") || strings.Contains(got, "MiB") {
		t.Errorf("got %.200q, want the limit on values alone", got)
	}
}

func TestNameWithNoLetterInCommonIsNotSuggested(t *testing.T) {
	for name, suggested := range map[string]bool{"数据库": false, "wbe": true} {
		_, problems := loadtest.Load(t, "applications: {web: {charm: web}}", load.Options{Sets: []string{name + ".x=1"}})
		if len(problems) != 1 {
			t.Fatalf("%s: got %q, want one problem", name, wording.Lines(problems))
		}
		if got := wording.Of(problems[0]); strings.Contains(got.Hint, "did you mean") != suggested {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
