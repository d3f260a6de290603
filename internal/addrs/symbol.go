package addrs

import "strings"

// A Kind is a namespace of a module, spelt as the prefix of its addresses.
type Kind string

// The kinds of thing that an expression can refer to.
const (
	Managed    Kind = ""
	Data       Kind = "data."
	Ephemeral  Kind = "ephemeral."
	InputValue Kind = "var."
	LocalValue Kind = "local."
	ModuleCall Kind = "module."
)

// Output is the kind of an output in an address that a user gives. No expression can refer to one in this way.
const Output Kind = "output."

// A Symbol names something in a module. A resource's Name is its type, a dot and its name.
type Symbol struct {
	Kind Kind
	Name string
}

func (s Symbol) String() string { return string(s.Kind) + s.Name }

// Type returns the type of a resource, such as aws_vpc.
func (s Symbol) Type() string {
	typeName, _, _ := strings.Cut(s.Name, ".")
	return typeName
}

// IsCall reports whether the symbol is a module call.
func (s Symbol) IsCall() bool { return s.Kind == ModuleCall }
