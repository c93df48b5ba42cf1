package converge_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/apply"
	"github.com/juju-bundler/juju-bundler/internal/approval"
	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/harness/charmstest"
	"github.com/juju-bundler/juju-bundler/internal/load"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/placement"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/ready"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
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
	set.BoolVar(&job.Relocate, "relocate", false, "")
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
	job.Bundle, job.Quirks, job.Problems = load.Bundle(source, load.Options{})
	if job.Problems.Errors() > 0 {
		t.Fatalf("cannot load the bundle:\n%s\n%s", wording.Lines(job.Problems), text)
	}
	machineMap, problems, err := placement.ParseMap(lists, func(name string) ([]byte, error) { return fs.ReadFile(files, name) })
	if err != nil || problems.Errors() > 0 {
		t.Fatal(err, wording.Lines(problems))
	}
	job.Map = machineMap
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

// process is one run of the command, on the real loop. It implements converge.Observer.
type process struct {
	client *client
	host   *host
	// confirm, if set, answers as --confirm's prompt.
	confirm func(*plan.Plan) bool

	// plans holds every plan that it announced, and events every change's end.
	plans  []*plan.Plan
	events []apply.Event
	// waitsMu guards waits and stalls, since several waits may be under way.
	waitsMu sync.Mutex
	waits   map[ready.Reason]bool
	stalls  []ready.Stall
}

// newProcess returns a process on a host of its own. With a salt its changes run
// together, and otherwise one at a time.
func (w *world) newProcess(salt uint64, faults ...fault) *process {
	c := &client{w: w, salt: salt, faults: faults, seen: map[string]int{}, annotating: make(chan struct{}, 1)}
	return &process{client: c, host: &host{}, waits: map[ready.Reason]bool{}}
}

// run must be called in a synctest bubble.
func (p *process) run(job converge.Job) error {
	session := &converge.Session{Model: p.client, Observer: p, Parallel: 1, Goal: ready.Goal{Settle: settleFor}}
	if p.client.salt != 0 {
		session.Parallel = 32
	}
	operator := converge.Operator{Lock: p.host, ConfirmAll: true}
	if p.confirm != nil {
		operator.Confirm = func(_ context.Context, plans ...*plan.Plan) error {
			if !p.confirm(plans[0]) {
				return &converge.NotApproved{Cause: errors.New("not approved")}
			}
			return nil
		}
	}
	return session.Apply(context.Background(), job, operator)
}

func (p *process) Planned(planned *plan.Plan, _ bool) { p.plans = append(p.plans, planned) }
func (p *process) Deviated(approval.Difference)       {}
func (p *process) Recovering(ready.Recovery)          {}

func (p *process) Changed(e apply.Event) {
	if e.State != apply.Started {
		p.events = append(p.events, e)
	}
}

// Waiting lets dying units go once a run waits for them.
func (p *process) Waiting(progress ready.Progress) {
	p.waitsMu.Lock()
	defer p.waitsMu.Unlock()
	for _, pending := range progress.Pending {
		p.waits[pending.Reason] = true
		if pending.Reason == ready.Leaving {
			p.client.w.locked(p.client.w.settle)
		}
	}
}

func (p *process) Stalled(stall ready.Stall) {
	p.waitsMu.Lock()
	defer p.waitsMu.Unlock()
	p.stalls = append(p.stalls, stall)
}

// story tells what the process planned, for a failure's message.
func (p *process) story() string {
	text := fmt.Sprintf("a run with the faults %+v:\n", p.client.faults)
	for _, planned := range p.plans {
		text += outline(planned) + wording.Lines(planned.Problems)
	}
	for _, e := range p.events {
		if e.State == apply.Failed {
			text += fmt.Sprintf("change %d failed: %v\n", e.Change.ID, e.Err)
		}
	}
	return text
}

// apply runs a job that must succeed.
func (w *world) apply(job converge.Job, salt uint64) *process {
	w.t.Helper()
	p := w.newProcess(salt)
	if err := p.run(job); err != nil {
		w.t.Fatalf("%s%s%v", p.story(), w.whereabouts(), err)
	}
	return p
}

// host implements converge.Lock.
type host struct {
	mu      sync.Mutex
	held    bool
	holders []string
}

func (h *host) TryLock(run string) (locked bool, ended []string, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.held {
		return false, nil, nil
	}
	ended = slices.Clone(h.holders)
	h.held, h.holders = true, append(h.holders, run)
	return true, ended, nil
}

func (h *host) Unlock() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.held = false
	return nil
}
