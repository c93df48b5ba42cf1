package state

import (
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

func TestNumbersAreNeverReused(t *testing.T) {
	f := newFixture(t, Machines)
	host := f.machine(MachineTemplate{})
	for _, want := range [][2]string{{"a/0", "0/lxd/0"}, {"a/1", "0/lxd/1"}} {
		app := f.app("a", "")
		unit := f.unit(app, []Placement{{"lxd", host.ID}})
		f.equal([2]string{unit.Name, unit.Machine.ID}, want)
		f.RemoveMachine(unit.Machine)
		f.ok(f.DestroyApplication(app, Removal{}))
	}
	f.RemoveMachine(host)
	f.equal(f.machine(MachineTemplate{}).ID, "1")
}

func TestAFailedPlacementLeavesAUnitWithNoMachine(t *testing.T) {
	f := newFixture(t, Machines)
	dying, jammy := f.machine(MachineTemplate{}), f.machine(MachineTemplate{Base: value.Ubuntu("22.04")})
	f.ok(f.DestroyMachine(dying, Removal{}))
	app := f.app("a", "")
	for i, test := range []struct {
		machine string
		code    Code
		words   string
	}{
		{dying.ID, "", "machine is not found or not alive"},
		{jammy.ID, "", "base does not match"},
		{"", "", "nil pointer"},
		{"9", NotFound, "machine 9 not found"},
	} {
		f.refused(errorOf(f.model.AddUnits("a", 1, on(test.machine))), test.code, test.words)
		if len(app.Units) != i+1 || app.Units[i].Machine != nil {
			t.Errorf("placing on %q left no stranded unit", test.machine)
		}
	}
}

func TestAFailedCallKeepsItsEarlierUnitsAndNamesNone(t *testing.T) {
	f := newFixture(t, Machines)
	host := f.machine(MachineTemplate{})
	f.app("a", "")
	names, err := f.model.AddUnits("a", 3, append(on(host.ID), on("9")...))
	f.refused(err, NotFound, "acquiring machine to host unit")
	f.equal([]int{len(names), len(host.Units), len(f.Applications["a"].Units)}, []int{0, 1, 2})
}

func TestAMachineOfAnotherArchitectureIsAccepted(t *testing.T) {
	f := newFixture(t, Machines)
	arm := f.provisioned(Hardware{Arch: "arm64"})
	f.equal(f.unit(f.app("a", ""), on(arm.ID)).Machine.ID, arm.ID)
}

func TestAnUnplacedUnitTakesOnlyAProvisionedEmptyMachineThatFits(t *testing.T) {
	f := newFixture(t, Machines)
	fits := Hardware{Arch: "amd64", Cores: new(uint64(4))}
	f.machine(MachineTemplate{})
	f.provisioned(Hardware{Arch: "amd64", Cores: new(uint64(2))})
	f.provisioned(Hardware{Arch: "arm64", Cores: fits.Cores})
	f.machine(MachineTemplate{ContainerType: "lxd", Host: f.provisioned(fits).ID})
	f.provisioned(fits)
	d := f.deployment("a", "")
	d.Constraints = f.constraints("cores=4")
	app := f.deployed(d)
	f.equal([]string{f.unit(app, nil).Machine.ID, f.unit(app, nil).Machine.ID}, []string{"4", "5"})
}

func TestAUnitsContainerHasItsConstraintsAndSpaces(t *testing.T) {
	f := newFixture(t, Machines)
	f.ok(f.AddSpace("oam", "192.0.2.0/24"))
	f.ok(f.SetModelConstraints(f.constraints("cores=2 mem=1G")))
	d := f.deployment("a", providesSQL)
	d.Constraints, d.Bindings = f.constraints("mem=2G"), map[string]string{"sql": "oam"}
	container := f.unit(f.deployed(d), []Placement{{Scope: "lxd"}}).Machine
	f.equal(container.ID+" "+container.Constraints.String(), "0/lxd/0 arch=amd64 cores=2 mem=2048M spaces=oam")
}

func TestAContainerCannotHaveTheCloudsStorage(t *testing.T) {
	f := newFixture(t, Machines)
	d := f.deployment("a", "storage: {data: {type: block}}")
	d.Storage = map[string]value.Storage{"data": {Pool: "persistent"}}
	f.deployed(d)
	f.refused(errorOf(f.model.AddUnits("a", 1, []Placement{{Scope: "lxd"}})), NotSupported, "to lxd container not supported")
}

func TestCloudsRefuseWhatTheyCannotStart(t *testing.T) {
	manual := newFixture(t, Manual)
	manual.refused(errorOf(manual.AddMachine(MachineTemplate{Placement: "node-1"})), "", "add-machine ssh:")
	manual.ok(errorOf(manual.AddMachine(MachineTemplate{})))

	f := newFixture(t, Kubernetes)
	d := f.deployment("a", "")
	d.Constraints = f.constraints("tags=ssd")
	f.refused(f.model.Deploy(d), "", "invalid node affinity")
	d.Constraints = f.constraints("cores=2")
	f.refused(f.model.Deploy(d), "", "constraints cores not supported")
}

func TestKubernetesHasScaleAndNoMachines(t *testing.T) {
	f := newFixture(t, Kubernetes)
	d := f.deployment("a", "")
	d.NumUnits = 2
	app := f.deployed(d)
	f.equal([]int{app.Scale, len(app.Units), len(f.Machines)}, []int{2, 2, 0})
	f.refused(app.SetScale(-1), NotValid, "scale -1")
}
