package diag_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/juju-bundler/juju-bundler/internal/diag"
)

func TestSortedDropsRepeatsAndIgnoresTheOrderOfFinding(t *testing.T) {
	problem := func(severity diag.Severity, line int, known ...string) *diag.Problem {
		return &diag.Problem{Severity: severity, At: diag.Pos{File: "b.yaml", Line: line}, Reason: diag.NoSuchBundleMachine{Known: known}}
	}
	want := diag.List{problem(diag.Note, 12), problem(diag.Warning, 11), problem(diag.Error, 9), problem(diag.Error, 10, "0"), problem(diag.Error, 10, "1")}
	found := append(slices.Clone(want), problem(diag.Error, 10, "0"))
	for range 2 {
		slices.Reverse(found)
		if diff := cmp.Diff(want, found.Sorted()); diff != "" {
			t.Errorf("-want +got:\n%s", diff)
		}
	}
}

func TestUnknownReasonIsNotDecoded(t *testing.T) {
	var problem diag.Problem
	if err := json.Unmarshal([]byte(`{"Type": "Gremlins", "Reason": {}}`), &problem); err == nil || !strings.Contains(err.Error(), "Gremlins") {
		t.Errorf("got %+v, with the error %v", problem, err)
	}
}
