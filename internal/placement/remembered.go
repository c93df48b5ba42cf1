package placement

import (
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/bundle"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
	"github.com/juju-bundler/juju-bundler/internal/natural"
)

// recall binds a machine by the record, unless the map has said otherwise.
func (b *binder) recall(binding *Binding) {
	entries := b.Model.Record.BindingsFor(binding.ID, binding.Applications)
	if !binding.open() {
		return
	}
	if binding.entry.ID != "" {
		entries = slices.DeleteFunc(entries, func(e model.Binding) bool { return !b.answers(e, binding.entry) })
	}
	if len(entries) == 0 || b.refuseDisagreement(binding, entries) {
		if binding.open() && binding.entry.By == ByNew {
			binding.Reason, binding.Detail = New, binding.entry.String()
		}
		return
	}
	entry := entries[0]
	m := b.Model.Machines[entry.Machine]
	if m == nil || m.Dying {
		b.mourn(binding, entry)
		return
	}
	if newcomers := b.newcomers(m, entry); len(newcomers) > 0 {
		b.refuse(binding, "bundle machine %s was machine %s, which now holds only units of %s", binding.ID, m, diag.Join(newcomers)).
			Hintf("to share it, use %s; for a machine of its own, name another or use %s=new", pasteFlag(binding.ID+"="+m.ID), binding.ID)
		return
	}
	detail := ""
	if binding.entry.ID != "" {
		detail = "remembered"
	}
	binding.bind(m, Remembered, detail)
}

// answers reports whether a remembered machine is one that a "new", "tag:" or
// "zone:" entry may keep. "new" is the cure for a machine that cannot be used,
// so it lets go of one that it made itself.
func (b *binder) answers(remembered model.Binding, entry Entry) bool {
	switch m := b.Model.Machines[remembered.Machine]; {
	case m == nil || m.Dying:
		return false
	case entry.By == ByNew:
		return remembered.New && !doomed(m) && len(b.newcomers(m, remembered)) == 0
	default:
		return entry.admits(m)
	}
}

// doomed reports whether Juju will destroy m once its dying units have gone.
func doomed(m *model.Machine) bool {
	return m.GoesWith(func(*model.Unit) bool { return false })
}

func (b *binder) refuseDisagreement(binding *Binding, entries []model.Binding) bool {
	first := entries[0]
	for _, other := range entries[1:] {
		if other.Machine != first.Machine {
			b.refuse(binding, "the record has bundle machine %s as machine %s for %s, but as machine %s for %s", binding.ID,
				first.Machine, diag.Join(first.Applications), other.Machine, diag.Join(other.Applications)).
				Hintf("choose one, as in %s", pasteFlag(binding.ID+"="+first.Machine))
			return true
		}
	}
	return false
}

// mourn deals with a remembered machine that has gone. While any application
// that was on it lives, only the operator or "auto" may replace it.
func (b *binder) mourn(binding *Binding, entry model.Binding) {
	if slices.ContainsFunc(entry.Applications, func(name string) bool {
		app := b.Model.Applications[name]
		return app != nil && !app.Dying
	}) {
		binding.lost = &entry
	}
	binding.Detail = fmt.Sprintf("machine %s has gone", model.Label(entry.Machine, entry.Hostname))
	if binding.lost == nil {
		b.layout.Forgotten = append(b.layout.Forgotten, entry)
		b.problems.Notef(binding.at(), "bundle machine %s was machine %s, which has gone along with its applications",
			binding.ID, model.Label(entry.Machine, entry.Hostname))
	}
}

// reportLost asks the operator to replace a lost machine. best may be nil.
func (b *binder) reportLost(binding *Binding, best *model.Machine, candidates []*model.Machine) {
	lost := binding.lost
	p := b.refuse(binding, "bundle machine %s was machine %s, which has gone; it held %s",
		binding.ID, model.Label(lost.Machine, lost.Hostname), diag.Join(lost.Applications))
	if best == nil {
		p.Hintf("no empty machine fits; name one yourself, or ask for a new one: %s", pasteFlag(binding.ID+"=new"))
	} else {
		p.Hintf("it could be %s, or %s=new; to take the best, add %s", listMachines(candidates), binding.ID, pasteFlag(binding.ID+"="+best.ID))
	}
}

