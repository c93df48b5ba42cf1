// Package natural orders names as people do: "db/2" before "db/10". Walks over
// maps go through it, so that equal input gives equal output.
package natural

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
)

// Compare orders a and b, reading runs of digits as numbers.
func Compare(a, b string) int {
	x, y := a, b
	for x != "" && y != "" {
		i, j := digits(x), digits(y)
		if i == 0 || j == 0 {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			x, y = x[1:], y[1:]
			continue
		}
		m, n := strings.TrimLeft(x[:i], "0"), strings.TrimLeft(y[:j], "0")
		if m != n {
			return cmp.Or(cmp.Compare(len(m), len(n)), cmp.Compare(m, n))
		}
		x, y = x[i:], y[j:]
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(a, b))
}

func digits(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

// Sorted returns the distinct names in order.
func Sorted(names []string) []string {
	return slices.Compact(slices.SortedFunc(slices.Values(names), Compare))
}

// Keys returns the keys of m in order.
func Keys[V any](m map[string]V) []string {
	return slices.SortedFunc(maps.Keys(m), Compare)
}

// All walks m in the order of its keys.
func All[V any](m map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, key := range Keys(m) {
			if !yield(key, m[key]) {
				return
			}
		}
	}
}
