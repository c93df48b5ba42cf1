package export

import (
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/juju/base"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// This file warns of how a deploy of the export could fall short of its model.

func warnOfEmptyMachines(s *model.Snapshot) diag.List {
	var empty []object.MachineRef
	for _, m := range s.EmptyMachines() {
		empty = append(empty, m.Ref())
	}
	var problems diag.List
	if len(empty) > 0 {
		problems.Warn(diag.Pos{}, diag.MachinesNotExported{Machines: empty})
	}
	return problems
}

// warnOfRetiredBases warns once of each.
func warnOfRetiredBases(s *model.Snapshot, applications []string) diag.List {
	var problems diag.List
	seen := map[base.Base]bool{}
	for _, name := range applications {
		if on := s.Applications[name].Base; on.IsRetired() && !seen[on] {
			seen[on] = true
			problems.Warn(diag.Pos{}, diag.RetiredBase{Base: on, Oldest: base.OldestUbuntu})
		}
	}
	return problems
}

// warnOfOutsiders is for the export of one deployment.
func warnOfOutsiders(s *model.Snapshot, b *bundle.Bundle, recorded record.Deployment) diag.List {
	var problems diag.List
	for _, name := range recorded.Applications {
		if s.HasNamesake(recorded, name) {
			problems.Warn(diag.Pos{}, diag.NamesakeNotExported{Application: name, Recorded: recorded.Charms[name]})
		}
	}
	isConsumer := func(end object.Endpoint) bool {
		return s.Applications[end.Application] == nil && (s.Saas[end.Application] == nil || s.Saas[end.Application].IsConsumer())
	}
	var crossing []object.Relation
	for _, relation := range s.Relations {
		if ends := relation.ID(); has(b, ends[0]) != has(b, ends[1]) && !isConsumer(ends[0]) && !isConsumer(ends[1]) {
			crossing = append(crossing, ends)
		}
	}
	if len(crossing) > 0 {
		problems.Warn(diag.Pos{}, diag.RelationsNotExported{Relations: crossing})
	}
	return problems
}

// warnOfAddedStorage names the units that have more of a store than their application's directive gives.
func warnOfAddedStorage(s *model.Snapshot, b *bundle.Bundle) diag.List {
	type store struct{ unit, name string }
	counts := map[store]uint64{}
	var added []string
	for _, instance := range s.Storage {
		application := model.ApplicationOf(instance.Unit)
		// An ID with no number stands for storage that may not exist.
		name, _, exists := strings.Cut(instance.ID, "/")
		if !exists || b.Applications[application] == nil || s.Applications[application].Settings.Storage == nil {
			continue
		}
		key := store{instance.Unit, name}
		if counts[key]++; counts[key] > s.Applications[application].Settings.Storage[name].Count {
			added = append(added, instance.ID)
		}
	}
	var problems diag.List
	if len(added) > 0 {
		problems.Warn(diag.Pos{}, diag.AddedStorageNotExported{Storage: added})
	}
	return problems
}
