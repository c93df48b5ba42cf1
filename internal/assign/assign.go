// Package assign solves the assignment problem: give each row a column of its
// own, or none, at the least total cost.
package assign

import (
	"math"
	"slices"
)

const (
	// Forbidden is the cost of a pair that may not be chosen.
	Forbidden = math.MaxInt64
	// None is the column of a row that got none.
	None = -1
)

// Solve returns the column of each row. cost(row, None) is the price of leaving
// a row out, and must not be Forbidden. Equal rows take their columns in order,
// and of columns that cost every row the same, the first are taken.
//
// Equal rows are placed together, and so are such columns. A crowd of identical
// machines therefore costs time in proportion to its size.
func Solve[R comparable](rows []R, columns int, cost func(row R, column int) int64) []int {
	var distinct []R
	kinds := map[R]*kind{}
	for _, row := range rows {
		if kinds[row] == nil {
			kinds[row], distinct = &kind{}, append(distinct, row)
		}
		kinds[row].waiting++
	}
	pools := poolColumns(distinct, columns, cost)
	queue := make([]*kind, len(distinct))
	for i, row := range distinct {
		queue[i] = kinds[row]
		queue[i].connect(pools, func(column int) int64 { return cost(row, column) })
	}
	// When the choosiest go first, few of those placed later displace anyone.
	slices.SortStableFunc(queue, func(a, b *kind) int { return len(a.edges) - len(b.edges) })
	var s search
	for _, k := range queue {
		for k.waiting > 0 {
			s.place(k)
		}
	}
	for i := range pools {
		for _, h := range pools[i].holdings {
			h.kind.won = append(h.kind.won, h)
		}
	}
	picks := make([]int, len(rows))
	for i, row := range rows {
		picks[i] = kinds[row].deal()
	}
	return picks
}

// poolColumns gathers the columns that no row can tell apart. Each row in turn
// splits the classes that those before it have left.
func poolColumns[R any](rows []R, columns int, cost func(row R, column int) int64) []pool {
	type split struct {
		class int
		cost  int64
	}
	classOf, classes, splits := make([]int, columns), 0, map[split]int{}
	for _, row := range rows {
		clear(splits)
		for column, class := range classOf {
			s := split{class, cost(row, column)}
			if s.cost == Forbidden {
				continue
			}
			if splits[s] == 0 {
				classes++
				splits[s] = classes
			}
			classOf[column] = splits[s]
		}
	}
	var pools []pool
	position := map[int]int{}
	for column, class := range classOf {
		i, known := position[class]
		if !known {
			i, position[class], pools = len(pools), len(pools), append(pools, pool{})
		}
		pools[i].columns = append(pools[i].columns, column)
		pools[i].free++
	}
	return pools
}

func (k *kind) connect(pools []pool, cost func(column int) int64) {
	for i := range pools {
		if c := cost(pools[i].columns[0]); c != Forbidden {
			k.edges = append(k.edges, edge{&pools[i], c})
		}
	}
	// A pool of its own, for being left out, means that every row finds a place.
	k.edges = append(k.edges, edge{&pool{free: k.waiting}, cost(None)})
}

// deal hands out the earliest column that the kind has won and not yet used.
func (k *kind) deal() int {
	var best *holding
	for _, h := range k.won {
		if h.count > 0 && (best == nil || h.pool.columns[0] < best.pool.columns[0]) {
			best = h
		}
	}
	if best == nil {
		return None
	}
	column := best.pool.columns[0]
	best.count, best.pool.columns = best.count-1, best.pool.columns[1:]
	return column
}
