package converge_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// BenchmarkPlan plans ten applications of equal size. Cost is linear if ns/unit
// is about the same at both sizes.
func BenchmarkPlan(b *testing.B) {
	for _, style := range []string{"placed", "unplaced", "followers"} {
		for _, units := range []int{5_000, 50_000} {
			b.Run(fmt.Sprintf("%s/%d", style, units), func(b *testing.B) {
				w, job := newWorld(b, ""), jobFor(b, largeBundle(style, units), "", nil)
				measure := func(state string, missing int) {
					b.Run(state, func(b *testing.B) { benchmarkPlan(b, w.read(), job, units, missing) })
				}
				measure("fresh", units)
				w.populate(job)
				measure("deployed", 0)

				// The hardest case: no record, gaps in every numbering, and a unit to add.
				clear(w.annotations)
				for name, app := range w.Applications {
					for _, u := range app.Units {
						u.Name = fmt.Sprintf("%s/%d", name, 7+3*u.Number())
					}
				}
				last := w.Applications["app9"]
				last.Units = slices.Delete(last.Units, 0, 1)
				measure("adopted", 1)
			})
		}
	}
}

// populate puts a bundle in an empty world, with none of a run's calls.
func (w *world) populate(job converge.Job) {
	p := w.plan(job)
	made := map[layout.DestinationID]string{}
	for _, d := range p.Layout.Destinations {
		made[d.ID] = w.provision(cmp.Or(d.Base, base.Default()), d.Constraints, made[d.Host], d.Container).ID
	}
	var errs []error
	for _, c := range p.Changes {
		if deploy, ok := c.Action.(plan.Deploy); ok {
			errs = append(errs, w.deploy(deploy))
		}
	}
	for _, u := range p.Layout.Units {
		_, err := w.addUnit(u.Application, made[u.Destination])
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		w.t.Fatal(err)
	}
	recorded := record.Record{}.Clone()
	for _, m := range p.Layout.Mappings {
		m.Entry.Machine = made[m.Destination]
		recorded.Remember(m.Entry)
	}
	w.annotations = recorded.Annotations()
}

func benchmarkPlan(b *testing.B, snapshot *model.Snapshot, job converge.Job, units, missing int) {
	for b.Loop() {
		p := planFor(b, snapshot, job)
		if len(p.Problems) > 0 || len(p.Layout.Units) != missing {
			b.Fatalf("planned %d units, want %d\n%.500s", len(p.Layout.Units), missing, wording.Lines(p.Problems))
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*units), "ns/unit")
}

func largeBundle(style string, units int) string {
	each := units / 10
	var text strings.Builder
	ids := make([]string, each)
	for i := range ids {
		ids[i] = fmt.Sprint(i)
	}
	if style == "placed" {
		fmt.Fprintf(&text, "machines:\n  %s: {}\n", strings.Join(ids, ": {}\n  "))
	}
	text.WriteString("applications:\n")
	for i := range 10 {
		var to string
		if style == "placed" {
			to = strings.Join(ids, ", ")
		} else if style == "followers" && i > 0 {
			to = "lxd:app0"
		}
		fmt.Fprintf(&text, "  app%d: {charm: app, num_units: %d, to: [%s]}\n", i, each, to)
	}
	return text.String()
}
