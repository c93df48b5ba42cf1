package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// TestConcurrentWritesDoNotConflict holds the table in controller/conflicts.go to its
// purpose. Bundler recovers from most conflicts, so the model alone would not show
// one. A write that is made twice does. Writes that overlap on the sandbox always
// conflict, and each limit on the calls in flight has other writes overlap.
func TestConcurrentWritesDoNotConflict(t *testing.T) {
	t.Parallel()
	for _, parallel := range []string{"2", "4", "16", "64"} {
		t.Run(parallel, func(t *testing.T) {
			t.Parallel()
			wantNoConflicts(t, "--parallel", parallel)
		})
	}
}

func wantNoConflicts(t *testing.T, flags ...string) {
	const applications = 30
	r := generatedRig(t, contendedBundle(applications))
	_, writes := r.traffic(func() { r.check(r.bundler("deploy", flags...)) })

	want := map[string]int{
		// One call makes the machine, and each of the others 25 of its containers.
		"MachineManager.AddMachines": 3,
		"Application.Deploy":         applications + 1,
		"Application.AddUnits":       applications + 2,
		"Application.AddRelation":    3 * applications,
	}
	got := map[string]int{}
	for call := range want {
		got[call] = count(writes, call)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("writes (-want +got):\n%s", diff)
	}
	r.wantAsBundleSays()
}

// contendedBundle has many changes that are ready at once and would conflict: containers
// beside new applications, and each application's units beside its relations and annotations.
func contendedBundle(applications int) string {
	var text strings.Builder
	text.WriteString("machines: {0: {}}\napplications:\n")
	fmt.Fprintf(&text, "  boxed: {charm: boxed, num_units: 50, to: [%s]}\n", strings.Repeat("'lxd:0',", 50))
	for i := range applications {
		fmt.Fprintf(&text, "  app%d: {charm: app%[1]d, num_units: 5, to: [0, 0, 0, 0, 0], annotations: {rack: a}}\n", i)
	}
	text.WriteString("relations:\n")
	for i := range applications {
		for distance := 1; distance <= 3; distance++ {
			fmt.Fprintf(&text, "  - ['app%d:to%d', 'app%d:from%[2]d']\n", i, distance, (i+distance)%applications)
		}
	}
	return text.String()
}
