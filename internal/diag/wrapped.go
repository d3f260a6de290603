package diag

import (
	"strings"
	"unicode"
)

// A Wrapping is what a shell or a wrapper left around a value. It reads as the end of "the value holds ...".
type Wrapping string

// The wrappings that Unwrap finds. Quotes are named where there are both.
const (
	LiteralQuotes Wrapping = "literal quotes"
	OuterSpaces   Wrapping = "spaces at its start or end"
)

// Unwrap returns a name without the quotes and spaces around it, and which it found, if any.
// It is for names such as regions, in which neither can be meant.
func Unwrap(name string) (bare string, found Wrapping) {
	const quotes = "\"'`“”‘’\\"
	bare = strings.TrimFunc(name, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(quotes, r) })
	switch bare {
	case name:
		return name, ""
	case strings.TrimSpace(name):
		return bare, OuterSpaces
	default:
		return bare, LiteralQuotes
	}
}
