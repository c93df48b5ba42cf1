package plan

import (
	"cmp"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/natural"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// This file holds the rules for what is the bundle's own to remove.

// otherOwners maps each object that another deployment records to that deployment's name.
func otherOwners(in Input) map[object.Object]string {
	owners := map[object.Object]string{}
	for name, d := range natural.All(in.Model.Record.Deployments) {
		if name == in.Options.Name {
			continue
		}
		for _, o := range d.Objects() {
			owners[o] = cmp.Or(owners[o], name)
		}
	}
	return owners
}

// withoutShared leaves out the objects that another deployment records, with a warning.
func withoutShared(in Input, objects []object.Object) (own []object.Object, problems diag.List) {
	owners := otherOwners(in)
	for _, o := range objects {
		if owners[o] == "" {
			own = append(own, o)
			continue
		}
		problems.Warn(diag.Pos{}, diag.SharedObjectKept{Object: o, Owner: otherDeployment(in.Options, owners[o])})
	}
	return own, problems
}

// withoutSharedUnits does the same for applications that have surplus units: the
// other deployment may want them all.
func withoutSharedUnits(in Input, oversized []string) (own []string, problems diag.List) {
	owners := otherOwners(in)
	for _, name := range oversized {
		owner := owners[object.Application(name)]
		if owner == "" {
			own = append(own, name)
			continue
		}
		at := in.Bundle.Applications[name].Units.At
		problems.Warn(at, diag.SharedUnitsKept{Application: name, Owner: otherDeployment(in.Options, owner)})
	}
	return own, problems
}

func otherDeployment(options Options, name string) diag.OtherDeployment {
	return diag.OtherDeployment{Name: name, MayBeThis: options.Name == ""}
}

// checkDamagedEntries refuses a removal while an entry that may have guarded
// against it cannot be read. Damage to any other entry makes Bundler more careful.
func checkDamagedEntries(in Input, r removal) diag.List {
	var problems diag.List
	var keys []string
	for _, entry := range in.Model.Record.Damaged {
		keys = append(keys, entry.Key)
		guards := entry.Kind == record.DeploymentEntry || entry.Kind == record.SourcesEntry
		switch {
		case slices.Contains(in.Options.DropEntries, entry.Key):
			problems.Note(diag.Pos{}, diag.DamagedEntryDropped{Key: entry.Key})
		case guards && !r.empty():
			problems.Error(diag.Pos{}, diag.DamagedEntryBlocksRemoval{Key: entry.Key})
		default:
			problems.Warn(diag.Pos{}, diag.DamagedEntryIgnored{Key: entry.Key})
		}
	}
	for _, key := range filter.Without(in.Options.DropEntries, keys) {
		// Only a warning, so that the same command can be run again.
		problems.Warn(diag.Pos{File: "--drop-entry"}, diag.UnknownDamagedEntry{Key: diag.NotAmong(key, keys)})
	}
	return problems
}
