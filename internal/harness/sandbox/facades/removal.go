package facades

import (
	"errors"
	"fmt"
	"time"

	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/state"
	"github.com/juju-bundler/juju-bundler/internal/harness/sandbox/value"
)

// removalFlags are the same for applications, units and machines. A dry run
// says what would go, and does not foresee a refusal. Read in Juju's source.
type removalFlags struct {
	DestroyStorage bool           `json:"destroy-storage"`
	Force          bool           `json:"force"`
	DryRun         bool           `json:"dry-run"`
	MaxWait        *time.Duration `json:"max-wait"`
}

func (f removalFlags) how() state.Removal {
	return state.Removal{DestroyStorage: f.DestroyStorage, Force: f.Force}
}

// withGrace is how, for a call that obeys max-wait. If that is absent it is a minute, but
// zero for a unit on Juju 4. Read in Juju's source.
func (f removalFlags) withGrace(byDefault bool) state.Removal {
	how := f.how()
	how.Grace = byDefault
	if f.MaxWait != nil {
		how.Grace = *f.MaxWait > 0
	}
	return how
}

type removalResult struct {
	failure
	Info *removalInfo `json:"info,omitempty"`
}

type removalInfo struct {
	MachineID           string          `json:"machine-id,omitempty"`
	DestroyedContainers []removalResult `json:"destroyed-containers,omitempty"`
	DestroyedUnits      []entity        `json:"destroyed-units,omitempty"`
	DestroyedStorage    []entity        `json:"destroyed-storage,omitempty"`
	DetachedStorage     []entity        `json:"detached-storage,omitempty"`
}

func (info *removalInfo) addUnits(units []*state.Unit, how state.Removal) {
	for _, unit := range units {
		info.DestroyedUnits = append(info.DestroyedUnits, entity{value.UnitKind.Tag(unit.Name)})
		info.addStorage(unit, how)
	}
}

func (info *removalInfo) addStorage(unit *state.Unit, how state.Removal) {
	for _, storage := range unit.Storage {
		if tag := (entity{value.StorageKind.Tag(storage.ID)}); how.Takes(storage) {
			info.DestroyedStorage = append(info.DestroyedStorage, tag)
		} else {
			info.DetachedStorage = append(info.DetachedStorage, tag)
		}
	}
}

func (info *removalInfo) dropStorage() {
	info.DestroyedStorage, info.DetachedStorage = nil, nil
	for _, container := range info.DestroyedContainers {
		container.Info.dropStorage()
	}
}

// remove runs one item of a removal, which describes what goes in info.
func (c *caller) remove(kind value.Kind, tag string, step func(s *state.State, id string, info *removalInfo) error) removalResult {
	var info removalInfo
	id, err := kind.ID(tag)
	if err == nil {
		err = c.model.Do(func(s *state.State) error { return step(s, id, &info) })
	}
	if err != nil {
		return removalResult{failure: failed(err)}
	}
	if !c.release.removedStorage {
		info.dropStorage()
	}
	return removalResult{Info: &info}
}

type removalResults struct {
	Results []removalResult `json:"results,omitempty"`
}

type destroyApplications struct {
	Applications []destroyApplication `json:"applications"`
}

type destroyApplication struct {
	Tag string `json:"application-tag"`
	removalFlags
}

func (c *caller) destroyApplication(args destroyApplications) (removalResults, error) {
	return removalResults{each(args.Applications, func(arg destroyApplication) removalResult {
		return c.remove(value.ApplicationKind, arg.Tag, func(s *state.State, name string, info *removalInfo) error {
			app, err := s.Application(name)
			if err != nil {
				return err
			}
			info.addUnits(app.Units, arg.how())
			if arg.DryRun {
				return nil
			}
			return s.DestroyApplication(app, arg.how())
		})
	})}, nil
}

func (c *caller) destroyConsumedApplications(args destroyApplications) (results[failure], error) {
	return try(args.Applications, func(arg destroyApplication) error {
		name, err := value.ApplicationKind.ID(arg.Tag)
		if err != nil {
			return err
		}
		return c.model.Do(func(s *state.State) error { return s.DestroySaas(name) })
	}), nil
}

type destroyUnits struct {
	Units []destroyUnit `json:"units"`
}

type destroyUnit struct {
	Tag string `json:"unit-tag"`
	removalFlags
}

func (c *caller) destroyUnit(args destroyUnits) (removalResults, error) {
	if c.model.Kubernetes() {
		return removalResults{}, state.NotSupported.Errorf("removing units on a non-container model not supported")
	}
	return removalResults{each(args.Units, func(arg destroyUnit) removalResult {
		return c.remove(value.UnitKind, arg.Tag, func(s *state.State, name string, info *removalInfo) error {
			unit, err := s.Unit(name)
			if err != nil {
				// Juju 4's code was read in its reference.
				return s.Rules.Wording(fmt.Errorf("unit %q does not exist", name), err)
			}
			if unit.Principal != nil {
				return fmt.Errorf("unit %q is a subordinate, to remove use remove-relation. Note: this will remove all units of %q", name, unit.Application.Name)
			}
			info.addStorage(unit, arg.how())
			if !arg.DryRun {
				s.DestroyUnit(unit, arg.withGrace(!s.Rules.RemovalJobs))
			}
			return nil
		})
	})}, nil
}

type destroyMachines struct {
	Tags []string `json:"machine-tags"`
	removalFlags
}

func (c *caller) destroyMachines(args destroyMachines) (removalResults, error) {
	return removalResults{each(args.Tags, func(tag string) removalResult {
		return c.remove(value.MachineKind, tag, func(s *state.State, id string, info *removalInfo) error {
			machine, err := s.Machine(id)
			if err != nil {
				// Juju 4 gives no code. Seen on Juju.
				return s.Rules.Wording(err, errors.New("getting machine UUID: machine not found"))
			}
			*info = machineRemoval(machine, args.Force || args.DryRun)
			if args.DryRun {
				return nil
			}
			return s.DestroyMachine(machine, args.withGrace(true))
		})
	})}, nil
}

func machineRemoval(m *state.Machine, withContainers bool) removalInfo {
	info := removalInfo{MachineID: m.ID}
	info.addUnits(m.Units, state.Removal{})
	if withContainers {
		info.DestroyedContainers = each(m.Containers, func(container *state.Machine) removalResult {
			return removalResult{Info: new(machineRemoval(container, true))}
		})
	}
	return info
}

type destroyRelation struct {
	Endpoints  []string `json:"endpoints"`
	RelationID int      `json:"relation-id"`
}

// destroyRelation goes by number if it has no endpoints, so with neither it
// removes relation 0. Read in Juju's source.
func (c *caller) destroyRelation(args destroyRelation) error {
	return c.model.Change(applicationsOf(args.Endpoints), func(s *state.State) error {
		r, err := s.Relation(args.RelationID)
		if len(args.Endpoints) > 0 {
			r, err = s.FindRelation(args.Endpoints)
		}
		if err != nil {
			return err
		}
		if len(r.Endpoints) == 1 {
			return fmt.Errorf("cannot destroy relation %q: is a peer relation", r.Key())
		}
		s.DestroyRelation(r)
		return nil
	})
}
