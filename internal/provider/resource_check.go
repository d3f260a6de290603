package provider

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

// checkResource is validated and planned by checkServer.
type checkResource struct {
	plannedOnly
}

func (*checkResource) Metadata(_ context.Context, _ resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = checkTypeName
}

func (*checkResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Version: 0,
		MarkdownDescription: "Checks rules during plan, in any module, even one with `depends_on`. " +
			"A rule that is unknown during plan is checked during apply.",
		// Messages are sensitive because old text stays in state, where it has lost its marks.
		Attributes: map[string]schema.Attribute{
			"errors":   schema.DynamicAttribute{MarkdownDescription: errorsDescription, Optional: true},
			"warnings": schema.DynamicAttribute{MarkdownDescription: warningsDescription, Optional: true, Computed: true, Sensitive: true},
			"value":    schema.DynamicAttribute{MarkdownDescription: valueDescription, Optional: true},
			"passed":   schema.BoolAttribute{MarkdownDescription: passedDescription, Computed: true},
			"failures": schema.ListAttribute{MarkdownDescription: failuresDescription, Computed: true, ElementType: types.StringType},
		},
		Blocks: map[string]schema.Block{
			"assert": schema.ListNestedBlock{
				MarkdownDescription: assertDescription,
				NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
					"condition":     schema.BoolAttribute{MarkdownDescription: conditionDescription, Required: true},
					"error_message": schema.StringAttribute{MarkdownDescription: messageDescription, Required: true, Sensitive: true},
					"severity":      schema.StringAttribute{MarkdownDescription: severityDescription, Optional: true},
				}},
			},
		},
	}
}

// planCheck builds the planned state. It reuses prior messages, so that rewording one causes no diff.
func planCheck(ctx context.Context, config, state tftypes.Value, checked *verdict) tftypes.Value {
	configured, prior := attributesOf(config), attributesOf(state)
	replaced := checkExports(ctx, checked)
	replaced["warnings"] = planWarnings(configured["warnings"], prior["warnings"])
	replaced["assert"] = planAsserts(configured["assert"], prior, false)
	planned := withAttributes(config, replaced)

	// An unknown message may turn out null, and the engines allow no prior value in place of null. That matters only
	// if the check changes anyway, because only then is it planned again at apply. So in that case it stays unknown.
	if !state.IsNull() && !configured["assert"].IsFullyKnown() && !sameValue(planned, state) {
		replaced["assert"] = planAsserts(configured["assert"], prior, true)
		planned = withAttributes(config, replaced)
	}
	return planned
}

// planAsserts suppresses the diff of each message, and of a warning's condition, by planning the stored value.
// It never does so for an error's unknown condition: a stored true in its place would skip the check at apply.
func planAsserts(configured tftypes.Value, prior map[string]tftypes.Value, keepUnknown bool) tftypes.Value {
	blocks, priorBlocks := elementsOf(configured), elementsOf(prior["assert"])
	// If blocks were added or removed, there is no telling which was which.
	if len(blocks) == 0 || len(blocks) != len(priorBlocks) {
		return configured
	}
	planned := slices.Clone(blocks)
	for i, block := range blocks {
		now, was, kept := attributesOf(block), attributesOf(priorBlocks[i]), map[string]tftypes.Value{}
		keep := func(name string) {
			if !now[name].IsNull() && !was[name].IsNull() && (now[name].IsKnown() || !keepUnknown) {
				kept[name] = was[name]
			}
		}
		keep("error_message")
		// The new severity has no say, as it can be unknown now and known at apply, when the plan must come out
		// the same. If it is no longer a warning, that plans a change, and the real condition is checked at apply.
		// The false that a former warning then leaves in a check that passed is no reason for another change.
		leftByWarning := rawAs[bool](prior["passed"]) && !rawAs[bool](was["condition"]) && now["condition"].IsKnown()
		if isWarning(was["severity"]) || leftByWarning {
			keep("condition")
		}
		if len(kept) > 0 {
			planned[i] = withAttributes(block, kept)
		}
	}
	return tftypes.NewValue(configured.Type(), planned)
}

// planWarnings plans the stored warnings. A typed null is stored as an empty value, because the engines
// do not allow a stored null in place of a later warning.
func planWarnings(configured, prior tftypes.Value) tftypes.Value {
	switch {
	case !prior.IsNull():
		return prior
	case configured.IsNull():
		return withoutMessages(configured.Type())
	default:
		return configured
	}
}

// withoutMessages returns the emptiest list or object of a type, and null for any other.
func withoutMessages(ty tftypes.Type) tftypes.Value {
	switch ty := ty.(type) {
	case tftypes.List, tftypes.Set:
		return tftypes.NewValue(ty, []tftypes.Value{})
	case tftypes.Map:
		return tftypes.NewValue(ty, map[string]tftypes.Value{})
	case tftypes.Tuple:
		null := func(element tftypes.Type) tftypes.Value { return tftypes.NewValue(element, nil) }
		return tftypes.NewValue(ty, lists.Map(ty.ElementTypes, null))
	case tftypes.Object:
		nulls := map[string]tftypes.Value{}
		for name, attribute := range ty.AttributeTypes {
			nulls[name] = tftypes.NewValue(attribute, nil)
		}
		return tftypes.NewValue(ty, nulls)
	default:
		return tftypes.NewValue(ty, nil)
	}
}
