package plan

import (
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// This file holds the losses that need a flag of their own, beside the yes.

// NeedsRelease reports whether losing the machine on a cloud needs --release-machines.
func (m LostMachine) NeedsRelease(cloud model.Cloud) bool {
	return m.Foreign || (cloud.HasFixedHosts() && model.ContainerOf(m.Machine.ID) == "")
}

func checkRelease(in Input, lost []LostMachine) diag.List {
	var hosts []object.MachineRef
	for _, m := range lost {
		if m.NeedsRelease(in.Model.Cloud) {
			hosts = append(hosts, m.Machine)
		}
	}
	var problems diag.List
	switch {
	case len(hosts) == 0 || in.Options.ReleaseMachines:
	case in.Model.Cloud == model.MAAS:
		problems.Error(diag.Pos{}, diag.MAASReleaseNeedsConsent{Machines: hosts})
	case in.Model.Cloud == model.Manual:
		problems.Error(diag.Pos{}, diag.ManualReleaseNeedsConsent{Machines: hosts})
	default:
		problems.Error(diag.Pos{}, diag.ForeignReleaseNeedsConsent{Machines: hosts})
	}
	return problems
}

func checkStorageLoss(in Input, destroyed []model.Storage) diag.List {
	if in.Options.DestroyStorage {
		return nil
	}
	ids := map[model.Fate][]string{}
	for _, s := range destroyed {
		ids[s.Fate] = append(ids[s.Fate], s.ID)
	}
	var problems diag.List
	if lost := ids[model.FateDestroyed]; len(lost) > 0 {
		problems.Error(diag.Pos{}, diag.StorageLossNeedsConsent{Storage: lost})
	}
	if doubtful := ids[model.FateUnknown]; len(doubtful) > 0 {
		problems.Error(diag.Pos{}, diag.StorageFateUnknown{Storage: natural.Sorted(doubtful)})
	}
	return problems
}
