// Package assign solves the assignment problem: give each row a column of its
// own, or none, at the least total cost.
package assign

import "math"

const (
	// Forbidden is the cost of a pair that may not be chosen.
	Forbidden = math.MaxInt64
	// None is the column of a row that got none.
	None = -1
)

// Solve returns the column of each row. cost(row, None) is the price of leaving
// a row out, and must not be Forbidden. Among equally cheap answers, earlier
// rows get earlier columns.
//
// It is the Hungarian method by shortest augmenting paths. That takes
// rows² × columns steps at worst, and rows × columns when rows seldom compete.
func Solve(rows, columns int, cost func(row, column int) int64) []int {
	s := newSolver(rows, columns, cost)
	for row := range rows {
		s.augment(row)
	}
	for row, column := range s.columnOf {
		if column >= columns {
			s.columnOf[row] = None
		}
	}
	return s.columnOf
}

// solver gives each row one more column, which only it can take, for being
// left out. So every row can always be placed.
type solver struct {
	columns             int
	cost                func(row, column int) int64
	rowPrice, colPrice  []int64
	columnOf, rowOf     []int
	distance            []int64
	cameFrom, unreached []int
}

func newSolver(rows, columns int, cost func(row, column int) int64) *solver {
	all := rows + columns
	s := &solver{
		columns: columns, cost: cost,
		rowPrice: make([]int64, rows), colPrice: make([]int64, all),
		columnOf: make([]int, rows), rowOf: make([]int, all),
		distance: make([]int64, all), cameFrom: make([]int, all), unreached: make([]int, 0, all),
	}
	for column := range s.rowOf {
		s.rowOf[column] = None
	}
	return s
}

// augment places one more row, moving others along the cheapest path.
func (s *solver) augment(start int) {
	s.unreached = s.unreached[:0]
	for column := range s.columns {
		s.distance[column] = Forbidden
		s.unreached = append(s.unreached, column)
	}
	var reached []int
	var length int64
	for row := start; row != None; {
		column := s.nearest(row, length)
		reached = append(reached, column)
		length, row = s.distance[column], s.rowOf[column]
	}
	s.rowPrice[start] += length
	for _, column := range reached {
		if row := s.rowOf[column]; row != None {
			s.rowPrice[row] += length - s.distance[column]
			s.colPrice[column] -= length - s.distance[column]
		}
	}
	for column, row := reached[len(reached)-1], None; row != start; {
		row = s.cameFrom[column]
		s.rowOf[column] = row
		s.columnOf[row], column = column, s.columnOf[row]
	}
}

// nearest extends the search through row, which lies at the given length, and
// takes the closest column out of the unreached ones.
func (s *solver) nearest(row int, length int64) int {
	own := s.columns + row
	s.distance[own] = Forbidden
	s.unreached = append(s.unreached, own)
	best := 0
	for i, column := range s.unreached {
		cost := int64(Forbidden)
		if column < s.columns {
			cost = s.cost(row, column)
		} else if column == own {
			cost = s.cost(row, None)
		}
		if cost != Forbidden {
			if d := length + cost - s.rowPrice[row] - s.colPrice[column]; d < s.distance[column] {
				s.distance[column], s.cameFrom[column] = d, row
			}
		}
		if s.closer(column, s.unreached[best]) {
			best = i
		}
	}
	column := s.unreached[best]
	s.unreached = append(s.unreached[:best], s.unreached[best+1:]...)
	return column
}

// closer prefers a free column at equal distance: it ends the search, which
// keeps a crowd of identical machines cheap.
func (s *solver) closer(a, b int) bool {
	if s.distance[a] != s.distance[b] {
		return s.distance[a] < s.distance[b]
	}
	return s.rowOf[a] == None && s.rowOf[b] != None
}
