package converge_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/converge"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/plan"
	"github.com/juju-bundler/juju-bundler/internal/view/wording"
)

// tenant is the application that belongs to someone else.
const tenant = "tenant"

// scenario is a random bundle and map, and a model with a past.
type scenario struct {
	*rand.Rand
	*world
	apps []appSketch
	// cores holds what each bundle machine asks for.
	cores   []int
	header  string
	entries []string
}

// appSketch is an application. The units beyond its "to" list are unplaced,
// unless the last entry repeats.
type appSketch struct {
	name  string
	units int
	to    []string
	// backend is an earlier application that it relates to, if any.
	backend string
}

func pick[T any](r *rand.Rand, from ...T) T {
	return from[r.IntN(len(from))]
}

func shuffled[T any](r *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	r.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// newScenario starts with a model that the bundle has never been in. Unless
// vacancies are wanted, the tenant is on every machine.
func newScenario(t *testing.T, r *rand.Rand, vacancies bool) *scenario {
	s := &scenario{Rand: r, header: pick(r, "default-base: ubuntu@22.04\n", "default-base: ubuntu@22.04\n", "")}
	description, id, unit := "machines:\n", -1, -1
	for range r.IntN(7) {
		id += 1 + r.IntN(2)
		var units, base string
		if !vacancies || r.IntN(3) == 0 {
			unit += 1 + r.IntN(3)
			units = fmt.Sprintf("%s/%d", tenant, unit)
		} else if r.IntN(5) == 0 {
			base = "ubuntu@24.04"
		}
		description += fmt.Sprintf("  %d: {name: node-%[1]d, base: %q, hardware: cores=%d tags=%s, units: [%s]}\n",
			id, base, pick(r, 2, 4, 8), pick(r, "ssd", "hdd"), units)
	}
	s.world = newWorld(t, description)
	for range 1 + r.IntN(4) {
		s.cores = append(s.cores, pick(r, 0, 0, 2, 4))
	}
	// The names are out of order, so that order by name is not order of dependence.
	for _, name := range shuffled(r, []string{"a", "b", "c", "d", "e"})[:1+r.IntN(5)] {
		app := appSketch{name: name, units: 1 + r.IntN(4)}
		for range app.units - pick(r, 0, 0, 0, 1, app.units) {
			app.to = append(app.to, pick(r, "", "lxd:")+s.target())
		}
		if len(s.apps) > 0 && r.IntN(2) == 0 {
			app.backend = pick(r, s.apps...).name
		}
		s.apps = append(s.apps, app)
	}
	t.Logf("model:\n%s\nbundle:\n%s", description, s.bundle(s.apps))
	return s
}

func (s *scenario) target() string {
	switch n := s.IntN(10); {
	case n < 3 && len(s.apps) > 0:
		app := pick(s.Rand, s.apps...)
		return fmt.Sprintf("%s/%d", app.name, s.IntN(app.units))
	case n == 3 && s.Applications[tenant] != nil:
		return pick(s.Rand, s.Applications[tenant].Units...).Name
	case n == 4:
		return "new"
	}
	return fmt.Sprint(s.IntN(len(s.cores)))
}

// machines returns the bundle machines that the applications use.
func (s *scenario) machines(apps []appSketch) []int {
	var ids []int
	for id := range s.cores {
		if slices.ContainsFunc(apps, func(app appSketch) bool {
			return slices.Contains(app.to, fmt.Sprint(id)) || slices.Contains(app.to, fmt.Sprint("lxd:", id))
		}) {
			ids = append(ids, id)
		}
	}
	return ids
}

// bundle writes the applications, their relations and their machines, in a new order each time.
func (s *scenario) bundle(apps []appSketch) string {
	text := s.header + "applications:\n"
	for _, app := range shuffled(s.Rand, apps) {
		text += fmt.Sprintf("  %s: {charm: %[1]s, num_units: %d, to: [%s]}\n", app.name, app.units, strings.Join(app.to, ", "))
	}
	text += "relations:\n"
	for _, app := range shuffled(s.Rand, apps) {
		if app.backend != "" {
			text += fmt.Sprintf("  - [%s:backend, %s:sql]\n", app.name, app.backend)
		}
	}
	text += "machines:\n"
	for _, id := range shuffled(s.Rand, s.machines(apps)) {
		text += fmt.Sprintf("  %d: {constraints: cores=%d}\n", id, s.cores[id])
	}
	return text
}

func (s *scenario) job(apps []appSketch, flags string) converge.Job {
	return jobFor(s.t, s.bundle(apps), flags+" --map-machines ,"+strings.Join(shuffled(s.Rand, s.entries), ","), nil)
}

// chooseMap draws an entry of any kind for some of the bundle's machines.
func (s *scenario) chooseMap() {
	s.entries = slices.Clone(pick(s.Rand, nil, nil, []string{"auto"}, []string{"existing"}, []string{"auto", "existing"}))
	for _, id := range s.machines(s.apps) {
		targets := []string{"new", "tag:ssd"}
		if hosts := s.Hosts(); len(hosts) > 0 {
			m := pick(s.Rand, hosts...)
			targets = append(targets, pick(s.Rand, natural.Keys(s.Machines)...), m.ID)
			if m.Hostname != "" {
				targets = append(targets, m.Hostname)
			}
			if units := m.AllUnits(); len(units) > 0 && !units[0].Dying {
				targets = append(targets, "unit:"+units[0].Name)
			}
		}
		if s.IntN(5) == 0 {
			s.entries = append(s.entries, fmt.Sprintf("%d=%s", id, pick(s.Rand, targets...)))
		}
	}
}

// live gives the model a past: the bundle went in, and then things happened.
func (s *scenario) live() {
	for range s.IntN(3) {
		s.chooseMap()
		p, job := s.planTakingAdvice()
		if p == nil {
			continue
		}
		s.apply(job, s.salt())
		s.t.Logf("deployed with %q:\n%s", s.entries, s.whereabouts())
		for range s.IntN(4) {
			s.mishap()
		}
	}
}

func (s *scenario) mishap() {
	app := s.Applications[pick(s.Rand, s.apps...).name]
	if app == nil || len(app.Units) == 0 {
		return
	}
	switch u := pick(s.Rand, app.Units...); s.IntN(6) {
	case 0:
		if host := s.Machines[model.HostOf(u.Machine)]; !slices.ContainsFunc(host.AllUnits(), isTenant) {
			s.t.Log("lost machine", host.ID)
			s.lose(host.ID)
		}
	case 1:
		s.t.Log("dying:", u.Name)
		u.Dying = true
	case 2:
		s.t.Log("no record, as if stock Juju had deployed it")
		clear(s.annotations)
	case 3:
		s.t.Log("removed", app.Name)
		if err := s.remove(plan.Remove{What: object.KindApplication, Objects: []object.Object{object.Application(app.Name)}}); err != nil {
			s.t.Fatal(err)
		}
	default:
		s.t.Log("removed", u.Name)
		s.removeUnits(func(other *model.Unit) bool { return other == u })
	}
}

func isTenant(u *model.Unit) bool { return u.Application() == tenant }

var advice = regexp.MustCompile(`--map-machines ((?:,?\d+=[a-z0-9/-]+)+)`)

// planTakingAdvice adds the flags that errors offer, as an operator would. The
// plan is nil if some error offers none.
func (s *scenario) planTakingAdvice() (*plan.Plan, converge.Job) {
	for range 2 * len(s.cores) {
		job := s.job(s.apps, "")
		p := s.plan(job)
		if p.Problems.Errors() == 0 {
			return p, job
		}
		s.t.Logf("with %q:\n%s", s.entries, wording.Lines(p.Problems))
		offer := advice.FindStringSubmatch(wording.Lines(p.Problems))
		if offer == nil {
			break
		}
		offered := strings.Split(offer[1], ",")
		if !slices.ContainsFunc(offered, func(entry string) bool { return !slices.Contains(s.entries, entry) }) {
			s.t.Fatalf("the cure on offer, %s, has been given already", offer[1])
		}
		for _, entry := range offered {
			id, _, _ := strings.Cut(entry, "=")
			s.entries = append(slices.DeleteFunc(s.entries, func(old string) bool { return strings.HasPrefix(old, id+"=") }), entry)
		}
	}
	return nil, converge.Job{}
}

// salt varies the order in which a run's changes land, so that a missing dependency shows.
func (s *scenario) salt() uint64 {
	return s.Uint64() | 1
}
