package diag_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

func TestListPutsErrorsLastAndDropsRepeats(t *testing.T) {
	var list diag.List
	list.Errorf(diag.Pos{File: "b.yaml", Line: 10}, "late")
	list.Errorf(diag.Pos{File: "b.yaml", Line: 9}, "early").Hintf("try %d", 1)
	list.Warnf(diag.Pos{File: "--flag"}, "twice")
	list.Warnf(diag.Pos{File: "--flag"}, "twice")
	list.Notef(diag.Pos{}, "nowhere")
	const want = "note: nowhere\nwarning: --flag: twice\nerror: b.yaml:9: early (try 1)\nerror: b.yaml:10: late\n"
	if got := list.String(); got != want || list.Errors() != 2 {
		t.Errorf("got %d errors in:\n%swant 2 in:\n%s", list.Errors(), got, want)
	}
}

func TestSuggestNamesTheNearestOrListsAll(t *testing.T) {
	known := []string{"wordpress", "mysql", "db"}
	for word, want := range map[string]string{
		"mysq":      `did you mean "mysql"?`,
		"WordPress": `did you mean "wordpress"?`,
		"lb":        "choose from db, mysql, wordpress",
	} {
		var problem diag.Problem
		if problem.Suggest(word, known); problem.Hint != want {
			t.Errorf("%s: got %q, want %q", word, problem.Hint, want)
		}
	}
}
