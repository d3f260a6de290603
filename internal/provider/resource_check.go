package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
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
		Version:             0,
		MarkdownDescription: "Judges rules at plan, at any module depth and also under `depends_on`. What is unknown then it judges at apply, before anything that depends on it.",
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

// planCheck returns the configuration with its exports, less the changes that are none.
func planCheck(ctx context.Context, config, state tftypes.Value, judged *verdict) tftypes.Value {
	configured, prior := attributesOf(config), attributesOf(state)
	planned := checkExports(ctx, judged)
	planned["assert"] = planBlocks(configured["assert"], prior["assert"], keepPriorAssert)
	planned["warnings"] = planWarnings(configured["warnings"], prior["warnings"])
	return withAttributes(config, planned)
}

// keepPriorAssert keeps the message, and a warning's condition. An error's condition is never kept:
// a prior true over an unknown one would plan nothing, and it would go unjudged.
func keepPriorAssert(configured, prior map[string]tftypes.Value) map[string]tftypes.Value {
	kept := map[string]tftypes.Value{"error_message": keepPrior(configured["error_message"], prior["error_message"])}
	// An unknown severity plans a change by itself, and most likely turns out as it was.
	if isWarning(prior["severity"]) && (isWarning(configured["severity"]) || !configured["severity"].IsKnown()) {
		kept["condition"] = keepPrior(configured["condition"], prior["condition"])
	}
	return kept
}

// planWarnings keeps what is in state. A null of some type is stored as a value without messages, because
// the engines let no prior null stand in for a warning that comes later.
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
		nulls := make([]tftypes.Value, len(ty.ElementTypes))
		for i, element := range ty.ElementTypes {
			nulls[i] = tftypes.NewValue(element, nil)
		}
		return tftypes.NewValue(ty, nulls)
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
