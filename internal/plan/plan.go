// Package plan compares a bundle with a model and returns the changes that
// would make them agree, as inert data. It is pure. It also finds every problem
// that can be known beforehand, and lists the differences that it leaves alone.
package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/placement"
)

// Plan is what a run would do. One with errors among its Problems must not be applied.
type Plan struct {
	Model  *model.Snapshot
	Layout *placement.Layout
	// Changes is in an order that respects every dependency.
	Changes     []*Change
	Differences []Difference
	Losses      Losses
	// Dying names the units and applications that must go before the plan holds.
	Dying    []string
	Problems diag.List
}

// Change is one step of a plan.
type Change struct {
	// ID counts from 1.
	ID     int
	Action Action
	// After lists the changes that must succeed first.
	After []*Change
}

// Losses is what a plan's removals take with them.
type Losses struct {
	// Machines are those that Juju may destroy when their last unit goes.
	Machines []LostMachine
	// Subordinates are the units that go with a principal or a relation, though
	// their applications stay.
	Subordinates []string
	// Relations are those that end, though one of their applications stays.
	Relations []string
	// Destroyed storage is gone for good. Detached storage is kept.
	Destroyed, Detached []model.Storage
}

// LostMachine is a machine or container that a removal destroys.
type LostMachine struct {
	*model.Machine
	// Foreign marks a top-level machine that Bundler did not create.
	Foreign bool
}

// Setting is one named value as it is and as it is wanted.
type Setting struct {
	Name     string
	Old, New string
	// Secret values are masked wherever they are shown.
	Secret bool
}

// Difference is a way in which the model will still differ from the bundle.
type Difference struct {
	Kind DifferenceKind
	// Subject is the unit, application, offer or relation that differs.
	Subject string
	// Old is the model's value, and New the bundle's if it has one.
	Setting
}

// DifferenceKind says why a difference is left.
type DifferenceKind string

// The kinds of difference.
const (
	MisplacedUnit DifferenceKind = "misplaced"
	SurplusUnit   DifferenceKind = "surplus"
	// Unstated is set in the model, and not in the bundle.
	Unstated      DifferenceKind = "unstated"
	ExtraRelation DifferenceKind = "extra-relation"
	OtherRevision DifferenceKind = "revision"
	Narrowed      DifferenceKind = "narrowed"
	// Fixed is something that Juju cannot change in place.
	Fixed DifferenceKind = "fixed"
	// Dropped is recorded under this name, and no longer in the bundle.
	Dropped DifferenceKind = "dropped"
)

// Scope picks the applications that a run deals with.
type Scope struct {
	Only, Except []string
}

// Includes reports whether the run deals with an application.
func (s Scope) Includes(name string) bool {
	return (len(s.Only) == 0 || slices.Contains(s.Only, name)) && !slices.Contains(s.Except, name)
}

// Options is what the operator has asked for and allowed.
type Options struct {
	// Name is the deployment's, and may be empty.
	Name  string
	Scope Scope
	Trust bool
	Force bool

	Prune           bool
	DestroyStorage  bool
	ReleaseMachines bool
	// RemoveMachines makes a removal take the machines that Bundler created too.
	RemoveMachines bool

	NoRelations     bool
	RelateWhenReady bool

	// Preview marks a plan that will not be applied.
	Preview bool
	// OwnIntent says that the intent on record was written by this very run.
	OwnIntent bool
}

// Visible returns the changes that alter the model, without the bookkeeping.
func (p *Plan) Visible() []*Change {
	return slices.DeleteFunc(slices.Clone(p.Changes), func(c *Change) bool { return c.Action.Kind().Bookkeeping() })
}

// Removals names each thing whose loss needs the operator's yes.
func (p *Plan) Removals() []string {
	var removals []string
	for _, c := range p.Changes {
		switch a := c.Action.(type) {
		case Remove:
			for _, name := range a.Names {
				if !a.Stranded {
					removals = append(removals, string(a.What)+" "+name)
				}
			}
		case Scale:
			if a.New < a.Old {
				removals = append(removals, "scale of "+a.Application)
			}
		}
	}
	for _, m := range p.Losses.Machines {
		removals = append(removals, "machine "+m.ID)
	}
	return removals
}

// Drifted reports whether the model is not as the bundle says. Strictly, what
// a deploy would leave alone counts too.
func (p *Plan) Drifted(strict bool) bool {
	return p.Problems.Errors() > 0 || len(p.Visible()) > 0 || slices.ContainsFunc(p.Differences, func(d Difference) bool {
		return strict || d.Kind == MisplacedUnit || d.Kind == SurplusUnit
	})
}

// Totals counts what a plan adds.
type Totals struct {
	Machines int
	// Chosen counts the unplaced units, for each of which Juju may make a machine.
	Chosen       int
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
			if a.Sites[0].Host == nil {
				t.Machines += len(a.Sites)
			} else {
				t.Containers += len(a.Sites)
			}
		case AddUnits:
			if t.Units += len(a.Units); a.Unplaced() {
				t.Chosen += len(a.Units)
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

// add appends a change. Nil dependencies are ignored.
func (p *Plan) add(action Action, after ...*Change) *Change {
	after = slices.DeleteFunc(slices.Clone(after), func(c *Change) bool { return c == nil })
	slices.SortFunc(after, func(a, b *Change) int { return a.ID - b.ID })
	c := &Change{ID: len(p.Changes) + 1, Action: action, After: slices.Compact(after)}
	p.Changes = append(p.Changes, c)
	return c
}

// gate returns one change that stands for many, so that many more can wait for
// them without an edge for every pair.
func (p *Plan) gate(reason string, after []*Change) *Change {
	after = slices.DeleteFunc(slices.Clone(after), func(c *Change) bool { return c == nil })
	switch len(after) {
	case 0:
		return nil
	case 1:
		return after[0]
	}
	return p.add(Gate{reason}, after...)
}

func (p *Plan) leave(kind DifferenceKind, subject string, setting Setting) {
	p.Differences = append(p.Differences, Difference{kind, subject, setting})
}

// Wanted returns the new value of each setting, by name.
func Wanted(settings []Setting) map[string]string {
	wanted := make(map[string]string, len(settings))
	for _, s := range settings {
		wanted[s.Name] = s.New
	}
	return wanted
}
