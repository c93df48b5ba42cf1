package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/placement"
)

// planUnits adds machines, containers and units, and returns the changes that
// add units.
//
// Juju gives an unplaced unit any empty machine, even one that this plan has
// other uses for. So units go in three rounds: the placed, then the unplaced,
// then those that are placed beside the unplaced.
func (b *builder) planUnits() []*Change {
	for _, u := range b.Layout.Stranded {
		app := b.appNamed[u.Application()]
		app.tuned = append(app.tuned, b.then(Remove{What: Units, Names: []string{u.Name}, Stranded: true}))
	}
	madeBy := map[*placement.Site]*Change{}
	hosts := b.addMachines(madeBy, func(s *placement.Site) bool { return s.Host == nil })
	b.annotateMachines(hosts)
	b.addMachines(madeBy, func(s *placement.Site) bool { return s.Host != nil && !besideUnplaced(s) })
	placed := b.addUnits(madeBy, nil, func(u *placement.Unit) bool { return !u.Unplaced() && !followsUnplaced(u) })

	var unplaced, following []*Change
	if slices.ContainsFunc(b.Layout.Units, (*placement.Unit).Unplaced) {
		firsts := slices.DeleteFunc(slices.Clone(placed), func(c *Change) bool { return !fillsEmptyMachine(c.Action.(AddUnits)) })
		unplaced = b.addUnits(madeBy, b.gate("every machine of the plan has its first unit", firsts), (*placement.Unit).Unplaced)
	}
	if slices.ContainsFunc(b.Layout.Units, followsUnplaced) {
		auto := slices.DeleteFunc(slices.Clone(placed), func(c *Change) bool {
			return !slices.ContainsFunc(c.Action.(AddUnits).Units, func(u *placement.Unit) bool { return u.Site.Auto })
		})
		landed := b.gate("the units with no placement have their machines", slices.Concat(unplaced, auto))
		b.addMachines(madeBy, besideUnplaced, landed)
		following = b.addUnits(madeBy, landed, followsUnplaced)
	}
	return slices.Concat(placed, unplaced, following)
}

// besideUnplaced reports whether a site is a container on the machine of an
// unplaced unit. The record does not hold what "auto" picked for such a unit,
// so a container made too early would hide the machine from a resumed run.
func besideUnplaced(s *placement.Site) bool {
	return s.Host != nil && (s.Host.Chosen || s.Host.Auto)
}

func followsUnplaced(u *placement.Unit) bool {
	return besideUnplaced(u.Site) || (u.Site.Chosen && !u.Unplaced())
}

func fillsEmptyMachine(a AddUnits) bool {
	return slices.ContainsFunc(a.Units, func(u *placement.Unit) bool { return u.Site.Machine == nil || u.Site.Machine.Empty() })
}

// addMachines makes the chosen sites in one change, since Juju can only make
// one machine at a time anyway.
func (b *builder) addMachines(madeBy map[*placement.Site]*Change, chosen func(*placement.Site) bool, after ...*Change) *Change {
	action := AddMachines{Bindings: map[*placement.Site]model.Binding{}}
	for _, site := range b.Layout.Sites {
		if !site.ToMake() || !chosen(site) {
			continue
		}
		action.Sites, after = append(action.Sites, site), append(after, madeBy[site.Host])
		if site.Binding != nil {
			action.Bindings[site] = site.Binding.Entry(b.bundle)
		}
	}
	if len(action.Sites) == 0 {
		return nil
	}
	change := b.then(action, after...)
	for _, site := range action.Sites {
		madeBy[site] = change
	}
	return change
}

// addUnits adds the chosen units, in one change for each application so that
// they are numbered in the order of their slots. A unit waits for the one that
// it goes beside: if it landed first and the run were cut short, the next would
// not know the machine for that unit's.
func (b *builder) addUnits(madeBy map[*placement.Site]*Change, gate *Change, chosen func(*placement.Unit) bool) []*Change {
	var apps []*application
	unitsOf := map[*application][]*placement.Unit{}
	for _, u := range b.Layout.Units {
		if app := b.appNamed[u.Application]; chosen(u) {
			if unitsOf[app] == nil {
				apps = append(apps, app)
			}
			unitsOf[app] = append(unitsOf[app], u)
		}
	}
	var changes []*Change
	for _, app := range apps {
		after := slices.Concat(app.tuned, []*Change{gate, app.lastUnits})
		for _, u := range unitsOf[app] {
			if after = append(after, madeBy[u.Site]); u.To.Beside() && u.Beside == "" {
				after = append(after, b.appNamed[u.To.Name].lastUnits)
			}
		}
		app.lastUnits = b.then(AddUnits{App{app.Name}, unitsOf[app]}, after...)
		changes = append(changes, app.lastUnits)
	}
	return changes
}

func (b *builder) annotateMachines(hosts *Change) {
	done := map[*model.Machine]bool{}
	for _, binding := range b.Layout.Bindings {
		stated, m := b.bundle.Machines[binding.ID].Annotations, binding.Machine
		switch {
		case m == nil && binding.Site != nil:
			if values := changedAnnotations(stated, nil); len(values) > 0 {
				b.then(Annotate{Machine: binding, Values: values}, hosts)
			}
		// Of bundle machines that share one, the first has its way. Else each run
		// would undo the last.
		case m != nil && !done[m] && !b.Model.Saved && len(stated) > 0:
			done[m] = true
			if values := changedAnnotations(stated, m.Annotations); len(values) > 0 {
				b.then(Annotate{Machine: binding, Values: values})
			}
		}
	}
}

// reportUnits lists the live units that are not as the bundle would have them.
func (b *builder) reportUnits() {
	for _, m := range b.Layout.Misplaced {
		b.leave(MisplacedUnit, m.Unit.Name, Setting{Name: "machine", Old: m.Unit.Machine, New: m.To.String()})
		b.Problems.Warnf(m.To.At, `%s is on machine %s, which is not where "to: %s" puts it`, m.Unit.Name, m.Unit.Machine, m.To).
			Hintf("units never move; remove it, and the next deploy replaces it")
	}
	if b.options.Prune {
		return
	}
	surplus := map[string][]string{}
	for _, u := range b.Layout.Surplus {
		b.leave(SurplusUnit, u.Name, Setting{Name: "machine", Old: u.Machine})
		surplus[u.Application()] = append(surplus[u.Application()], u.Name)
	}
	for name, units := range surplus {
		b.Problems.Warnf(b.appNamed[name].Units.At, "%s has %s more than the bundle says: %s", name, diag.Count(len(units), "unit"), diag.Join(units)).
			Hintf("--prune removes the surplus")
	}
	for _, scale := range b.overScaled() {
		b.leave(SurplusUnit, scale.Application, scale.setting())
		b.Problems.Warnf(b.appNamed[scale.Application].Units.At, "%s has a scale of %d, and the bundle says %d", scale.Application, scale.Old, scale.New).
			Hintf("--prune scales it down")
	}
}
