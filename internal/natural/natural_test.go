package natural_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/juju-bundler/juju-bundler/internal/natural"
)

func TestCompareReadsDigitsAsNumbers(t *testing.T) {
	ordered := []string{"", "0", "0/lxd/2", "0/lxd/10", "01", "1", "2", "10", "99999999999999999999", "db", "db-a", "db/2", "db/10", "db2"}
	for i, a := range ordered {
		for j, b := range ordered {
			if got, want := natural.Compare(a, b), cmp.Compare(i, j); got != want {
				t.Errorf("Compare(%q, %q) = %d, want %d", a, b, got, want)
			}
		}
	}
}

func TestSortedDropsRepeatsAndLeavesItsArgument(t *testing.T) {
	names := []string{"10", "9", "10"}
	if got := natural.Sorted(names); !slices.Equal(got, []string{"9", "10"}) || names[0] != "10" {
		t.Errorf("got %q from %q", got, names)
	}
}

func TestAllWalksInOrderAndStops(t *testing.T) {
	var got []int
	for key, value := range natural.All(map[string]int{"a10": 3, "a9": 2, "a1": 1, "b": 4}) {
		if key == "b" {
			break
		}
		got = append(got, value)
	}
	if !slices.Equal(got, []int{1, 2, 3}) {
		t.Errorf("got %v", got)
	}
}
