package addrs

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Parse reads an address as the engines print it. It returns nil for any other text.
func Parse(text string) Address {
	if address, rest := Cut(text); len(rest) == 0 {
		return address
	}
	return nil
}

// Cut is CutTraversal for text, such as aws_vpc.this[0].id. The address is nil if the text is no reference.
func Cut(text string) (Address, hcl.Traversal) {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, nil
	}
	return CutTraversal(traversal)
}

// CutTraversal returns the address that a reference begins with, and what follows it, such as an attribute.
func CutTraversal(rest hcl.Traversal) (Address, hcl.Traversal) {
	var address Address
	for address == nil || address.Last().IsCall() {
		symbol, length := symbolAt(rest)
		if length == 0 {
			break
		}
		step := Step{Symbol: symbol}
		if rest = rest[length:]; len(rest) > 0 {
			if index, isIndex := rest[0].(hcl.TraverseIndex); isIndex {
				step.Key, rest = KeyOf(index.Key), rest[1:]
			}
		}
		address = append(address, step)
	}
	return address, rest
}

// symbolAt returns the symbol that a traversal begins with, and the number of its names. That is 0 if there is none.
func symbolAt(traversal hcl.Traversal) (symbol Symbol, length int) {
	var names []string
	for _, part := range traversal[:min(len(traversal), 3)] {
		if root, isRoot := part.(hcl.TraverseRoot); isRoot {
			names = append(names, root.Name)
		} else if attribute, isAttribute := part.(hcl.TraverseAttr); isAttribute {
			names = append(names, attribute.Name)
		} else {
			break
		}
	}
	if len(names) < 2 {
		return symbol, 0
	}
	switch kind := Kind(names[0] + "."); {
	case kind == InputValue || kind == LocalValue || kind == ModuleCall || kind == Output:
		return Symbol{kind, names[1]}, 2
	case kind != Data && kind != Ephemeral && kind != "resource.":
		return Symbol{Managed, names[0] + "." + names[1]}, 2
	case len(names) < 3:
		return symbol, 0
	case kind == "resource.":
		// The language allows this prefix, so that a type can have any name.
		return Symbol{Managed, names[1] + "." + names[2]}, 3
	default:
		return Symbol{kind, names[1] + "." + names[2]}, 3
	}
}

// BlockOf returns the text of an address without its instance keys.
func BlockOf(text string) string {
	if !strings.Contains(text, "[") {
		return text
	}
	address, _ := Cut(text)
	return address.Block()
}
