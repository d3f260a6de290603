package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

type orderDataSource struct {
	settings *settings
}

func (d *orderDataSource) graph(dir string) (*graph.Graph, error) {
	tree, err := d.settings.modules.loadAround(dir, module.Options{AsPatched: true})
	if err != nil {
		return nil, err
	}
	return d.settings.modules.graphs.Get(tree, func() (*graph.Graph, error) {
		return deployment.Of(tree, deployment.Options{EngineVersion: d.settings.engineVersion}).Graph(), nil
	})
}

type orderModel struct {
	Dir   types.String `tfsdk:"dir"`
	First []string     `tfsdk:"first"`
	Then  []string     `tfsdk:"then"`

	checkingModel
	Matched *orderMatches `tfsdk:"matched"`
}

type orderMatches struct {
	First []string `tfsdk:"first"`
	Then  []string `tfsdk:"then"`
}

func (*orderDataSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_order"
}

func (*orderDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	addresses := types.ListType{ElemType: types.StringType}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Checks that some resources wait for others, across any modules. " +
			"It adds no order itself, but its error says how to add one.",
		Attributes: withCheckingAttributes(map[string]schema.Attribute{
			"dir":   schema.StringAttribute{MarkdownDescription: patternDirDescription, Optional: true},
			"first": requiredPatterns("Patterns for the managed resources that must come first."),
			"then":  requiredPatterns("Patterns for the managed resources that must each wait for all of `first`."),
			"matched": schema.ObjectAttribute{
				MarkdownDescription: "The resources that `first` and `then` match, as sorted addresses from the root module.",
				Computed:            true,
				AttributeTypes:      map[string]attr.Type{"first": addresses, "then": addresses},
			},
		}),
	}
}

func (d *orderDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var model orderModel
	if resp.Diagnostics = req.Config.Get(ctx, &model); resp.Diagnostics.HasError() {
		return
	}
	checked := d.prove(&model)
	model.Passed, model.Failures = checked.exports()
	resp.Diagnostics = append(checked.diagnostics(d.settings.mode, false), resp.State.Set(ctx, model)...)
}

// prove also fills in Matched.
func (d *orderDataSource) prove(model *orderModel) *verdict {
	checked := &verdict{}
	model.Matched = &orderMatches{First: []string{}, Then: []string{}}
	waits, err := d.graph(model.Dir.ValueString())
	if err != nil {
		// What could not be checked is never a pass, whatever the severity.
		checked.add(diag.FromError(err))
		return checked
	}
	proof, err := waits.Prove(graph.Rule{Dir: model.Dir.ValueString(), First: model.First, Then: model.Then})
	if err != nil {
		checked.add(diag.FromError(err).WithSeverity(diag.Fatal).OnPath(cty.GetAttrPath("dir")))
		return checked
	}

	model.Matched = &orderMatches{First: proof.First, Then: proof.Then}
	checked.addWithSeverity(model.Severity, proof.Failures)
	return checked
}
