package placement_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/loadtest"
	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/placement"
)

// BenchmarkAuto maps 500 bundle machines among 1,000 empty ones. Its worst
// case is that no two are alike.
func BenchmarkAuto(b *testing.B) {
	for _, bench := range []struct {
		name  string
		sizes int
		bases []string
	}{
		{"alike", 1, []string{"ubuntu@22.04"}},
		{"16 sizes", 4, []string{"ubuntu@22.04"}},
		{"all different", 1000, []string{"ubuntu@22.04"}},
		{"all different on two bases", 1000, []string{"ubuntu@22.04", "ubuntu@24.04"}},
	} {
		b.Run(bench.name, func(b *testing.B) {
			req := autoRequest(b, bench.sizes, bench.bases)
			var mapping placement.Mapping
			for b.Loop() {
				mapping, _ = placement.MapMachines(req)
			}
			placed, _ := placement.PlaceUnits(mapping, mapping.Platforms())
			for _, m := range placed.Mappings {
				if m.Reason != layout.Auto {
					b.Fatalf("bundle machine %s is %s", m.ID, m.Reason)
				}
			}
		})
	}
}

func autoRequest(b *testing.B, sizes int, bases []string) placement.Request {
	r := rand.New(rand.NewPCG(1, 2))
	hardware := func(least int) string {
		return fmt.Sprintf("cores=%d mem=%dG", least+r.IntN(sizes), least+r.IntN(sizes))
	}
	var to, wanted, offered []string
	for id := range 500 {
		to, wanted = append(to, fmt.Sprint(id)), append(wanted, fmt.Sprintf("%d: {constraints: %s}", id, hardware(1)))
	}
	for id := range 1000 {
		offered = append(offered, fmt.Sprintf("%d: {base: %s, hardware: %s}", id, bases[id%len(bases)], hardware(1+sizes/2)))
	}
	text := fmt.Sprintf("applications: {a: {charm: a, num_units: 500, to: [%s]}}\nmachines: {%s}", strings.Join(to, ", "), strings.Join(wanted, ", "))
	snapshot := modeltest.Parse(b, fmt.Sprintf("machines: {%s}", strings.Join(offered, ", ")))
	return placement.Request{Bundle: loadtest.MustLoad(b, text), Model: snapshot, Map: placement.Map{Auto: true}}
}
