// Package addrs has the addresses of Terraform's language as typed values, and reads and writes their text.
//
// The address module.net["eu"].aws_subnet.this[0] has two steps. Each step is a Symbol, which names something in one
// module, and a Key, which picks one of its instances. Without its keys, an address is that of a block:
// module.net.aws_subnet.this. A Pattern matches those.
package addrs

import (
	"slices"
	"strings"
)

// A Step is a module call in an address, or what is named at its end.
type Step struct {
	Symbol

	Key Key
	// Every is set where the step stands for all instances. The key then has only its kind.
	Every bool
}

// MayBe reports whether two steps of one name can stand for the same instance.
func (s Step) MayBe(other Step) bool {
	return s.Key.Keying() == other.Key.Keying() && (s.Key == other.Key || s.Every || other.Every)
}

// String writes the step as HCL reads it.
func (s Step) String() string {
	if s.Every {
		return s.Symbol.String()
	}
	return s.Symbol.String() + s.Key.String()
}

// An Address leads from a module to something in or below it. All steps but the last are module calls.
// The empty address is that module itself.
type Address []Step

// String writes the address as HCL reads it.
func (a Address) String() string { return a.join(Step.String) }

// Block returns the address without instance keys.
func (a Address) Block() string { return a.join(func(s Step) string { return s.Symbol.String() }) }

func (a Address) join(text func(Step) string) string {
	parts := make([]string, len(a))
	for i, step := range a {
		parts[i] = text(step)
	}
	return strings.Join(parts, ".")
}

// Last returns what the address leads to.
func (a Address) Last() Step { return a[len(a)-1] }

// Module returns the address of the module instance that has the last step.
func (a Address) Module() Address { return a[:len(a)-1] }

// Type returns the type of the resource that the address leads to.
func (a Address) Type() string { return a.Last().Type() }

// Then returns a longer address.
func (a Address) Then(steps ...Step) Address { return slices.Concat(a, steps) }

// WithoutKey returns the address with no key in its last step.
func (a Address) WithoutKey() Address { return a.Module().Then(Step{Symbol: a.Last().Symbol}) }

// HasKey reports whether any step has a key.
func (a Address) HasKey(key Key) bool {
	return slices.ContainsFunc(a, func(step Step) bool { return step.Key == key })
}

// SharedSteps returns how many steps two addresses begin with alike.
func (a Address) SharedSteps(other Address) int {
	n := 0
	for n < min(len(a), len(other)) && a[n] == other[n] {
		n++
	}
	return n
}

// Covers reports whether another address is this one or is inside it, but for keys that this one leaves out.
// So module.a covers module.a["x"].aws_vpc.this, and module.a["y"] does not.
func (a Address) Covers(other Address) bool {
	return len(a) <= len(other) && slices.EqualFunc(a, other[:len(a)], func(mine, theirs Step) bool {
		return mine.Symbol == theirs.Symbol && (mine.Key == Key{} || mine.Key == theirs.Key)
	})
}

// IsWithin reports whether an address without keys is another, or is inside that module.
func IsWithin(block, outer string) bool { return strings.HasPrefix(block+".", outer+".") }
