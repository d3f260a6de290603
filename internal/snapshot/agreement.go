package snapshot

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	tfjson "github.com/hashicorp/terraform-json"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An agreement remembers which expressions of the source match what the plan records of them. The plan has the
// references or the constant value of each argument and output, and nothing of local values or dynamic blocks.
type agreement map[expressionPair]bool

type expressionPair struct {
	source   hcl.Expression
	recorded *tfjson.Expression
}

// ofArgument also holds if neither the source nor the plan has the argument.
func (a agreement) ofArgument(source *module.Argument, recorded *tfjson.Expression) bool {
	if source == nil {
		return recorded == nil
	}
	return a.of(source.Expr, recorded)
}

func (a agreement) ofRepetition(source *module.Block, recorded *recordedBlock) bool {
	count, forEach := recorded.Count.get(), recorded.ForEach.get()
	// The plan leaves out a count or for_each that has neither a reference nor a constant value.
	return (count == nil || a.ofArgument(source.Arguments["count"], count)) &&
		(forEach == nil || a.ofArgument(source.Arguments["for_each"], forEach))
}

func (a agreement) ofCall(source *module.Call, recorded *recordedCall) bool {
	arguments := recorded.Arguments.get()
	for name, input := range source.Inputs {
		if !a.of(input.Expr, arguments[name]) {
			return false
		}
	}
	return recorded.Module != nil && len(source.Inputs) == len(arguments) &&
		a.ofRepetition(&source.Block, &recorded.recordedBlock)
}

func (a agreement) of(source hcl.Expression, recorded *tfjson.Expression) bool {
	if recorded == nil {
		return false
	}
	pair := expressionPair{source, recorded}
	agrees, compared := a[pair]
	if !compared {
		agrees = sameReferences(source, referencesOf(recorded)) && sameConstant(source, recorded)
		a[pair] = agrees
	}
	return agrees
}

// ofNested compares one argument in the nested blocks of a type. A plan has nothing of those that are dynamic.
func (a agreement) ofNested(source []*module.Nested, name string, recorded *tfjson.Expression) bool {
	var blocks []map[string]*tfjson.Expression
	if recorded != nil {
		blocks = recorded.NestedBlocks
	}
	written := slices.DeleteFunc(slices.Clone(source), func(one *module.Nested) bool { return one.Dynamic != nil })
	return slices.EqualFunc(written, blocks, func(nested *module.Nested, block map[string]*tfjson.Expression) bool {
		return a.ofArgument(nested.Arguments[name], block[name])
	})
}

// referencesOf includes those of nested blocks, which JSON writes as one expression.
func referencesOf(recorded *tfjson.Expression) []string {
	if recorded == nil {
		return nil
	}
	references := slices.Clone(recorded.References)
	for _, block := range recorded.NestedBlocks {
		for _, argument := range block {
			references = append(references, referencesOf(argument)...)
		}
	}
	return references
}

// sameReferences relies on the plan listing each reference in full, and then some of its shorter forms.
func sameReferences(source hcl.Expression, recorded []string) bool {
	listed := map[string]bool{}
	for _, reference := range recorded {
		listed[reference] = true
	}
	written := map[string]bool{}
	for _, traversal := range source.Variables() {
		var text string
		for _, step := range traversal {
			text = strings.TrimPrefix(text+spellStep(step), "resource.")
			written[text] = true
		}
		if !listed[text] {
			return false
		}
	}
	for reference := range listed {
		if !written[reference] {
			return false
		}
	}
	return true
}

func spellStep(step hcl.Traverser) string {
	switch step := step.(type) {
	case hcl.TraverseRoot:
		return step.Name
	case hcl.TraverseAttr:
		return "." + step.Name
	case hcl.TraverseIndex:
		key := addrs.KeyOf(step.Key)
		if key.Keyed {
			return `["` + key.Text + `"]`
		}
		return "[" + key.Text + "]"
	default:
		return ""
	}
}

func sameConstant(source hcl.Expression, recorded *tfjson.Expression) bool {
	if recorded.ConstantValue == nil || len(recorded.References) > 0 {
		return true
	}
	value, diags := source.Value(nil)
	if diags.HasErrors() || !value.IsWhollyKnown() {
		return false
	}
	var constant any
	encoded, err := ctyjson.Marshal(value, value.Type())
	return err == nil && json.Unmarshal(encoded, &constant) == nil &&
		reflect.DeepEqual(constant, recorded.ConstantValue)
}
