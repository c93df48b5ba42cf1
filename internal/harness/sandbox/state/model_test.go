package state

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// overlap starts each write while those before it are under way, and returns
// their errors. It needs the clock of a synctest bubble.
func overlap(writes ...func() error) []error {
	errs := make([]error, len(writes))
	var group sync.WaitGroup
	for i, write := range writes {
		group.Go(func() { errs[i] = write() })
		synctest.Wait()
	}
	group.Wait()
	return errs
}

func TestWhichWritesConflict(t *testing.T) {
	const aborted, inconsistent = "transaction aborted", "inconsistent state"
	for _, test := range []struct{ first, second, firstError, secondError string }{
		{"machine", "machine", "", aborted},
		{"machine", "container", "", aborted},
		{"machine", "deploy", aborted, ""},
		{"deploy", "machine", "", aborted},
		{"unit of a", "unit of a", "", inconsistent},
		{"unit of a", "change to a", inconsistent, ""},
		{"change to a", "unit of a", "", inconsistent},

		{"deploy", "another deploy", "", ""},
		{"machine", "unit of a", "", ""},
		{"machine", "change to a", "", ""},
		{"unit of a", "unit of b", "", ""},
		{"unit of b", "change to a", "", ""},
		{"change to a", "change to a", "", ""},
	} {
		t.Run(test.first+" then "+test.second, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := newFixture(t, Machines)
				f.app("a", "")
				f.app("b", "")
				host, c, d := f.machine(MachineTemplate{}), f.deployment("c", ""), f.deployment("d", "")
				writes := map[string]func() error{
					"machine":        func() error { return errorOf(f.model.AddMachine(MachineTemplate{})) },
					"container":      func() error { return errorOf(f.model.AddMachine(MachineTemplate{ContainerType: "lxd", Host: host.ID})) },
					"deploy":         func() error { return f.model.Deploy(c) },
					"another deploy": func() error { return f.model.Deploy(d) },
					"unit of a":      func() error { return errorOf(f.model.AddUnits("a", 1, on(host.ID))) },
					"unit of b":      func() error { return errorOf(f.model.AddUnits("b", 1, on(host.ID))) },
					"change to a":    func() error { return f.model.Change([]string{"a"}, func(*State) error { return nil }) },
				}
				errs := overlap(writes[test.first], writes[test.second])
				for i, want := range []string{test.firstError, test.secondError} {
					if want == "" {
						f.ok(errs[i])
					} else {
						f.refused(errs[i], "", want)
					}
				}
			})
		})
	}
}

func TestAConflictLeavesNothingButUsesUpANumber(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, Machines)
		app := f.app("a", "")
		addMachine := func() error { return errorOf(f.model.AddMachine(MachineTemplate{})) }
		overlap(addMachine, addMachine)
		f.equal(len(f.Machines), 1)
		host := f.machine(MachineTemplate{})
		f.equal(host.ID, "2")

		addUnit := func() error { return errorOf(f.model.AddUnits("a", 1, on(host.ID))) }
		overlap(addUnit, addUnit)
		f.equal(len(app.Units), 1)
		f.equal(f.unit(app, on(host.ID)).Name, "a/2")
	})
}

func TestAnAbortedContainerStrandsItsUnit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, Machines)
		a, b, host := f.app("a", ""), f.app("b", ""), f.machine(MachineTemplate{})
		add := func(app string) func() error {
			return func() error { return errorOf(f.model.AddUnits(app, 1, []Placement{{"lxd", host.ID}})) }
		}
		errs := overlap(add("a"), add("b"))
		if errs[0] != nil {
			errs[0], errs[1], a, b = errs[1], errs[0], b, a
		}
		f.ok(errs[0])
		f.refused(errs[1], "", "transaction aborted")
		f.equal([]bool{a.Units[0].Machine == nil, b.Units[0].Machine == nil}, []bool{false, true})
	})
}

func TestUnitsOfOneCallLandOneByOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFixture(t, Machines)
		app, to := f.app("a", ""), on(f.machine(MachineTemplate{}).ID)
		done := make(chan error)
		go func() { done <- errorOf(f.model.AddUnits("a", 2, append(to, to...))) }()
		time.Sleep(writeTime * 3 / 2)
		f.ok(f.model.Do(func(*State) error {
			f.equal(len(app.Units), 1)
			return nil
		}))
		f.ok(<-done)
		f.equal(len(app.Units), 2)
	})
}
