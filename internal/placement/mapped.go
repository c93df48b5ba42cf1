package placement

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// followMap binds the machines that the map names outright, and notes the
// other entries on their bindings.
func (b *binder) followMap() {
	// Sorted, so that the order of the flags changes nothing.
	entries := slices.SortedStableFunc(slices.Values(b.Map.Entries), func(x, y Entry) int {
		return natural.Compare(x.String(), y.String())
	})
	for _, entry := range entries {
		binding := b.bindingOf[entry.ID]
		if binding == nil {
			b.reportUnknownID(entry)
			continue
		}
		m, ok := b.lookUp(entry)
		switch earlier := binding.entry; {
		case !ok:
			binding.entry, binding.Machine, binding.Reason = entry, nil, Unresolved
		case earlier.ID == "":
			binding.entry = entry
			if m != nil {
				binding.bind(m, Mapped, "")
			}
		case earlier.String() != entry.String() && (m == nil || m != binding.Machine):
			b.refuse(binding, "bundle machine %s has two targets: %s and %s", entry.ID, earlier, entry).Hintf("keep one")
		}
	}
}

func (b *binder) reportUnknownID(entry Entry) {
	p := b.problems.Errorf(entry.At, "%s: the bundle has no machine %s", entry, entry.ID)
	if len(b.bindingOf) == 0 {
		p.Hintf("it has no machines section")
	} else {
		p.Hintf("it has %s", diag.Join(natural.Keys(b.bindingOf)))
	}
}

// lookUp returns the machine that an entry names, or nil if it names none.
func (b *binder) lookUp(entry Entry) (m *model.Machine, ok bool) {
	var found []*model.Machine
	switch entry.By {
	case ByID:
		if m := b.Model.Machines[entry.Value]; m != nil {
			found = append(found, m)
		}
	case ByName:
		found = b.answering(entry.Value)
	case ByUnit:
		u := b.Model.Unit(entry.Value)
		if u == nil || b.Model.Machines[model.HostOf(u.Machine)] == nil {
			b.reportNoUnit(entry)
			return nil, false
		}
		found = append(found, b.Model.Machines[model.HostOf(u.Machine)])
	default:
		return nil, true
	}
	switch {
	case len(found) == 0:
		b.problems.Errorf(entry.At, "%s: there is no machine %s", entry, entry.Value).Hintf("%s", b.listHosts())
	case len(found) > 1:
		b.problems.Errorf(entry.At, "%s: more than one machine answers to %q", entry, entry.Value).Hintf("give the ID of one of %s", listMachines(found))
	case found[0].Dying:
		b.problems.Errorf(entry.At, "%s: machine %s is being removed", entry, found[0]).Hintf("%s", b.listHosts())
	default:
		return found[0], true
	}
	return nil, false
}

// answering returns the machines that go by a name. A dying machine yields to
// its successor, which on fixed hardware often has the same name.
func (b *binder) answering(name string) []*model.Machine {
	var alive, dying []*model.Machine
	for _, host := range b.hosts {
		for _, m := range append([]*model.Machine{host}, host.Containers...) {
			switch {
			case !m.Answers(name):
			case m.Dying:
				dying = append(dying, m)
			default:
				alive = append(alive, m)
			}
		}
	}
	if len(alive) == 0 {
		return dying
	}
	return alive
}

func (b *binder) reportNoUnit(entry Entry) {
	p := b.problems.Errorf(entry.At, "%s: the model has no unit %s on a machine", entry, entry.Value)
	application := model.ApplicationOf(entry.Value)
	if units := b.settledUnits(application); len(units) > 0 {
		p.Hintf("%s has %s", application, diag.Join(model.UnitNames(units)))
	} else if b.Model.Applications[application] == nil {
		p.Suggest(application, natural.Keys(b.Model.Applications))
	}
}
