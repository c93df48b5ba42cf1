package assign_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/assign"
)

// table holds each row's cost of being left out, and then of each column.
type table [][]int64

func (t table) cost(row, column int) int64 { return t[row][column+1] }

// cheapest tries every assignment.
func (t table) cheapest(rows []int, taken []bool) int64 {
	if len(rows) == 0 {
		return 0
	}
	least := t.cost(rows[0], assign.None) + t.cheapest(rows[1:], taken)
	for column := range taken {
		if cost := t.cost(rows[0], column); !taken[column] && cost != assign.Forbidden {
			taken[column] = true
			least = min(least, cost+t.cheapest(rows[1:], taken))
			taken[column] = false
		}
	}
	return least
}

// randomTable draws from few values at times, so that ties and twins are common.
func randomTable(r *rand.Rand, kinds, columns int) table {
	spread, t := []int64{2, 5, 1000}[r.IntN(3)], make(table, kinds)
	for row := range t {
		t[row] = []int64{r.Int64N(3*spread) - spread}
		for range columns {
			cost := r.Int64N(2*spread) - spread
			if r.IntN(4) == 0 {
				cost = assign.Forbidden
			}
			t[row] = append(t[row], cost)
		}
	}
	return t
}

func TestSolveAgreesWithBruteForce(t *testing.T) {
	for seed := range uint64(5000) {
		r := rand.New(rand.NewPCG(seed, 0))
		columns, rows := r.IntN(7), make([]int, r.IntN(7))
		costs := randomTable(r, 1+r.IntN(6), columns)
		for i := range rows {
			rows[i] = r.IntN(len(costs))
		}
		var total int64
		taken := make([]bool, columns)
		picks := assign.Solve(rows, columns, costs.cost)
		for i, column := range picks {
			if column != assign.None {
				if taken[column] || costs.cost(rows[i], column) == assign.Forbidden {
					t.Fatalf("seed %d: %v is no assignment of rows %v under %v", seed, picks, rows, costs)
				}
				taken[column] = true
			}
			total += costs.cost(rows[i], column)
		}
		if least := costs.cheapest(rows, make([]bool, columns)); total != least {
			t.Fatalf("seed %d: %v costs %d, and the least is %d, for rows %v under %v", seed, picks, total, least, rows, costs)
		}
	}
}

func TestSolveBreaksTiesInOrder(t *testing.T) {
	const no = assign.Forbidden
	for name, test := range map[string]struct {
		costs      table
		rows, want []int
	}{
		"the first columns are taken": {table{{9, 1, 1, 1}}, []int{0, 0}, []int{0, 1}},
		"the last rows are left out":  {table{{9, 1, 1}}, []int{0, 0, 0}, []int{0, 1, assign.None}},
		"order comes before cost":     {table{{9, 3, no, 1, 2}}, []int{0, 0, 0}, []int{0, 2, 3}},
		"kinds take turns at a pool":  {table{{9, 1, 1, 1, 1}, {9, 2, 2, 2, 2}}, []int{0, 1, 0, 1}, []int{0, 1, 2, 3}},
	} {
		if got := assign.Solve(test.rows, len(test.costs[0])-1, test.costs.cost); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestSolveAsksOnceForEqualRows(t *testing.T) {
	const size = 2000
	calls := 0
	assign.Solve(make([]struct{}, size), size, func(_ struct{}, column int) int64 {
		calls++
		return int64(-column % 3)
	})
	if calls > 2*size {
		t.Errorf("asked for %d costs of %d columns", calls, size)
	}
}
