package placement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/juju/juju/core/constraints"
	"github.com/juju/juju/core/network"
	"github.com/juju/juju/version"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// Place completes the layout, given the platform that each application's charm
// was resolved for. It describes the machines to make, takes over those that an
// interrupted run made, and checks that every unit can run where it lands.
func (l *Layout) Place(platforms map[string]model.Platform) diag.List {
	var problems diag.List
	has := make(map[*Site]model.Platform, len(l.Sites))
	for _, site := range l.Sites {
		if has[site] = l.ownPlatform(site); site.Machine == nil {
			has[site] = l.platformOfSite(site, platforms)
		}
		if site.Host != nil {
			has[site] = model.Platform{Base: has[site].Base, Arch: cmp.Or(has[site.Host].Arch, has[site].Arch)}
		}
		if site.ToMake() {
			l.describe(site, has[site], platforms)
		}
	}
	l.spares.adopt(l, &problems)
	for _, u := range l.Units {
		checkPlatform(u, platforms[u.Application], has[u.Site], &problems)
	}
	l.checkNewMachines(&problems)
	return problems
}

// describe sets the base and constraints of a site that is to be made.
func (l *Layout) describe(site *Site, p model.Platform, platforms map[string]model.Platform) {
	if site.Binding != nil {
		site.Constraints = site.Binding.spec.Constraints.Value
	} else {
		app := l.req.Bundle.Applications[site.Application]
		site.Constraints = withSpaces(l.constraintsOf(app), l.spacesOf(app))
		p.Base = cmp.Or(p.Base, platforms[app.Name].Base)
	}
	site.Base = cmp.Or(p.Base, l.req.Model.DefaultBase, version.DefaultSupportedLTSBase())
	if p.Arch != "" && p.Arch != l.req.Model.DefaultArch() {
		site.Constraints.Arch = &p.Arch
	}
}

// constraintsOf returns what an application will ask of its machines. The arch
// that Juju stamps on a live one is left out, so that a run which resumes
// another asks for the very same machines.
func (l *Layout) constraintsOf(app *bundle.Application) constraints.Value {
	live := l.req.Model.Applications[app.Name]
	if app.Constraints.Stated || live == nil || live.Settings == nil {
		return app.Constraints.Value
	}
	cons := live.Settings.Constraints
	cons.Arch = nil
	return cons
}

// spacesOf returns the spaces that an application will be bound to. A container
// gets an interface only in those that its constraints name.
func (l *Layout) spacesOf(app *bundle.Application) []string {
	spaces := map[string]string{"": l.req.Model.DefaultSpace}
	if live := l.req.Model.Applications[app.Name]; live != nil {
		maps.Copy(spaces, live.Bindings)
	}
	if old := spaces[""]; app.Bindings[""].Value != "" {
		maps.DeleteFunc(spaces, func(_, space string) bool { return space == old })
	}
	for endpoint, space := range app.Bindings {
		if endpoint != "" || space.Value != "" {
			spaces[endpoint] = space.Value
		}
	}
	// Alpha may have no subnets, so Juju never makes a constraint of it.
	return slices.DeleteFunc(slices.Collect(maps.Values(spaces)), func(space string) bool { return space == "" || space == network.AlphaSpaceName })
}

func withSpaces(cons constraints.Value, spaces []string) constraints.Value {
	if len(spaces) == 0 {
		return cons
	}
	if cons.Spaces != nil {
		spaces = append(spaces, *cons.Spaces...)
	}
	spaces = natural.Sorted(spaces)
	cons.Spaces = &spaces
	return cons
}

func checkPlatform(u *Unit, needs, has model.Platform, problems *diag.List) {
	var want, got string
	switch {
	case !needs.Base.Empty() && !has.Base.Empty() && !needs.Base.IsCompatible(has.Base):
		want, got = needs.Base.DisplayString(), has.Base.DisplayString()
	case needs.Arch != "" && has.Arch != "" && needs.Arch != has.Arch:
		want, got = needs.Arch, has.Arch
	default:
		return
	}
	where := "the machine at " + u.To.String()
	if top := u.Site.Top(); top.Machine != nil {
		where = "machine " + top.Machine.String()
	} else if top.Binding != nil {
		where = "bundle machine " + top.Binding.ID
	}
	problems.Errorf(u.To.At, "cannot place %s on %s: the application is %s and the machine is %s", u.Application, where, want, got).
		Hintf("all units of an application share one base and one architecture")
}

// checkNewMachines refuses whatever could create a top-level machine, where the
// operator or the cloud rules that out.
func (l *Layout) checkNewMachines(problems *diag.List) {
	why := "--no-new-machines forbids it"
	if !l.req.NoNewMachines {
		if !l.req.Model.Manual {
			return
		}
		why = "this cloud cannot create machines"
	}
	// Juju gives an unplaced unit an empty machine if it has one.
	vacant := 0
	if !l.req.NoNewMachines {
		vacant = l.vacantHosts()
	}
	for _, site := range l.Sites {
		switch {
		case site.Machine != nil || site.Host != nil || (site.Binding != nil && site.Binding.Reason == Unresolved):
		case site.Chosen && vacant > 0:
			vacant--
		default:
			what, hint := l.describeNeed(site)
			problems.Errorf(site.at, "%s a new machine, and %s", what, why).Hintf("%s", hint)
		}
	}
}

// describeNeed says what it is that wants a new machine, and how to do without.
func (l *Layout) describeNeed(site *Site) (what, hint string) {
	const (
		useAuto  = `, or have "auto" choose among empty machines`
		autoLost = `"auto" has no empty machine left that fits`
	)
	switch {
	case site.Binding != nil:
		what, hint = fmt.Sprintf("bundle machine %s needs", site.Binding.ID), "bind it with "+pasteFlag(site.Binding.ID+"=MACHINE")+useAuto
		if l.req.Map.Auto && site.Binding.entry.By != ByNew {
			hint = autoLost + "; --explain says why"
		}
	case site.Chosen:
		what, hint = site.Application+" has a unit with no placement, which may need", `place it with "to"`+useAuto
		if l.req.Map.Auto {
			hint = autoLost
		}
	default:
		what, hint = site.Application+" asks for", "place it on a machine of the bundle"
	}
	return what, hint
}

func (l *Layout) vacantHosts() int {
	claimed := l.claimed()
	vacant := 0
	for _, m := range l.req.Model.Hosts() {
		if m.Empty() && unwell(m) == "" && !claimed[m] {
			vacant++
		}
	}
	return vacant
}

// claimed returns the live machines that the layout binds or uses.
func (l *Layout) claimed() map[*model.Machine]bool {
	claimed := map[*model.Machine]bool{}
	for _, site := range l.Sites {
		claimed[site.Machine] = true
	}
	for _, binding := range l.Bindings {
		claimed[binding.Machine] = true
	}
	return claimed
}
