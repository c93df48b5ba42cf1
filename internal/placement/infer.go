package placement

import (
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/assign"
	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// inferRest binds the open machines to where their units already are.
func (b *binder) inferRest() {
	open := slices.DeleteFunc(slices.Clone(b.layout.Bindings), func(binding *Binding) bool { return !binding.open() })
	in := b.newInference(open, b.boundMachines())
	best := in.best()
	var ids, entries []string
	for i, m := range best {
		switch binding := open[i]; {
		case m == nil:
		case binding.lost != nil && !b.Map.Auto:
			b.reportLost(binding, m, []*model.Machine{m})
		default:
			binding.bind(m, Inferred, "its units are there")
			ids, entries = append(ids, binding.ID), append(entries, binding.ID+"="+m.ID)
		}
	}
	if len(ids) > 0 && in.ambiguous(best) {
		b.problems.Errorf(b.bindingOf[ids[0]].at(),
			"the live units fit bundle machines %s in more than one way, and the choice decides where new units go", diag.Join(ids)).
			Hintf("say which, as in %s", pasteFlag(entries...))
		for _, id := range ids {
			b.bindingOf[id].Detail = "one of several ways that its units fit"
		}
	}
}

// inference matches bundle machines (rows) to the hosts that hold their units
// (columns). Alike rows, and alike columns, share a class that is scored once.
type inference struct {
	*binder
	rows     []*Binding
	columns  []*model.Machine
	rowClass []*demandClass
	colClass []*supplyClass
}

type demandClass struct {
	demand demand
	filter Entry
	score  map[*supplyClass]int64
	work   map[*supplyClass]string
}

type supplyClass struct {
	// alive leaves out the dying units. They still show where a machine was,
	// but count for less.
	alive, all demand
}

func (b *binder) newInference(rows []*Binding, bound map[string]*model.Machine) *inference {
	in := &inference{binder: b, rows: rows}
	if len(rows) == 0 {
		return in
	}
	meets := in.addColumns(bound)
	classes := map[string]*demandClass{}
	for _, row := range rows {
		key := fmt.Sprint(row.demand, row.entry.By, row.entry.Value)
		if classes[key] == nil {
			classes[key] = newDemandClass(row, meets)
		}
		in.rowClass = append(in.rowClass, classes[key])
	}
	return in
}

// addColumns takes the unbound hosts that hold evidence, and returns the
// classes that meet each need.
func (in *inference) addColumns(bound map[string]*model.Machine) map[need][]*supplyClass {
	taken := map[*model.Machine]bool{}
	for _, m := range bound {
		taken[m] = true
	}
	evidence := in.evidence(bound)
	classes, meets := map[string]*supplyClass{}, map[need][]*supplyClass{}
	for _, m := range in.hosts {
		if m.Dying || taken[m] {
			continue
		}
		class := &supplyClass{
			all:   in.supplyAt(m, evidence),
			alive: in.supplyAt(m, func(u *model.Unit) bool { return !u.Dying && evidence(u) }),
		}
		if len(class.all) == 0 {
			continue
		}
		key := fmt.Sprint(class.all, "/", class.alive)
		if classes[key] == nil {
			classes[key] = class
			for n := range class.all {
				meets[n] = append(meets[n], class)
			}
		}
		in.columns, in.colClass = append(in.columns, m), append(in.colClass, classes[key])
	}
	return meets
}

func newDemandClass(row *Binding, meets map[need][]*supplyClass) *demandClass {
	d := row.demand
	class := &demandClass{demand: d, filter: row.entry, score: map[*supplyClass]int64{}, work: map[*supplyClass]string{}}
	for n := range d {
		for _, supply := range meets[n] {
			class.score[supply] = int64(d.metBy(supply.alive) + d.metBy(supply.all))
		}
	}
	return class
}

// cost makes a matching cheapest if it accounts for the most units, and among
// those has the most favoured pairs.
func (in *inference) cost(class *demandClass, column int, favoured func() bool) int64 {
	var cost int64
	if column != assign.None {
		cost = -int64(len(in.rows)+1) * class.score[in.colClass[column]]
		if cost == 0 || !class.filter.admits(in.columns[column]) {
			return assign.Forbidden
		}
	}
	if favoured() {
		cost--
	}
	return cost
}

// best returns each row's machine, or nil. Where more hosts fit than there are
// rows, those that bear a bundle machine's number are taken. Alike rows take
// their hosts in natural order.
func (in *inference) best() []*model.Machine {
	best := make([]*model.Machine, len(in.rows))
	if len(in.columns) == 0 {
		return best
	}
	namesake := make([]bool, len(in.columns))
	for i, m := range in.columns {
		namesake[i] = in.bindingOf[m.ID] != nil
	}
	for row, column := range assign.Solve(in.rowClass, len(in.columns), func(class *demandClass, column int) int64 {
		return in.cost(class, column, func() bool { return column != assign.None && namesake[column] })
	}) {
		if column != assign.None {
			best[row] = in.columns[column]
		}
	}
	return best
}

// stake is what a bundle machine means for the plan, wherever it is bound.
type stake struct {
	class *demandClass
	// unbound describes the machine that would be made for it, and its units.
	unbound string
}

// ambiguous reports whether a matching as good as best would send other new
// units to some machine. It solves again, favouring every pair that would.
func (in *inference) ambiguous(best []*model.Machine) bool {
	if !slices.ContainsFunc(in.tenants, func(t *tenant) bool { return t.missing > 0 }) {
		return false
	}
	columnOf := map[*model.Machine]int{}
	for column, m := range in.columns {
		columnOf[m] = column
	}
	stakes := in.stakes()
	workOn, unbound := make([]string, len(in.columns)), map[string]bool{"": true}
	for row, m := range best {
		if m == nil {
			unbound[stakes[row].unbound] = true
		} else {
			workOn[columnOf[m]] = in.work(in.rowClass[row], in.colClass[columnOf[m]])
		}
	}
	differs := func(s stake, column int) bool {
		if column == assign.None {
			return !unbound[s.unbound]
		}
		return in.work(s.class, in.colClass[column]) != workOn[column]
	}
	for row, column := range assign.Solve(stakes, len(in.columns), func(s stake, column int) int64 {
		return in.cost(s.class, column, func() bool { return differs(s, column) })
	}) {
		if differs(stakes[row], column) {
			return true
		}
	}
	return false
}

func (in *inference) stakes() []stake {
	stakes := make([]stake, len(in.rows))
	for row, class := range in.rowClass {
		stakes[row].class = class
		if work, spec := in.work(class, nil), in.rows[row].spec; work != "" {
			stakes[row].unbound = fmt.Sprint(work, spec.Base.Value, spec.Constraints.Value)
		}
	}
	return stakes
}

// work describes the new units that a pair would bring about. supply may be nil.
func (in *inference) work(class *demandClass, supply *supplyClass) string {
	work, known := class.work[supply]
	if !known {
		unmet := demand{}
		for n, count := range class.demand {
			if supply != nil {
				count -= supply.alive[n]
			}
			if count > 0 && in.tenantNamed[n.application].missing > 0 {
				unmet[n] = count
			}
		}
		work = unmet.String()
		class.work[supply] = work
	}
	return work
}
