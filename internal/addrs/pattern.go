package addrs

import (
	"errors"
	"strings"
)

// A Pattern matches addresses that have no instance keys. In it, * stands for any run of characters.
type Pattern struct {
	// parts is the text between the stars.
	parts []string
}

// NewPattern takes any text. Use ValidatePattern to refuse text that could never match.
func NewPattern(text string) Pattern { return Pattern{parts: strings.Split(text, "*")} }

// ValidatePattern returns an error that completes a sentence which begins with the name of the argument.
func ValidatePattern(pattern string) error {
	switch {
	case pattern == "":
		return errors.New("must not be empty")
	case strings.ContainsAny(pattern, "[]"):
		return errors.New("must not have an instance key: " +
			"a pattern matches a whole block, so leave out the brackets and what is in them")
	case strings.ContainsAny(pattern, "\"' \t\r\n"):
		return errors.New("must be an address such as module.vpc.aws_route.nat, without quotes or spaces")
	}
	return nil
}

// Covers reports whether the pattern matches an address, or the address of a module that contains it.
func (p Pattern) Covers(address string) bool {
	for rest := address; strings.HasPrefix(rest, "module."); {
		_, after, _ := strings.Cut(strings.TrimPrefix(rest, "module."), ".")
		if after != "" && p.Matches(address[:len(address)-len(after)-1]) {
			return true
		}
		rest = after
	}
	return p.Matches(address)
}

// Matches reports whether the pattern matches the whole address.
func (p Pattern) Matches(address string) bool {
	rest, begins := strings.CutPrefix(address, p.parts[0])
	if !begins || len(p.parts) == 1 {
		return begins && rest == ""
	}
	for _, part := range p.parts[1 : len(p.parts)-1] {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			return false
		}
	}
	return strings.HasSuffix(rest, p.parts[len(p.parts)-1])
}
