package provider

import (
	"cmp"
	"context"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
)

type patchDataSource struct {
	settings *settings
}

type patchModel struct {
	Dir                 types.String  `tfsdk:"dir"`
	Targets             []string      `tfsdk:"targets"`
	After               []string      `tfsdk:"after"`
	RemoveDependsOn     []string      `tfsdk:"remove_depends_on"`
	PreventDestroy      types.Bool    `tfsdk:"prevent_destroy"`
	CreateBeforeDestroy types.Bool    `tfsdk:"create_before_destroy"`
	IgnoreChanges       []string      `tfsdk:"ignore_changes"`
	Set                 types.Dynamic `tfsdk:"set"`
	Blocks              types.Dynamic `tfsdk:"blocks"`
	Remove              []string      `tfsdk:"remove"`
	RequiredVersion     types.String  `tfsdk:"required_version"`
	ProviderVersions    types.Map     `tfsdk:"provider_versions"`
	Diff                types.String  `tfsdk:"diff"`
	Polyfill            types.Bool    `tfsdk:"polyfill"`

	checkingModel
	Matched []string `tfsdk:"matched"`
}

func (*patchDataSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_patch"
}

func (*patchDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	lifecycle := func(name string) schema.BoolAttribute {
		return schema.BoolAttribute{
			MarkdownDescription: "`true` adds `" + name + "` to the targets, and `false` removes the module's own. " +
				"Null leaves it as it is.",
			Optional: true,
		}
	}
	resp.Schema = schema.Schema{
		MarkdownDescription: "Declares a change to a downloaded module. " +
			"The command `guard patch` makes the change, " +
			"and every plan fails while it is missing or out of date.",
		Attributes: withCheckingAttributes(map[string]schema.Attribute{
			"dir": schema.StringAttribute{MarkdownDescription: patternDirDescription, Optional: true},
			"targets": requiredPatterns("Patterns for the managed resources to change, as in `guard_order`. " +
				"One that ends in `data.TYPE.NAME` matches data sources. " +
				"With `polyfill`, `required_version`, `provider_versions` or `diff`, they match module calls."),
			"after": patternList("Patterns for the managed resources that every target must wait for, "+
				"in any module.", addrs.ValidatePattern),
			"remove_depends_on": patternList("Patterns for the entries to remove from the targets' `depends_on`.",
				addrs.ValidatePattern),
			"prevent_destroy":       lifecycle("prevent_destroy"),
			"create_before_destroy": lifecycle("create_before_destroy"),
			"ignore_changes": patternList("Attributes to add to the targets' `ignore_changes`, "+
				"such as `tags` or `scaling_config[0].desired_size`. "+
				"`[\"*\"]` ignores all.", patch.ValidateIgnoreChanges),
			"set": schema.DynamicAttribute{
				MarkdownDescription: "An object of top-level arguments to add to the targets, or to replace in them.",
				Optional:            true,
			},
			"blocks": schema.DynamicAttribute{
				MarkdownDescription: "An object of nested block types, each with an object of arguments to set in " +
					"every block of that type. A key with dots names a deeper block.",
				Optional: true,
			},
			"remove": patternList("Arguments and nested blocks to delete from the targets. "+
				"A name with dots is inside a nested block.", patch.ValidateRemove),
			"required_version": schema.StringAttribute{
				MarkdownDescription: "A constraint to replace the `required_version` of the targets, " +
					"and of the downloaded modules below them.",
				Optional: true, Validators: []validator.String{stringRule(patch.ValidateConstraint)},
			},
			"provider_versions": schema.MapAttribute{
				MarkdownDescription: "Constraints to replace those on providers in the same modules, " +
					"by local name or source address.",
				Optional: true, ElementType: types.StringType,
			},
			"diff": schema.StringAttribute{
				MarkdownDescription: "A unified diff of up to 1 MiB, " +
					"with paths from the root of the target's package. " +
					"It applies before the other arguments.",
				Optional: true, Validators: []validator.String{stringRule(patch.ValidateDiff)},
			},
			"polyfill": schema.BoolAttribute{
				MarkdownDescription: "Whether to rewrite calls of OpenTofu's functions that the engine lacks into " +
					"calls of guard's. Default: `false`.",
				Optional: true,
			},
			"matched": schema.ListAttribute{
				MarkdownDescription: "The sorted addresses that `targets` matches, from the root module. " +
					"It is empty until `guard patch` has applied this patch.",
				Computed:    true,
				ElementType: types.StringType,
			},
		}),
	}
}

func (d *patchDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var model patchModel
	if resp.Diagnostics = req.Config.Get(ctx, &model); resp.Diagnostics.HasError() {
		return
	}
	checked := &verdict{}
	matched, found, err := d.check(ctx, model)
	if err != nil {
		// What could not be checked is never a pass, whatever the severity.
		checked.add(diag.FromError(err))
	}
	checked.addWithSeverity(model.Severity, found)
	model.Matched = append([]string{}, matched...)
	model.Passed, model.Failures = checked.exports()
	resp.Diagnostics = append(checked.diagnostics(d.settings.mode, false), resp.State.Set(ctx, model)...)
}

func (d *patchDataSource) check(
	ctx context.Context, model patchModel,
) (matched []string, found diag.Diagnostics, err error) {
	set, badSet := patchArgument(ctx, "set", model.Set, patch.Literals)
	blocks, badBlocks := patchArgument(ctx, "blocks", model.Blocks, patch.BlockLiterals)
	versions, badVersions := patchArgument(ctx, "provider_versions", model.ProviderVersions, patch.ProviderVersions)
	if err := cmp.Or(badSet, badBlocks, badVersions); err != nil {
		return nil, nil, err
	}
	tree, err := d.settings.modules.load()
	if err != nil {
		return nil, nil, err
	}
	// Without a version, the patch is not compared with the engine.
	running, _ := version.NewVersion(d.settings.engineVersion)
	matched, found = patch.Inspect(tree).Check(record.Arguments{
		Dir:                 patch.RelativeDir(tree.WorkDir, model.Dir.ValueString()),
		Targets:             model.Targets,
		After:               model.After,
		RemoveDependsOn:     model.RemoveDependsOn,
		PreventDestroy:      model.PreventDestroy.ValueBoolPointer(),
		CreateBeforeDestroy: model.CreateBeforeDestroy.ValueBoolPointer(),
		IgnoreChanges:       model.IgnoreChanges,
		Set:                 set,
		Blocks:              blocks,
		Remove:              model.Remove,
		RequiredVersion:     model.RequiredVersion.ValueString(),
		ProviderVersions:    versions,
		Diff:                model.Diff.ValueString(),
		Polyfill:            model.Polyfill.ValueBool(),
	}, module.CLI{Engine: tree.Engine(), Version: running})
	return matched, found, nil
}

// patchArgument reads an argument with the function that the command uses, so that the two spell it alike.
func patchArgument[T any](
	ctx context.Context, name string, value attr.Value, read func(cty.Value) (T, error),
) (T, error) {
	var result T
	converted, err := toCty(toRaw(ctx, value))
	if err != nil {
		return result, err
	}
	if result, err = read(converted); err != nil {
		return result, diag.Fatalf(diag.CodeInvalidArgument, "Invalid %s\n%[1]s %v.", name, err).
			OnPath(cty.GetAttrPath(name))
	}
	return result, nil
}
