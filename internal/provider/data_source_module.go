package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
)

type moduleDataSource struct {
	settings *settings
}

type moduleModel struct {
	Dir    types.String `tfsdk:"dir"`
	Call   string       `tfsdk:"call"`
	Ignore []string     `tfsdk:"ignore"`

	lockedModule
	RequiredInputs []string          `tfsdk:"required_inputs"`
	InputTypes     map[string]string `tfsdk:"input_types"`
}

func (*moduleDataSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_module"
}

func (*moduleDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Describes the module that `init` installed for a `module` block: its source, version, hash and inputs. It reads files, so the block's own arguments can use it.",
		Attributes: map[string]schema.Attribute{
			"dir": schema.StringAttribute{MarkdownDescription: "The calling module, as `path.module`. Default: the root module.", Optional: true},
			"call": schema.StringAttribute{
				MarkdownDescription: "The name of the `module` block.",
				Required:            true,
				Validators:          []validator.String{stringRule(eval.ValidateNotBlank)},
			},
			"ignore":  patternList(ignoreDescription+" With the patterns of `guard_module_lock`, `hash` is the one in the lock.", lock.ValidateIgnore),
			"source":  schema.StringAttribute{MarkdownDescription: "The source as the lock spells it, without credentials. For a local module, its relative path.", Computed: true},
			"version": schema.StringAttribute{MarkdownDescription: "The installed version. It is null unless the module is from a registry.", Computed: true},
			"hash":    schema.StringAttribute{MarkdownDescription: "The hash of the downloaded package, or of a local module's folder.", Computed: true},
			"required_inputs": schema.ListAttribute{
				MarkdownDescription: "The names of the variables that have no default, sorted.",
				Computed:            true,
				ElementType:         types.StringType,
			},
			"input_types": schema.MapAttribute{
				MarkdownDescription: "Each variable's type expression, with its optional defaults, ready for `conform`, `fill`, `check_type` and `encode_var`. " +
					"It is `any` where none is declared, although `-var` reads such a variable as a `string`.",
				Computed:    true,
				ElementType: types.StringType,
			},
		},
	}
}

func (d *moduleDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var model moduleModel
	if resp.Diagnostics = req.Config.Get(ctx, &model); resp.Diagnostics.HasError() {
		return
	}
	described, err := describeCall(d.settings.modules, model)
	if err != nil {
		resp.Diagnostics = fatal(diag.FromError(err).WithSeverity(diag.Fatal))
		return
	}
	model.lockedModule, model.RequiredInputs, model.InputTypes = lockedModuleOf(described.Entry), described.RequiredInputs, described.InputTypes
	resp.Diagnostics = resp.State.Set(ctx, model)
}

func describeCall(modules *moduleTrees, model moduleModel) (lock.Description, error) {
	tree, err := modules.loadAround(model.Dir.ValueString(), module.Options{})
	if err != nil {
		return lock.Description{}, err
	}
	return lock.DescribeCall(patch.WithDiffs(tree, nil, true), model.Dir.ValueString(), model.Call, model.Ignore)
}
