package plan

import (
	"slices"

	"github.com/juju-bundler/juju-bundler/internal/diag"
	"github.com/juju-bundler/juju-bundler/internal/filter"
	"github.com/juju-bundler/juju-bundler/internal/record"
)

// This file decides which of a run's sources stands for each one on record.

// What can stand for a recorded source, other than a given one.
const (
	noStandIn = -1
	// retired means that a placeholder does.
	retired = -2
)

// findStandIns returns, for each recorded source, the position of the given one
// that stands for it, or noStandIn, or retired. atRisk is what a prune would remove.
func findStandIns(recorded, given []record.Source, stubs placeholders, atRisk []diag.Supply) []int {
	standIns := slices.Repeat([]int{noStandIn}, len(recorded))
	// namesake holds the recorded source that each given one has been matched to by name.
	namesake := map[int]record.Source{}
	match := func(fits func(old record.Source, j int) bool, exclusive bool) {
		for i, old := range recorded {
			for j := range given {
				_, taken := namesake[j]
				if standIns[i] != noStandIn || (exclusive && taken) || !fits(old, j) {
					continue
				}
				standIns[i] = j
				if exclusive {
					namesake[j] = old
				}
			}
		}
	}
	sameName := func(old record.Source, j int) bool { return old.Kind == given[j].Kind && old.Name == given[j].Name }
	// Files in different directories can have one name, so contents decide first.
	match(func(old record.Source, j int) bool {
		return sameName(old, j) && len(filter.Among(supplied(old), supplied(given[j]))) > 0
	}, true)
	match(func(old record.Source, j int) bool {
		return sameName(old, j) && len(supplied(old))+len(supplied(given[j])) == 0
	}, true)
	// The name alone decides only if none of that name is missing, since it could be any of them.
	match(func(old record.Source, j int) bool {
		return sameName(old, j) && countNamesakes(given, old) >= countNamesakes(recorded, old)
	}, true)
	// Then a source may stand for one of another name, by supplying some of the same.
	match(func(old record.Source, j int) bool {
		shared := filter.Among(supplied(old), supplied(given[j]))
		if slices.ContainsFunc(shared, isObject) {
			return true
		}
		// Any overlay may set a number of units, so that is weak evidence. It does not count
		// for a source that is on record itself, nor where it would let a whole object go.
		_, onRecord := namesake[j]
		if onRecord || slices.ContainsFunc(filter.Among(supplied(old), atRisk), isObject) {
			return false
		}
		return len(shared) > 1 || len(filter.Without(shared, atRisk)) == 1
	}, false)
	match(func(old record.Source, j int) bool { return len(supplied(old)) == 0 && given[j].Kind == old.Kind }, true)
	return matchPlaceholders(recorded, standIns, stubs)
}

func countNamesakes(sources []record.Source, of record.Source) int {
	return len(filter.Keep(sources, func(s record.Source) bool { return s.Kind == of.Kind && s.Name == of.Name }))
}

// matchPlaceholders lets each placeholder stand for one missing source: the one of its own
// name, or any if there are enough to go round that are not standing.
func matchPlaceholders(recorded []record.Source, standIns []int, stubs placeholders) []int {
	standIns, unused := slices.Clone(standIns), slices.Clone(stubs.given)
	var missing []int
	for i, old := range recorded {
		if standIns[i] != noStandIn {
			continue
		}
		if j := slices.Index(unused, old.Name); j >= 0 {
			standIns[i], unused = retired, slices.Delete(unused, j, j+1)
		} else {
			missing = append(missing, i)
		}
	}
	if len(missing) <= len(filter.Without(unused, stubs.standing)) {
		for _, i := range missing {
			standIns[i] = retired
		}
	}
	return standIns
}
