package testbed

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// placer works out where a bundle puts each unit. It makes up the IDs of machines,
// which does no harm, since facts name a machine after its units.
type placer struct {
	*spec
	mapped   map[string]string
	machines map[string]machineSpec
	// placed holds the ID of each unit's machine.
	placed map[unitSlot]string
}

type unitSlot struct {
	application string
	rank        int
}

func (f Facts) expectPlacement(s *spec, mapped map[string]string) {
	p := &placer{spec: s, mapped: mapped, machines: map[string]machineSpec{}, placed: map[unitSlot]string{}}
	for id, m := range s.Machines {
		p.machines[p.modelID(id)] = m
	}
	st := &status{Machines: map[string]machineStatus{}, Applications: map[string]applicationStatus{}}
	for name, app := range s.Applications {
		units := map[string]unitStatus{}
		for rank := range app.NumUnits + app.Scale {
			units[fmt.Sprint(name, "/", rank)] = unitStatus{Machine: p.machineOf(unitSlot{name, rank})}
		}
		st.Applications[name] = applicationStatus{Units: units}
	}
	for id := range p.machines {
		st.Machines[id] = machineStatus{}
	}

	names := st.machineNames(slices.Collect(maps.Values(mapped)))
	for name, unit := range st.units {
		f["units."+name+".machine"] = names[unit.Machine]
	}
	for id, m := range p.machines {
		path := "machines." + names[id]
		f[path+".base"] = cmp.Or(s.baseOf(m), undecided)
		f[path+".constraints"] = m.Constraints
		f.add(path+".annotations", &m.Annotations)
	}
}

func (p *placer) modelID(bundleMachine string) string {
	return cmp.Or(p.mapped[bundleMachine], "bundle-"+bundleMachine)
}

// machineOf returns the ID of a unit's machine, or "" on Kubernetes.
func (p *placer) machineOf(unit unitSlot) string {
	if id, ok := p.placed[unit]; ok || p.Bundle == "kubernetes" {
		return id
	}
	app := p.Applications[unit.application]
	kind, target := splitDirective(p.directive(unit))
	id := p.find(target, unit)
	if kind != "" {
		if host := hostOf(id); host != "." {
			id = host // Beside a container, a new one is its sibling.
		}
		id = p.newMachine(id+"/"+kind+"/", app, containerConstraints(app))
	}
	p.placed[unit] = id
	return id
}

// directive returns the entry of "to" for a unit. A short list repeats its last
// entry if that names an application or a new machine.
func (p *placer) directive(unit unitSlot) string {
	to := p.Applications[unit.application].To
	if unit.rank < len(to) {
		return to[unit.rank]
	}
	if len(to) > 0 {
		last := to[len(to)-1]
		if _, target := splitDirective(last); target == "new" || p.Applications[target].Charm != "" {
			return last
		}
	}
	return "new"
}

// splitDirective parts "lxd:0" into the kind of container and its target.
func splitDirective(directive string) (kind, target string) {
	if kind, target, ok := strings.Cut(directive, ":"); ok {
		return strings.Replace(kind, "lxc", "lxd", 1), target
	}
	return "", directive
}

// find returns the machine that a unit's target names.
func (p *placer) find(target string, unit unitSlot) string {
	if _, ok := p.Machines[target]; ok {
		return p.modelID(target)
	}
	if name, number, ok := strings.Cut(target, "/"); ok {
		rank, _ := strconv.Atoi(number) // Bundler refuses any other text.
		return p.machineOf(unitSlot{name, rank})
	}
	if _, ok := p.Applications[target]; ok {
		return p.machineOf(unitSlot{target, p.earlierUses(target, unit)})
	}
	app := p.Applications[unit.application]
	return p.newMachine("new-", app, app.Constraints)
}

// earlierUses counts the units before this one that have the same target.
func (p *placer) earlierUses(target string, unit unitSlot) (uses int) {
	for rank := range unit.rank {
		if _, earlier := splitDirective(p.directive(unitSlot{unit.application, rank})); earlier == target {
			uses++
		}
	}
	return uses
}

func (p *placer) newMachine(prefix string, app applicationSpec, constraints string) string {
	id := fmt.Sprint(prefix, len(p.machines))
	p.machines[id] = machineSpec{Base: app.Base, Series: app.Series, Constraints: constraints}
	return id
}

// containerConstraints adds to an application's constraints the spaces that it is bound to.
func containerConstraints(app applicationSpec) string {
	spaces := map[string]bool{}
	for _, space := range app.Bindings {
		spaces[space] = true
	}
	var constraints []string
	for _, constraint := range strings.Fields(app.Constraints) {
		if list, ok := strings.CutPrefix(constraint, "spaces="); ok {
			for space := range strings.SplitSeq(list, ",") {
				spaces[space] = true
			}
		} else {
			constraints = append(constraints, constraint)
		}
	}
	if len(spaces) > 0 {
		constraints = append(constraints, "spaces="+strings.Join(natural.Keys(spaces), ","))
	}
	return strings.Join(constraints, " ")
}
