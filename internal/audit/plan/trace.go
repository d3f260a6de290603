package plan

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/plan/static"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A tracer finds which new resources the unknown IDs in a plan belong to.
//
// It evaluates each argument twice, with placeholders that are spelled differently and sort in opposite orders.
// A result that depends on the IDs themselves, such as the first two of a sorted list, then differs and is not used.
type tracer struct {
	ascending, descending *evaluator
	// lacksSource has the resources that could not be traced because their source is missing or disagrees with the plan.
	lacksSource map[*resource]bool
}

func newTracer(tree *module.Tree, plan *document, root *moduleInstance) *tracer {
	shared := agreement{}
	t := &tracer{newEvaluator(tree, plan, root, shared), newEvaluator(tree, plan, root, shared), map[*resource]bool{}}
	t.descending.descending = true
	return t
}

// fields is resource.fields, with a target in place of each unknown ID that can be traced.
func (t *tracer) fields(r *resource, path string) []field {
	planned := r.fields(path)
	if !slices.ContainsFunc(planned, isUnknown) || r.isData() {
		return planned
	}
	traced, found := t.ascending.fields(r, path)
	if !found || !fitsPlan(traced, planned) {
		t.lacksSource[r] = true
		return planned
	}
	if again, _ := t.descending.fields(r, path); !slices.Equal(traced, again) {
		return planned
	}
	// A value that the source shows as known, but the plan does not, depends on something that guard evaluates wrongly.
	if len(traced) > 0 && !slices.ContainsFunc(traced, func(f field) bool { return f.text == "" }) {
		return planned
	}
	return traced
}

func (t *tracer) field(r *resource, path string) field {
	if found := t.fields(r, path); len(found) == 1 {
		return found[0]
	}
	return field{unknown: true}
}

// fitsPlan reports whether all that the plan knows of an argument can be among the values from the source.
func fitsPlan(traced, planned []field) bool {
	texts := map[string]bool{}
	for _, f := range traced {
		if f.unknown {
			return true
		}
		texts[f.text] = true
	}
	return !slices.ContainsFunc(planned, func(f field) bool { return !f.unknown && !texts[f.text] })
}

// fields returns the sorted values of an argument, and whether its source is at hand.
func (e *evaluator) fields(r *resource, path string) ([]field, bool) {
	values, found := e.argument(r, path)
	fields := make([]field, len(values))
	for i, value := range values {
		if !value.IsKnown() || value.Type() != cty.String {
			fields[i].unknown = true
		} else if fields[i].target = e.placeholders[value.AsString()]; fields[i].target == nil {
			fields[i].text = value.AsString()
		}
	}
	slices.SortFunc(fields, func(a, b field) int { return cmp.Compare(a.identity(), b.identity()) })
	return fields, found
}

// blockOf returns the source of a resource, or nil.
func (e *evaluator) blockOf(r *resource) (*static.Scope, *module.Resource) {
	scope := e.scopeOf(r.module)
	if scope == nil || r.config == nil {
		return nil, nil
	}
	return scope, scope.Module.Config.Resources[r.symbol]
}

// argument returns the elements of an argument, whose path is its name, or that of a nested block and its own.
func (e *evaluator) argument(r *resource, path string) (values []cty.Value, found bool) {
	scope, block := e.blockOf(r)
	if block == nil || !e.agreement.ofRepetition(&block.Block, &r.config.recordedBlock) {
		return nil, false
	}
	names, exists := e.namesOf(scope, &block.Block, r.key)
	if !exists {
		return nil, false
	}
	name, inner, nested := strings.Cut(path, ".")
	recorded := r.config.Arguments.get()[name]
	if nested {
		return e.nestedArgument(scope, names, block, name, inner, recorded)
	}
	if !e.agreement.ofArgument(block.Arguments[name], recorded) {
		return nil, false
	}
	return appendElements(nil, scope.Argument(&block.Block, name, names)), true
}

func (e *evaluator) nestedArgument(
	scope *static.Scope, names static.Names, block *module.Resource, blockType, name string, recorded *tfjson.Expression,
) (values []cty.Value, found bool) {
	var recordedBlocks []map[string]*tfjson.Expression
	if recorded != nil {
		recordedBlocks = recorded.NestedBlocks
	}
	for _, nested := range nestedBlocks(block, blockType) {
		if nested.Type == "dynamic" {
			values = append(values, dynamicArgument(scope, names, nested, name)...)
			continue
		}
		argument := attributeOf(nested.Body, name)
		if len(recordedBlocks) == 0 || argument == nil || !e.agreement.of(argument, recordedBlocks[0][name]) {
			return nil, false
		}
		values, recordedBlocks = appendElements(values, scope.Value(argument, names)), recordedBlocks[1:]
	}
	return values, len(recordedBlocks) == 0
}

