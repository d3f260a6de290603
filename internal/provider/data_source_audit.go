package provider

import (
	"context"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/baseline"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

type auditDataSource struct {
	settings *settings
}

type auditModel struct {
	VarFiles []string     `tfsdk:"var_files"`
	Ignore   []string     `tfsdk:"ignore"`
	Errors   []string     `tfsdk:"errors"`
	Baseline types.String `tfsdk:"baseline"`

	checkingModel
}

func (*auditDataSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_audit"
}

func (*auditDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Fails a plan where a variable's type silently drops an attribute, " +
			"in any module call at any depth, or in the values of the root module's variables.",
		Attributes: withCheckingAttributes(map[string]schema.Attribute{
			"var_files": patternList("Variables files to audit besides those that load automatically, "+
				"relative to the root module. A provider cannot see `-var-file`.", eval.ValidateNotBlank),
			"ignore": patternList("Findings to leave out. Each is a code, or a code, a colon and an address pattern, "+
				"as in `dropped-attribute:module.legacy`.", audit.ValidateIgnore),
			"errors": patternList("Warnings to make errors, in the form of `ignore`. "+
				"The code `all` stands for every one.", audit.ValidateError),
			"baseline": schema.StringAttribute{
				MarkdownDescription: "A file that `guard audit -write-baseline` wrote, relative to the root module. " +
					"Its findings are left out.",
				Optional: true, Validators: []validator.String{stringRule(eval.ValidateNotBlank)},
			},
		}),
	}
}

func (d *auditDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var model auditModel
	if resp.Diagnostics = req.Config.Get(ctx, &model); resp.Diagnostics.HasError() {
		return
	}
	checked := &verdict{found: model.run(d.settings.modules)}
	model.Passed, model.Failures = checked.exports()
	resp.Diagnostics = append(checked.diagnostics(d.settings.mode, false), resp.State.Set(ctx, model)...)
}

func (m *auditModel) run(modules *moduleTrees) diag.Diagnostics {
	tree, err := modules.load()
	if err != nil {
		return diag.Diagnostics{diag.FromError(err)}
	}
	request, err := audit.Request{
		Ignore: m.Ignore, Errors: m.Errors, WarnOnly: warnsOnly(m.Severity), DuringPlan: true,
		Baselines: &baseline.Set{},
	}.WithBaseline(tree, m.Baseline.ValueString())
	if err != nil {
		return diag.Diagnostics{diag.FromError(err).OnPath(cty.GetAttrPath("baseline"))}
	}
	for _, name := range m.VarFiles {
		request.Variables = append(request.Variables, eval.Option{VarFile: name})
	}
	found := audit.Run(tree, request)
	// The engine shows every diagnostic at the data block, and folds warnings that have the same summary.
	for i, d := range found {
		if place := diag.Place(d.Range); d.Range.Filename != "" && !strings.Contains(d.Summary, place) {
			found[i].Summary += ", on " + place
		}
	}
	return append(found, request.Baselines.Outdated()...)
}
