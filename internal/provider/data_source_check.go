package provider

import (
	"context"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

type checkDataSource struct {
	settings *settings
}

func (*checkDataSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_check"
}

func (*checkDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Checks rules on a root module's variables. " +
			"Unlike the resource, it never plans a change, so depending on it does not defer a module's data sources.",
		Attributes: map[string]schema.Attribute{
			"errors":   schema.DynamicAttribute{MarkdownDescription: errorsDescription, Optional: true},
			"warnings": schema.DynamicAttribute{MarkdownDescription: warningsDescription, Optional: true, Sensitive: true},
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

func (d *checkDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	checked := evaluateCheck(req.Config.Raw)
	for _, name := range slices.Sorted(maps.Keys(attributesOf(req.Config.Raw))) {
		if !attributesOf(req.Config.Raw)[name].IsFullyKnown() {
			checked.add(diag.FromText(diag.CodeInvalidArgument, diag.Fatal,
				"Guard could not check "+name+", which is still unknown at apply\n"+
					"OpenTofu makes the result of a provider's function permanently unknown if an argument is a null without a type. "+
					"Give that variable a type other than any, "+
					"or put the value in an object or a list.").OnPath(cty.GetAttrPath(name)))
		}
	}
	resp.Diagnostics = checked.diagnostics(d.settings.mode, false)
	resp.State.Raw = withAttributes(req.Config.Raw, checkExports(ctx, checked))
}
