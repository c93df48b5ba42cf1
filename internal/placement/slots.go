package placement

import (
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/juju/constraints"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// appSlots is an application of the bundle, with its slots and its live units.
type appSlots struct {
	name  string
	spec  *bundle.Application
	slots []*slot
	// live holds the units that can fill a slot. The others cannot.
	live, dying, stranded, abandoned []*model.Unit
	// skipped says that this run leaves the application out.
	skipped bool
	// relocate says that misplaced units are replaced, and so fill no slot.
	relocate bool

	// drains says that an action runs before any of its units goes.
	drains bool

	// constraints and spaces are what it asks of its machines.
	constraints constraints.Value
	spaces      []string
}

// mayGrow reports whether this run adds units if some slot has none in place.
func (app *appSlots) mayGrow() bool {
	return app.relocate || (!app.skipped && len(app.live) < len(app.slots))
}

// slot is the place of one unit: an entry of "to", or the lack of one.
type slot struct {
	app   *appSlots
	index int
	to    bundle.Placement
	// An entry such as "db/1" sets besideSlot if the bundle gives db that slot,
	// and otherwise besideUnit if the model has that unit.
	besideSlot *slot
	besideUnit *model.Unit
	// colocated lists the slots whose besideSlot this is.
	colocated []*slot
}

// listSlots lists each application after those that it is placed beside. The
// bundle has been checked for cycles.
func listSlots(req Request, staying map[string][]*model.Unit) ([]*appSlots, map[string]*appSlots) {
	var ordered []*appSlots
	named := map[string]*appSlots{}
	var visit func(spec *bundle.Application) *appSlots
	visit = func(spec *bundle.Application) *appSlots {
		if app := named[spec.Name]; app != nil {
			return app
		}
		app := newAppSlots(req, spec)
		named[spec.Name] = app
		for _, s := range app.slots {
			if !s.to.Beside() {
				continue
			}
			var others []*slot
			if other := req.Bundle.Applications[s.to.Name]; other != nil {
				others = visit(other).slots
			}
			if s.to.Unit < len(others) {
				s.besideSlot = others[s.to.Unit]
				s.besideSlot.colocated = append(s.besideSlot.colocated, s)
			} else {
				s.besideUnit = findBesideUnit(req, staying[s.to.Name], s.to)
			}
		}
		ordered = append(ordered, app)
		return app
	}
	for _, spec := range natural.All(req.Bundle.Applications) {
		visit(spec)
	}
	return ordered, named
}

func newAppSlots(req Request, spec *bundle.Application) *appSlots {
	live, skipped := req.Model.Applications[spec.Name], req.Skip[spec.Name]
	app := &appSlots{
		name: spec.Name, spec: spec, skipped: skipped, relocate: req.Relocate && !skipped,
		constraints: constraintsOf(spec, live), spaces: spacesOf(spec, live, req.Model.DefaultSpace),
	}
	for i, to := range spec.Slots() {
		app.slots = append(app.slots, &slot{app: app, index: i, to: to})
	}
	if live == nil {
		return app
	}
	app.drains = drains(req, spec.Name)
	for _, u := range live.Units {
		if u.Principal != "" {
			continue
		}
		switch {
		case u.Dying:
			app.dying = append(app.dying, u)
		case u.Stranded():
			app.stranded = append(app.stranded, u)
		case req.Abandoned[u.Machine] && !skipped:
			app.abandoned = append(app.abandoned, u)
		default:
			app.live = append(app.live, u)
		}
	}
	return app
}

// drains reports whether an application has a before-remove action, or one of its subordinates does.
func drains(req Request, application string) bool {
	isBeside := func(u *model.Unit) bool { return model.ApplicationOf(u.Principal) == application }
	for name, actions := range req.Bundle.Actions {
		live := req.Model.Applications[name]
		if actions.Stated[bundle.BeforeRemove].Name != "" && (name == application || (live != nil && live.Subordinate && slices.ContainsFunc(live.Units, isBeside))) {
			return true
		}
	}
	return false
}

// findBesideUnit returns the live unit that an entry means when no slot of the
// bundle does, or nil. staying holds the units of the application that it names.
func findBesideUnit(req Request, staying []*model.Unit, to bundle.Placement) *model.Unit {
	if to.Target == bundle.BesideUnit {
		u := req.Model.Unit(fmt.Sprintf("%s/%d", to.Name, to.Unit))
		if !staysOnMachine(u) {
			return nil
		}
		return u
	}
	other := req.Bundle.Applications[to.Name]
	if (other != nil && other.Units.Stated) || to.Unit >= len(staying) {
		return nil
	}
	return staying[to.Unit]
}
