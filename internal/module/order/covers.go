package order

import "strings"

// Covers reports whether a pattern matches an address, or the address of a module that holds it.
func Covers(pattern, address string) bool { return matches(strings.Split(pattern, "*"), address) }
