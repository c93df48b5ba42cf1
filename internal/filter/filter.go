// Package filter picks items out of a slice, and leaves the slice as it is.
package filter

import "slices"

// Keep returns the items that pass a test, in order. It is nil if none does.
func Keep[T any](items []T, passes func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if passes(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Without returns the items that are not among the unwanted ones.
func Without[T comparable](items, unwanted []T) []T {
	set := SetOf(unwanted)
	return Keep(items, func(item T) bool { return !set[item] })
}

// Among returns the items that are among the wanted ones.
func Among[T comparable](items, wanted []T) []T {
	set := SetOf(wanted)
	return Keep(items, func(item T) bool { return set[item] })
}

// Overlap reports whether two slices have an item in common.
func Overlap[T comparable](a, b []T) bool {
	return slices.ContainsFunc(a, func(item T) bool { return slices.Contains(b, item) })
}

// SetOf returns a map that is true for each item.
func SetOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// Split returns the items that pass a test, and the others.
func Split[T any](items []T, passes func(T) bool) (passed, others []T) {
	for _, item := range items {
		if passes(item) {
			passed = append(passed, item)
		} else {
			others = append(others, item)
		}
	}
	return passed, others
}
