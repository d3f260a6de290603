// Package lists has the few functions on slices that guard needs in many places, and that package slices lacks.
package lists

import "slices"

// Map returns what convert makes of each element.
func Map[T, U any](all []T, convert func(T) U) []U {
	converted := make([]U, len(all))
	for i, one := range all {
		converted[i] = convert(one)
	}
	return converted
}

// Filter returns the elements to keep in a new slice, which is nil if there are none.
func Filter[T any](all []T, keep func(T) bool) (kept []T) {
	for _, one := range all {
		if keep(one) {
			kept = append(kept, one)
		}
	}
	return kept
}

// Distinct keeps the first of equal elements, wherever the others are. Like slices.Compact, it overwrites its argument.
func Distinct[T comparable](all []T) []T { return DistinctBy(all, func(one T) T { return one }) }

// DistinctBy is Distinct for elements that count as equal if their keys are.
func DistinctBy[T any, K comparable](all []T, keyOf func(T) K) []T {
	seen := make(map[K]bool, len(all))
	return slices.DeleteFunc(all, func(one T) bool {
		key := keyOf(one)
		isRepeat := seen[key]
		seen[key] = true
		return isRepeat
	})
}

// GroupBy puts the elements that have one key together. The groups are in the order of their first elements.
func GroupBy[T any, K comparable](all []T, keyOf func(T) K) (groups [][]T) {
	positions := map[K]int{}
	for _, one := range all {
		key := keyOf(one)
		if _, exists := positions[key]; !exists {
			positions[key], groups = len(groups), append(groups, nil)
		}
		groups[positions[key]] = append(groups[positions[key]], one)
	}
	return groups
}
