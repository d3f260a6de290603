package module

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// A Block is a top-level block that declares something, or a local value.
type Block struct {
	// Body is as the override files leave it. A local value has one argument, named value.
	Body
	// Range is that of the header in the block's own file.
	Range hcl.Range
	// References has all that the block waits for, at any depth. Those of a module block's inputs are not among them,
	// since each input waits on its own.
	References []Reference
	// Definitions has the block as it is written in its own file, and then in each override file.
	Definitions []Definition
}

// A Definition is a top-level block in one file.
type Definition struct {
	*hcl.Block

	File *File
}

// A Condition is a validation, precondition, postcondition or assert block.
type Condition struct {
	// Type is the type of the block.
	Type string
	// Test is the argument condition. Message is error_message, and is nil if the block lacks it.
	Test, Message *Argument
}

var conditionTypes = []string{"validation", "precondition", "postcondition", "assert"}

// Conditions returns the conditions that the block has, itself or in its lifecycle, in the order of the source.
// It serves for variables, outputs, check blocks and resources.
func (b *Block) Conditions() []Condition {
	holders := []*Body{&b.Body}
	if len(b.Definitions) > 0 && IsMetaArgument(b.Definitions[0].Type, "lifecycle") {
		holders = nil
		for _, lifecycle := range b.Blocks("lifecycle") {
			holders = append(holders, &lifecycle.Body)
		}
	}
	var conditions []Condition
	for _, holder := range holders {
		for _, nested := range holder.Nested {
			test := nested.Arguments["condition"]
			if test != nil && slices.Contains(conditionTypes, nested.Type) {
				conditions = append(conditions, Condition{
					Type: nested.Type, Test: test, Message: nested.Arguments["error_message"],
				})
			}
		}
	}
	return conditions
}

// Enabled returns the argument enabled of the block's lifecycle, or nil. With it, OpenTofu can make the block null.
func (b *Block) Enabled() *Argument { return b.Argument("lifecycle", "enabled") }

// ForgetsInstances reports whether a resource has destroy = false in its lifecycle. The engines then forget an
// instance that the block no longer has. Only OpenTofu also does so to replace one: Terraform 1.16 destroys it.
func (b *Block) ForgetsInstances() bool {
	return b.Argument("lifecycle", "destroy").Literal() == "false"
}

// IsOn reports whether the block has a flag such as sensitive, unless that is certain to be false.
func (b *Block) IsOn(flag string) bool {
	return b.Arguments[flag] != nil && b.Arguments[flag].Literal() != "false"
}

// RangeOf returns the place of an argument, or of the block if it does not set that argument.
func (b *Block) RangeOf(argument string) hcl.Range {
	if set := b.Arguments[argument]; set != nil {
		return set.Range
	}
	return b.Range
}

// define adds a definition of the block: its first, or one in an override file.
func (b *Block) define(f *File, block *hcl.Block) {
	b.Definitions = append(b.Definitions, Definition{File: f, Block: block})
	body := f.readBlock(block)
	unescape(&body, block.Type)
	if b.Arguments == nil {
		b.Body = body
	} else {
		b.override(body)
	}
	b.References = b.appendReferences(nil, func(Reference) bool { return true })
}

// unescape moves what the block named _ holds into the body. What would be taken for a meta-argument stays there.
func unescape(body *Body, blockType string) {
	for _, escape := range body.Blocks(escapeBlock) {
		maps.DeleteFunc(escape.Arguments, func(name string, argument *Argument) bool {
			if IsMetaArgument(blockType, name) {
				return false
			}
			body.Arguments[name] = argument
			return true
		})
		escape.Nested = slices.DeleteFunc(escape.Nested, func(nested *Nested) bool {
			if IsMetaArgument(blockType, nested.Type) {
				return false
			}
			body.Nested = append(body.Nested, nested)
			return true
		})
	}
	body.Nested = slices.DeleteFunc(body.Nested, func(nested *Nested) bool {
		return nested.Type == escapeBlock && len(nested.Arguments)+len(nested.Nested) == 0
	})
}

// override merges in what an override file sets. Each name there takes the place of all that had this name.
func (b *Block) override(with Body) {
	for _, lifecycle := range with.Blocks("lifecycle") {
		b.overrideLifecycle(lifecycle)
	}
	// The engines refuse or ignore the others in an override file.
	for _, name := range []string{"lifecycle", "depends_on", "precondition", "validation"} {
		with.remove(name)
	}
	for _, nested := range with.Nested {
		b.remove(nested.Type)
	}
	for name, argument := range with.Arguments {
		b.remove(name)
		b.Arguments[name] = argument
	}
	b.Nested = append(b.Nested, with.Nested...)
}

// overrideLifecycle merges setting by setting. The engines take no other from an override file, not even enabled.
func (b *Block) overrideLifecycle(with *Nested) {
	if len(b.Blocks("lifecycle")) == 0 {
		b.Nested = append(b.Nested, &Nested{
			Type: "lifecycle", Range: with.Range, Body: Body{Arguments: map[string]*Argument{}},
		})
	}
	for _, name := range []string{"create_before_destroy", "prevent_destroy", "ignore_changes", "destroy"} {
		setting := with.Arguments[name]
		if setting == nil {
			continue
		}
		// An empty list leaves the block's own ignore_changes.
		if entries, notAList := hcl.ExprList(setting.Expr); len(entries) > 0 || notAList.HasErrors() {
			b.Blocks("lifecycle")[0].Arguments[name] = setting
		}
	}
}
