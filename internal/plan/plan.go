package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/charms"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/layout"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/object"
)

// Plan is what a run would do. One with errors among its Problems must not be applied.
type Plan struct {
	Model  Model
	Layout layout.Layout
	// Changes is in an order that respects every dependency.
	Changes []Change
	// Stages is empty unless --order holds any change back.
	Stages      []Stage
	Differences []Difference
	Losses      Losses
	// Revisions holds, by application, what the plan takes from Charmhub or keeps.
	Revisions map[string]charms.Pin
	// Unread lists the applications whose charms could not be read.
	Unread []UnreadCharm
	// Retiring names the units that are replaced or abandoned. No wait needs them to recover.
	Retiring []string
	// Offers holds those of the bundle that the run deals with.
	Offers map[string]Offered
	// Partial says that a later pass of the run does the rest.
	Partial bool
	// Dying lists what must go before the plan holds.
	Dying    []object.Object
	Problems diag.List
}

// Model says which model a plan is for.
type Model struct {
	Name, UUID string
	Kubernetes bool
	Cloud      model.Cloud
	// NextMachine is above the number of every top-level machine that it had.
	NextMachine int
}

func describeModel(s *model.Snapshot) Model {
	m := Model{Name: s.Name, UUID: s.UUID, Kubernetes: s.Kubernetes, Cloud: s.Cloud}
	for id := range s.Machines {
		m.NextMachine = max(m.NextMachine, model.HostNumber(id)+1)
	}
	return m
}

// Losses is what a plan's removals take with them.
type Losses struct {
	// Machines are those that are removed, or that Juju may destroy when their last unit goes.
	Machines []LostMachine
	// Units are the principal ones that go with their applications or machines.
	Units []string
	// Subordinates are the units that go with a principal or a relation, though
	// their applications stay.
	Subordinates []string
	// Relations are those that end, though one of their applications stays.
	Relations []object.Relation
	// Consumers are the relations of other models that end.
	Consumers []LostConsumers
	// Destroyed storage is gone for good. Detached storage is kept.
	Destroyed, Detached []model.Storage
}

// LostMachine is a machine or container that a removal destroys.
type LostMachine struct {
	Machine object.MachineRef
	// Foreign marks a top-level machine that Bundler did not create.
	Foreign bool
	// HasContainers marks a host that Juju destroys only if its containers happen
	// to go before its own last unit does.
	HasContainers bool
}

// LostConsumers are the relations that other models have to something that goes.
type LostConsumers struct {
	// Of is an offer, or an application whose offers are hidden.
	Of  object.Object
	Use diag.OfferUse
}

// Visible returns the changes that alter the model, without the bookkeeping.
func (p *Plan) Visible() []Change {
	return filter.Keep(p.Changes, Change.altersModel)
}

// DeferredSaas names those that the plan leaves out for want of their offers.
func (p *Plan) DeferredSaas() []string {
	var names []string
	for _, d := range p.Differences {
		if d.Kind == Deferred {
			names = append(names, d.Subject.Name)
		}
	}
	return names
}

// Removed lists all that the plan's changes remove.
func (p *Plan) Removed() []object.Object {
	var objects []object.Object
	for _, c := range p.Changes {
		remove, _ := c.Action.(Remove)
		objects = append(objects, remove.Objects...)
	}
	return objects
}

// NeedsConsent reports whether the plan removes anything that could hold data.
func (p *Plan) NeedsConsent() bool {
	return slices.ContainsFunc(p.Changes, func(c Change) bool { return Destroys(c.Action) })
}

// Totals counts what a plan adds.
type Totals struct {
	Machines int
	// JujuPicks counts the unplaced units, for each of which Juju may make a machine.
	JujuPicks    int
	Containers   int
	Applications int
	Units        int
	Relations    int
}

// Totals counts what the plan adds.
func (p *Plan) Totals() Totals {
	var t Totals
	for _, c := range p.Changes {
		switch a := c.Action.(type) {
		case AddMachines:
			if a.Containers {
				t.Containers += len(a.Destinations)
			} else {
				t.Machines += len(a.Destinations)
			}
		case AddUnits:
			t.Units += len(a.Units)
			if a.Unplaced() && p.Layout.Destination(a.Units[0].Destination).JujuMakes {
				t.Machines += len(a.Units)
			} else if a.Unplaced() {
				t.JujuPicks += len(a.Units)
			}
		case Deploy:
			t.Applications++
			t.Units += a.Scale
		case Scale:
			t.Units += max(0, a.New-a.Old)
		case Relate:
			t.Relations++
		}
	}
	return t
}
