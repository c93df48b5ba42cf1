package main

import (
	"strings"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/savedstatus"
)

func TestTypicalSampleHasTheMedianTimeAndTheHighestPeak(t *testing.T) {
	got := typical([]sample{{elapsed: 90 * time.Second, peak: 1}, {elapsed: 10 * time.Second, peak: 7}, {elapsed: 15 * time.Second, peak: 3}})
	if got.elapsed != 15*time.Second || got.peak != 7 {
		t.Errorf("got %v and a peak of %d, want 15s and 7", got.elapsed, got.peak)
	}
}

func TestFloorIsTheLongestChain(t *testing.T) {
	// Change 4 ends the longest chain, in which the record and the containers are no links.
	const changes = `{"event":"note"}
{"event":"plan","changes":[{"id":1,"bookkeeping":true},{"id":2,"after":[1]},{"id":3,"after":[2],"kind":"add-machines","places":[{"new-container":"lxd"}]},{"id":4,"after":[2,3]},{"id":5}]}
`
	const unchanged = `{"event":"plan","changes":[]}`
	rerun := []string{"Admin.Login", "Client.FullStatus", "Block.List", "Charms.ResolveCharms", "Charms.CharmInfo"}
	for _, test := range []struct {
		calls  []string
		events string
		want   int
	}{
		{rerun, unchanged, handshakes + 3},
		{append(rerun, "Charms.AddCharm"), changes, handshakes + 5 + 2},
	} {
		if got, err := floor(test.calls, []byte(test.events)); got != test.want || err != nil {
			t.Errorf("after %v: got %d (%v), want %d", test.calls, got, err, test.want)
		}
	}
	if _, err := floor(rerun, []byte(`{"event":"outcome","changes":{"done":0}}`)); err == nil {
		t.Error("found a floor with no plan")
	}
}

func TestGeneratedStatusHasAUnitOnEachMachine(t *testing.T) {
	for format, parts := range map[string][]part{"JSON": statusJSON(3), "YAML": statusYAML(3)} {
		var file strings.Builder
		if err := writeParts(&file, parts); err != nil {
			t.Fatal(err)
		}
		s, problems, err := savedstatus.Parse(format, []byte(file.String()), nil)
		if err != nil || len(problems) > 0 {
			t.Fatal(format, err, problems)
		}
		if m := s.Machines["2"]; len(s.Machines) != 3 || m.Hostname != "node-2" || len(m.Units) != 1 {
			t.Errorf("%s: got %d machines, the last of them %+v", format, len(s.Machines), m)
		}
	}
}
