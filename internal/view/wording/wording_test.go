package wording_test

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

func unknownSpace(name string, known ...string) diag.Reason {
	return diag.UnknownSpace{Space: diag.NotAmong(name, known)}
}

func TestErrorsComeLastAndRepeatsAreDropped(t *testing.T) {
	var problems diag.List
	problems.Error(diag.Pos{File: "b.yaml", Line: 10}, unknownSpace("late"))
	problems.Error(diag.Pos{File: "b.yaml", Line: 9}, unknownSpace("early", "oam"))
	problems.Warn(diag.Pos{File: "--flag"}, unknownSpace("twice"))
	problems.Warn(diag.Pos{File: "--flag"}, unknownSpace("twice"))
	problems.Note(diag.Pos{}, unknownSpace("nowhere"))
	const (
		early = `b.yaml:9: the model has no space "early" (choose from oam)`
		late  = `b.yaml:10: the model has no space "late"`
		want  = "note: the model has no space \"nowhere\"\nwarning: --flag: the model has no space \"twice\"\nerror: " + early + "\nerror: " + late + "\n"
	)
	if got := wording.Lines(problems); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
	if err := wording.Err(problems); err == nil || err.Error() != early+"\n"+late {
		t.Errorf("the error is %q", err)
	}
	if err := wording.Err(problems[2:]); err != nil {
		t.Errorf("warnings and notes make the error %q", err)
	}
}

func TestHintNamesTheNearestOrListsAll(t *testing.T) {
	for word, want := range map[string]string{
		"mysq":      `did you mean "mysql"?`,
		"WordPress": `did you mean "wordpress"?`,
		"lb":        "choose from db, mysql, wordpress",
	} {
		if got := wording.Of(&diag.Problem{Reason: unknownSpace(word, "wordpress", "mysql", "db")}).Hint; got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
