package placement

import (
	"fmt"
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/assign"
	"github.com/juju-bundler/juju-bundler/internal/model"
)

// inference is the assignment problem behind byInference. Its rows are bundle
// machines, and its columns are the hosts that hold their units. Rows that are
// alike share a class, and so do columns, so that each pair is scored once.
type inference struct {
	in      *input
	rows    []decision
	columns []*model.Machine

	rowClass    []*demandClass
	columnClass []*supplyClass
	columnOf    map[*model.Machine]int
}

type demandClass struct {
	demand demand
	filter Entry
	// suitable holds the columns that the bundle machine's own constraints allow.
	suitable columnSet
	// scores leaves out the classes that score nothing.
	scores map[*supplyClass]int64
}

// supplyClass counts the units on a host that are evidence. Dying units still
// show where a machine was, but they count for less: alive leaves them out.
type supplyClass struct {
	alive, all demand
}

func (s *supplyClass) score(d demand) int64 {
	return int64(d.metBy(s.alive) + d.metBy(s.all))
}

// newInference sets the problem for some decisions, given the machines of the others.
func newInference(in *input, rows []decision, mapped map[string]*model.Machine) inference {
	inf := inference{in: in, rows: rows, columnOf: map[*model.Machine]int{}}
	if len(rows) == 0 {
		return inf
	}
	inf.columns, inf.columnClass = hostsWithEvidence(in, mapped)
	meeting, listed := map[need][]*supplyClass{}, map[*supplyClass]bool{}
	for column, class := range inf.columnClass {
		inf.columnOf[inf.columns[column]] = column
		if listed[class] {
			continue
		}
		listed[class] = true
		for n := range class.all {
			meeting[n] = append(meeting[n], class)
		}
	}
	// Rows stay alike unless their constraints tell the hosts apart.
	type classKey struct {
		wants    string
		suitable columnSet
	}
	classes, suitableFor := map[classKey]*demandClass{}, map[string]columnSet{}
	for _, row := range rows {
		asked := row.of.spec.Constraints.Value
		if _, known := suitableFor[asked.String()]; !known {
			suitableFor[asked.String()] = inf.suitableColumns(hardwareOf(asked))
		}
		key := classKey{fmt.Sprint(row.of.demand, row.entry.By, row.entry.Value), suitableFor[asked.String()]}
		if classes[key] == nil {
			classes[key] = newDemandClass(row, key.suitable, meeting)
		}
		inf.rowClass = append(inf.rowClass, classes[key])
	}
	return inf
}

// columnSet has a byte for each column, which is 1 for a member. As a string, it can be a key.
type columnSet string

// suitableColumns returns them all if no host has the hardware, since it then says nothing.
func (inf inference) suitableColumns(needed hardware) columnSet {
	anyFits := slices.ContainsFunc(inf.columns, needed.fits)
	set := make([]byte, len(inf.columns))
	for column, m := range inf.columns {
		if !anyFits || needed.fits(m) {
			set[column] = 1
		}
	}
	return columnSet(set)
}

// hostsWithEvidence returns the unmapped hosts that hold evidence, and the class of each.
func hostsWithEvidence(in *input, mapped map[string]*model.Machine) (hosts []*model.Machine, classOf []*supplyClass) {
	taken := make(map[*model.Machine]bool, len(mapped))
	for _, m := range mapped {
		taken[m] = true
	}
	isEvidence := evidenceTest(in, mapped)
	isLiveEvidence := func(u *model.Unit) bool { return !u.Dying && isEvidence(u) }
	classes := map[string]*supplyClass{}
	for _, m := range in.hosts {
		if m.Dying || taken[m] {
			continue
		}
		class := &supplyClass{all: supplyAt(in.req.Model, m, isEvidence), alive: supplyAt(in.req.Model, m, isLiveEvidence)}
		if len(class.all) == 0 {
			continue
		}
		key := fmt.Sprint(class.all, "/", class.alive)
		if classes[key] == nil {
			classes[key] = class
		}
		hosts = append(hosts, m)
		classOf = append(classOf, classes[key])
	}
	return hosts, classOf
}

// newDemandClass scores a row against the classes that meet any of its needs.
func newDemandClass(row decision, suitable columnSet, meeting map[need][]*supplyClass) *demandClass {
	class := &demandClass{demand: row.of.demand, filter: row.entry, suitable: suitable, scores: map[*supplyClass]int64{}}
	for n := range class.demand {
		for _, supply := range meeting[n] {
			class.scores[supply] = supply.score(class.demand)
		}
	}
	return class
}

