package converge_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/juju/instance"
	"github.com/juju-bundler/juju-bundler/internal/juju/status"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// world is a machine model in memory that places and removes things by Juju's
// rules. Runs reach it through a client.
type world struct {
	*model.Snapshot
	t           testing.TB
	annotations map[string]string
	// replaces says that each write of the annotations takes the place of them all.
	replaces bool
	// next holds the sequences, by the prefix of the IDs that they give.
	next map[string]int
	// dirty machines have held a unit, so Juju never chooses them.
	dirty map[string]bool

	// mu guards everything while a run is under way, and serving counts the calls at work.
	mu      sync.Mutex
	serving sync.WaitGroup
	// itemTakes is how long each machine or unit of a call takes to add.
	itemTakes time.Duration
	// hookTakes, if set, gives units hooks to run, and hooks holds the last of each.
	hookTakes func() time.Duration
	hooks     map[string]hook
	tasks     []*task
	// writers lists the leases under which the model was written, in order.
	writers []string

	// caller is the client whose call is being served, and nil between calls.
	caller *client

	// A test may set these. They are called with mu held.
	beforeCall func(*client)
	onRead     func()
	// onAddition is told of a unit and its machine, or of no application and a new machine's host.
	onAddition func(application, machine string)
	onChange   func(plan.Action)
	// onTask may change how a new task goes.
	onTask    func(*task)
	onRemoval func(gone []object.Object)
}

func (w *world) locked(f func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	f()
}

func newWorld(t testing.TB, description string) *world {
	t.Helper()
	s := modeltest.Parse(t, description)
	w := &world{Snapshot: s, t: t, annotations: s.Record.Annotations(), next: map[string]int{}, dirty: map[string]bool{}}
	for id, m := range s.Machines {
		w.dirty[id] = len(m.Units) > 0
		w.reserve(id)
	}
	for _, app := range s.Applications {
		for _, u := range app.Units {
			w.reserve(u.Name)
		}
	}
	for _, bindings := range s.Record.Mappings {
		for _, b := range bindings {
			w.reserve(b.Machine)
		}
	}
	return w
}

// reserve keeps an ID, and all before it, from being given out again.
func (w *world) reserve(id string) {
	i := strings.LastIndex(id, "/") + 1
	n, err := strconv.Atoi(id[i:])
	if err != nil {
		w.t.Fatal(err)
	}
	w.next[id[:i]] = max(w.next[id[:i]], n+1)
}

func (w *world) nextID(prefix string) string {
	w.next[prefix]++
	return prefix + strconv.Itoa(w.next[prefix]-1)
}

// read returns a snapshot that later changes leave alone.
func (w *world) read() *model.Snapshot {
	s := *w.Snapshot
	s.Now, s.Storage, s.Secrets = time.Now(), slices.Clone(w.Storage), w.readSecrets()
	s.Machines, s.Applications, s.Relations = map[string]*model.Machine{}, map[string]*model.Application{}, slices.Clone(w.Relations)
	for id, m := range w.Machines {
		s.Machines[id] = new(*m)
	}
	for name, app := range w.Applications {
		s.Applications[name] = new(*app)
		s.Applications[name].Units = nil
		for _, u := range app.Units {
			s.AddUnit(w.withHook(*u), nil)
		}
	}
	var err error
	s.Record, err = record.Parse(w.annotations)
	if err != nil || len(s.Record.Damaged) > 0 {
		w.t.Errorf("cannot read the record: %v; damaged: %q", err, s.Record.Damaged)
	}
	s.Index()
	return &s
}

func (w *world) fork() *world {
	return &world{Snapshot: w.read(), t: w.t, annotations: maps.Clone(w.annotations), next: maps.Clone(w.next), dirty: maps.Clone(w.dirty)}
}

// provision makes a machine, or with a parent a container.
func (w *world) provision(on base.Base, cons constraints.Value, parent string, container instance.ContainerType) *model.Machine {
	m := &model.Machine{Base: on, Constraints: cons, Agent: model.Status{Value: status.Started}}
	m.Hardware = instance.HardwareCharacteristics{
		Arch: cmp.Or(cons.Arch, new("amd64")), CpuCores: cmp.Or(cons.CpuCores, new(uint64(1))), Mem: cons.Mem, RootDisk: cons.RootDisk, Tags: cons.Tags,
	}
	if host := w.Machines[parent]; host != nil {
		m.ID, m.Hardware.Arch = w.nextID(fmt.Sprintf("%s/%s/", parent, container)), host.Hardware.Arch
		host.Containers = append(host.Containers, m)
	} else {
		m.ID = w.nextID("")
	}
	w.Machines[m.ID] = m
	return m
}

// choose is Juju's choice for a unit with no placement: any clean, empty machine
// or container that suits, whatever it was made for, or else a new one.
func (w *world) choose(app *model.Application) string {
	for id, m := range natural.All(w.Machines) {
		if !w.dirty[id] && m.Empty() && !m.Dying && !m.Controller && m.Base == app.Base && m.Arch() == app.Charm.Arch {
			return id
		}
	}
	return w.provision(app.Base, app.Settings.Constraints, "", "").ID
}

// removeUnits takes a machine along with its last unit, unless it holds a container.
func (w *world) removeUnits(going func(*model.Unit) bool) {
	left := map[string]bool{}
	for _, app := range w.Applications {
		for _, u := range app.Units {
			left[u.Machine] = left[u.Machine] || going(u)
		}
		app.Units = slices.DeleteFunc(app.Units, going)
	}
	w.Index()
	w.Storage = slices.DeleteFunc(w.Storage, func(s model.Storage) bool { return w.Unit(s.Unit) == nil })
	maps.DeleteFunc(w.Machines, func(id string, m *model.Machine) bool { return left[id] && m.Empty() && !m.Controller })
	w.Index()
}

// lose removes a machine by force, with all that is on it.
func (w *world) lose(id string) {
	maps.DeleteFunc(w.Machines, func(other string, _ *model.Machine) bool { return other == id || model.HostOf(other) == id })
	w.removeUnits(func(u *model.Unit) bool { return u.Machine != "" && w.Machines[u.Machine] == nil })
}

// settle lets the dying units go.
func (w *world) settle() {
	w.removeUnits(func(u *model.Unit) bool { return u.Dying })
}

// whereabouts lists each machine with its units.
func (w *world) whereabouts() string {
	var text strings.Builder
	for id, m := range natural.All(w.Machines) {
		fmt.Fprintf(&text, "%-10s %s\n", id, cmp.Or(strings.Join(natural.Sorted(model.UnitNames(m.Units)), " "), "-"))
	}
	return text.String()
}
