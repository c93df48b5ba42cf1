package converge_test

import (
	"flag"
	"io/fs"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/charms/charmstest"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
)

// jobFor reads a bundle, and those of the command's flags that bear on
// placement. An @FILE entry is read from files.
func jobFor(t testing.TB, text, flags string, files fs.FS) converge.Job {
	t.Helper()
	var job converge.Job
	var lists []string
	set := flag.NewFlagSet("deploy", flag.ContinueOnError)
	set.Func("map-machines", "", func(list string) error { lists = append(lists, list); return nil })
	set.Func("only", "", func(list string) error { job.Scope.Only = strings.Split(list, ","); return nil })
	set.BoolVar(&job.NoNewMachines, "no-new-machines", false, "")
	set.BoolVar(&job.Explain, "explain", false, "")
	set.BoolVar(&job.Preview, "dry-run", false, "")
	set.BoolVar(&job.Prune, "prune", false, "")
	set.BoolVar(&job.ReleaseMachines, "release-machines", false, "")
	if err := set.Parse(strings.Fields(flags)); err != nil {
		t.Fatal(err)
	}
	source, err := bundle.Read("bundle.yaml", strings.NewReader(text), ".")
	if err != nil {
		t.Fatal(err)
	}
	if job.Bundle, job.Problems = bundle.Load(source, bundle.Options{}); job.Problems.Errors() > 0 {
		t.Fatalf("cannot load the bundle:\n%s\n%s", job.Problems, text)
	}
	if job.Map, err = placement.ParseMap(lists, func(name string) ([]byte, error) { return fs.ReadFile(files, name) }); err != nil {
		t.Fatal(err)
	}
	return job
}

func planFor(t testing.TB, snapshot *model.Snapshot, job converge.Job) *plan.Plan {
	t.Helper()
	p, err := converge.Plan(t.Context(), charmstest.Store{}, snapshot, job)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// plan plans as a deploy does: again, if it must first wait for units to go.
func (w *world) plan(job converge.Job) *plan.Plan {
	w.t.Helper()
	p := planFor(w.t, w.read(), job)
	if len(p.Dying) == 0 || p.Problems.Errors() > 0 || job.Preview {
		return p
	}
	w.settle()
	return planFor(w.t, w.read(), job)
}

// apply runs a plan one change at a time, up to the cut if there is one.
func (w *world) apply(p *plan.Plan, at cut) apply.Result {
	w.t.Helper()
	w.calls, w.cut = 0, at
	result := apply.Run(w.t.Context(), p, w, apply.Options{Parallel: 1, Report: func(apply.Event) {}})
	for _, e := range result.Ended {
		if e.State == apply.Failed {
			w.t.Fatalf("change %d, %s, failed: %v", e.Change.ID, e.Change.Action.Kind(), e.Err)
		}
	}
	return result
}