// score measures the evidence that a host holds for a demand.
func (inf inference) score(d demand, m *model.Machine) int64 {
	column, isColumn := inf.columnOf[m]
	if !isColumn {
		return 0
	}
	return inf.columnClass[column].score(d)
}

// cost makes an assignment cheapest if it accounts for the most units, and among
// those has the most favour. No pair has more than mostFavour.
func (inf inference) cost(class *demandClass, column int, favour func() int64) int64 {
	var cost int64
	if column != assign.None {
		cost = -(int64(len(inf.rows))*inf.mostFavour() + 1) * class.scores[inf.columnClass[column]]
		if cost == 0 || !class.filter.admits(inf.columns[column]) {
			return assign.Forbidden
		}
	}
	return cost - favour()
}

// favourOfFit outweighs a favour of one for every row.
func (inf inference) favourOfFit() int64 { return int64(len(inf.rows)) + 1 }
func (inf inference) mostFavour() int64  { return inf.favourOfFit() + 1 }

func oneIf(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

// best returns each row's host, or nil. Between hosts with the same units, one that
// meets the bundle machine's constraints wins, and then one that bears a bundle
// machine's number. Rows that are alike take their hosts in natural order.
func (inf inference) best() []*model.Machine {
	best := make([]*model.Machine, len(inf.rows))
	if len(inf.columns) == 0 {
		return best
	}
	hasBundleID := make([]bool, len(inf.columns))
	for column, m := range inf.columns {
		hasBundleID[column] = inf.in.machineNamed[m.ID] != nil
	}
	cost := func(class *demandClass, column int) int64 {
		return inf.cost(class, column, func() int64 {
			if column == assign.None {
				return 0
			}
			return inf.favourOfFit()*int64(class.suitable[column]) + oneIf(hasBundleID[column])
		})
	}
	for row, column := range assign.Solve(inf.rowClass, len(inf.columns), cost) {
		if column != assign.None {
			best[row] = inf.columns[column]
		}
	}
	return best
}

// rowOutcome is all of a row that bears on where new units go.
type rowOutcome struct {
	class *demandClass
	// ifUnmapped describes the machine that would be made for it, and its units.
	ifUnmapped string
}

// ambiguous reports whether an assignment as good as best would send other new
// units to some machine. It solves again, favouring every pair that would.
func (inf inference) ambiguous(best []*model.Machine) bool {
	if !slices.ContainsFunc(inf.in.apps, (*appSlots).mayGrow) {
		return false
	}
	unitsAdded := inf.unitsAdded()
	outcomes := make([]rowOutcome, len(inf.rows))
	addedOn, made := make([]string, len(inf.columns)), map[string]bool{"": true}
	for row, class := range inf.rowClass {
		outcomes[row].class = class
		if added := unitsAdded(class, assign.None); added != "" {
			spec := inf.rows[row].of.spec
			outcomes[row].ifUnmapped = fmt.Sprint(added, spec.Base.Value, spec.Constraints.Value)
		}
		if best[row] == nil {
			made[outcomes[row].ifUnmapped] = true
		} else {
			column := inf.columnOf[best[row]]
			addedOn[column] = unitsAdded(class, column)
		}
	}
	differs := func(row rowOutcome, column int) bool {
		if column == assign.None {
			return !made[row.ifUnmapped]
		}
		return unitsAdded(row.class, column) != addedOn[column]
	}
	cost := func(row rowOutcome, column int) int64 {
		return inf.cost(row.class, column, func() int64 { return oneIf(differs(row, column)) })
	}
	for row, column := range assign.Solve(outcomes, len(inf.columns), cost) {
		if differs(outcomes[row], column) {
			return true
		}
	}
	return false
}

// unitsAdded returns a function that describes the new units that a row would
// bring to a column, or to a new machine for assign.None. It remembers its answers.
func (inf inference) unitsAdded() func(class *demandClass, column int) string {
	type pair struct {
		demand *demandClass
		supply *supplyClass
	}
	known, nothing := map[pair]string{}, &supplyClass{}
	return func(class *demandClass, column int) string {
		p := pair{class, nothing}
		if column != assign.None {
			p.supply = inf.columnClass[column]
		}
		if added, found := known[p]; found {
			return added
		}
		unmet := demand{}
		for n, count := range class.demand {
			missing := count - p.supply.alive[n]
			if missing > 0 && inf.in.appNamed[n.application].mayGrow() {
				unmet[n] = missing
			}
		}
		known[p] = unmet.String()
		return known[p]
	}
}
