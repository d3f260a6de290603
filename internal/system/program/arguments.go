package program

import (
	"strings"
)

// Arguments are those of one of the engine's commands, after its name.
type Arguments []string

// An Option is an argument that has a value, without its dashes.
type Option struct{ Name, Value string }

// Options returns each use of the named options, in their order, whether an equals sign or a space precedes the value.
func (a Arguments) Options(names ...string) []Option {
	var found []Option
	for i, argument := range a {
		flag, value, hasValue := strings.Cut(argument, "=")
		if !hasValue && i+1 < len(a) {
			value, hasValue = a[i+1], true
		}
		for _, name := range names {
			if hasValue && (flag == "-"+name || flag == "--"+name) {
				found = append(found, Option{name, value})
			}
		}
	}
	return found
}

// Value returns the value that the last use of an option gives, or "".
func (a Arguments) Value(name string) string {
	if given := a.Options(name); len(given) > 0 {
		return given[len(given)-1].Value
	}
	return ""
}