// nestedBlocks returns the blocks of a type, and the dynamic blocks that make them. An override file's replace all others.
func nestedBlocks(block *module.Resource, blockType string) hcl.Blocks {
	schema := &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{
		{Type: blockType}, {Type: "dynamic", LabelNames: []string{"type"}},
	}}
	for _, definition := range slices.Backward(block.Definitions) {
		content, _, _ := definition.Body.PartialContent(schema) // The engine has validated the block.
		blocks := slices.DeleteFunc(content.Blocks, func(b *hcl.Block) bool {
			return b.Type == "dynamic" && b.Labels[0] != blockType
		})
		if len(blocks) > 0 {
			return blocks
		}
	}
	return nil
}

func dynamicArgument(scope *static.Scope, names static.Names, dynamic *hcl.Block, name string) []cty.Value {
	unknown := []cty.Value{cty.DynamicVal}
	body, _, _ := dynamic.Body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "content"}}})
	forEach := attributeOf(dynamic.Body, "for_each")
	if forEach == nil || len(body.Blocks) != 1 {
		return unknown
	}
	argument := attributeOf(body.Blocks[0].Body, name)
	collection, _ := scope.Value(forEach, names).Unmark()
	if argument == nil || !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		return unknown
	}
	iterator := dynamic.Labels[0]
	if named := attributeOf(dynamic.Body, "iterator"); named != nil {
		iterator = hcl.ExprAsKeyword(named)
	}

	inner := static.Names{}
	maps.Copy(inner, names)
	var values []cty.Value
	for key, element := range collection.Elements() {
		inner[iterator] = cty.ObjectVal(map[string]cty.Value{"key": key, "value": element})
		values = appendElements(values, scope.Value(argument, inner))
	}
	return values
}

func attributeOf(body hcl.Body, name string) hcl.Expression {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Attributes: []hcl.AttributeSchema{{Name: name}}})
	if attribute := content.Attributes[name]; attribute != nil {
		return attribute.Expr
	}
	return nil
}

// appendElements flattens a value, and leaves out nulls and empty strings as resource.fields does.
func appendElements(values []cty.Value, value cty.Value) []cty.Value {
	switch value, _ = value.Unmark(); {
	case value.IsNull() || value.RawEquals(cty.StringVal("")):
	case value.IsKnown() && value.CanIterateElements():
		for _, element := range value.Elements() {
			values = appendElements(values, element)
		}
	default:
		values = append(values, value)
	}
	return values
}

// place returns where the source sets a path of a resource, or else the resource's block. It is zero without source.
func (t *tracer) place(r *resource, path string) hcl.Range {
	_, block := t.ascending.blockOf(r)
	if block == nil {
		return hcl.Range{}
	}
	name, inner, _ := strings.Cut(path, ".")
	if nested := nestedBlocks(block, name); len(nested) > 0 {
		if body, isNative := nested[0].Body.(*hclsyntax.Body); isNative && len(nested) == 1 && body.Attributes[inner] != nil {
			return body.Attributes[inner].SrcRange
		}
		return nested[0].DefRange
	}
	return block.RangeOf(name)
}

// providerRegion returns the region that a provider block sets, or "".
func (t *tracer) providerRegion(root *moduleInstance, provider *tfjson.ProviderConfig) string {
	if provider == nil || provider.Expressions["region"] == nil {
		return ""
	}
	recorded := provider.Expressions["region"]
	if constant, isConstant := recorded.ConstantValue.(string); isConstant {
		return constant
	}
	scope := t.ascending.scopeOf(root)
	if scope == nil || provider.ModuleAddress != "" {
		return ""
	}
	block := scope.Module.Config.Providers[module.ProviderName{Local: provider.Name, Alias: provider.Alias}]
	if block == nil || !t.ascending.agreement.ofArgument(block.Arguments["region"], recorded) {
		return ""
	}
	region := scope.Argument(block, "region", nil)
	if region.IsMarked() || !region.IsKnown() || region.IsNull() || region.Type() != cty.String {
		return ""
	}
	return region.AsString()
}