// newcomers returns the applications that came to a remembered machine after
// the bundle's own had left it.
func (b *binder) newcomers(m *model.Machine, entry model.Binding) []string {
	var names []string
	for _, u := range m.AllUnits() {
		name := u.Application()
		if b.Bundle.Applications[name] != nil || slices.Contains(entry.Applications, name) {
			return nil
		}
		if !slices.Contains(entry.Others, name) {
			names = append(names, name)
		}
	}
	return natural.Sorted(names)
}

// others returns the applications on a machine that are not the bundle's.
func others(m *model.Machine, of *bundle.Bundle) []string {
	var names []string
	for _, u := range m.AllUnits() {
		if of.Applications[u.Application()] == nil {
			names = append(names, u.Application())
		}
	}
	return natural.Sorted(names)
}

func (b *binder) isRemembered(binding *Binding) bool {
	return slices.ContainsFunc(b.Model.Record.BindingsFor(binding.ID, binding.Applications), func(e model.Binding) bool {
		return e.Machine == binding.Machine.ID
	})
}

// doubtRecord refuses a record that the live units contradict: one that leaves
// more of them misplaced than another binding would.
func (b *binder) doubtRecord(seats *seating) {
	if len(seats.misplaced) == 0 || b.problems.Errors() > 0 {
		return
	}
	var doubted []*Binding
	bound := b.boundMachines()
	for _, binding := range b.layout.Bindings {
		if (binding.Reason == Remembered && !b.confirmed(binding)) || binding.Reason == Inferred {
			doubted = append(doubted, binding)
			delete(bound, binding.ID)
		}
	}
	var moved []*Binding
	var entries []string
	for i, m := range b.newInference(doubted, bound).best() {
		if binding := doubted[i]; m != nil {
			bound[binding.ID] = m
			if m != binding.Machine && binding.Reason == Remembered {
				moved, entries = append(moved, binding), append(entries, binding.ID+"="+m.ID)
			}
		}
	}
	if len(moved) == 0 || len(b.seat(bound).misplaced) >= len(seats.misplaced) {
		return
	}
	for _, binding := range moved {
		b.problems.Errorf(binding.at(), "the record has bundle machine %s as machine %s, but its units are on machine %s",
			binding.ID, binding.Machine, bound[binding.ID]).
			Hintf("to follow the units, add %s; to keep the record, use %s=%s", pasteFlag(entries...), binding.ID, binding.Machine.ID)
	}
}

// confirmed reports whether the operator's "existing" says what the record does.
func (b *binder) confirmed(binding *Binding) bool {
	return (b.Map.Existing || binding.spec.InModel) && binding.Machine.ID == binding.ID
}

// reserve marks the machines that "auto", "tag:" and "zone:" must pass over.
func (b *binder) reserve() {
	b.reserved = map[string]string{}
	for id, entries := range b.Model.Record.Bindings {
		for _, entry := range entries {
			own := b.bindingOf[id]
			if own == nil || !slices.ContainsFunc(entry.Applications, func(name string) bool { return slices.Contains(own.Applications, name) }) {
				b.reserved[entry.Machine] = "is remembered for another bundle"
			}
		}
	}
	for _, machines := range b.Model.Record.Created {
		for _, id := range machines {
			b.reserved[id] = "was made for another unit"
		}
	}
	for id := range b.layout.spares.awaited {
		b.reserved[id] = "was asked for by an interrupted run"
	}
	for _, binding := range b.layout.Bindings {
		if binding.Machine != nil {
			b.reserved[binding.Machine.ID] = "is bundle machine " + binding.ID
		}
	}
}
