package model_test

import (
	"slices"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/harness/modeltest"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

func TestMachineAnswersToItsNamesAndAddresses(t *testing.T) {
	m := &model.Machine{Hostname: "node-4.rack1", DisplayName: "big", InstanceID: "xQ7", Addresses: []string{"10.0.0.4", "fd00::a"}}
	for name, want := range map[string]bool{
		"node-4": true, "NODE-4.rack1": true, "big.maas": true, "xQ7": true, "10.0.0.4": true, "FD00::A": true,
		"node-4.rack2": false, "node": false, "xq7": false, "10": false, "": false,
	} {
		if got := m.Answers(name); got != want {
			t.Errorf("Answers(%q) = %t", name, got)
		}
	}
}

func TestMachineGoesOnlyWithTheLastOfItsUnits(t *testing.T) {
	s := modeltest.Parse(t, `
machines:
  0: {units: [going/0]}
  1: {units: [going/1, staying/0]}
  2: {units: [going/2, staying/1]}
  3: {units: [going/3], controller: true}
  4: {units: [going/4]}
  4/lxd/0: {}
  5: {}
  5/lxd/0: {units: [going/5]}
  6: {units: [going/6]}
  6/lxd/0: {units: [going/7]}
dying: [staying/1]`)
	want := []string{"0", "2", "5/lxd/0", "6", "6/lxd/0"}
	for id, m := range s.Machines {
		if got := m.GoesWith(func(u *model.Unit) bool { return u.Application() == "going" }); got != slices.Contains(want, id) {
			t.Errorf("machine %s goes: %t", id, got)
		}
	}
}
