package provider

import (
	"context"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
)

type moduleLockDataSource struct {
	settings *settings
}

type moduleLockModel struct {
	File           types.String `tfsdk:"file"`
	RequirePins    types.Bool   `tfsdk:"require_pins"`
	AllowFloating  []string     `tfsdk:"allow_floating"`
	AllowedSources []string     `tfsdk:"allowed_sources"`
	Ignore         []string     `tfsdk:"ignore"`

	checkingModel
	Modules map[string]lockedModule `tfsdk:"modules"`
}

type lockedModule struct {
	Source  types.String `tfsdk:"source"`
	Version types.String `tfsdk:"version"`
	Hash    types.String `tfsdk:"hash"`
}

func lockedModuleOf(entry lock.Entry) lockedModule {
	exported := lockedModule{Source: types.StringValue(entry.Source), Hash: types.StringValue(entry.Hash)}
	if entry.Version != "" {
		exported.Version = types.StringValue(entry.Version)
	}
	return exported
}

func (*moduleLockDataSource) Metadata(_ context.Context, req datasource.MetadataRequest, resp *datasource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_module_lock"
}

func (*moduleLockDataSource) Schema(_ context.Context, _ datasource.SchemaRequest, resp *datasource.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Fails a plan where a module that is not local, at any depth, differs from a committed lock file in source, version or content.",
		Attributes: withCheckingAttributes(map[string]schema.Attribute{
			"file": schema.StringAttribute{
				MarkdownDescription: "The lock, relative to the root module. Default: `modules.lock.json`. " +
					"A plan writes it only if the environment has `GUARD_LOCK=update`, which is an error in `strict` mode.",
				Optional:   true,
				Validators: []validator.String{stringRule(eval.ValidateNotBlank)},
			},
			"require_pins": schema.BoolAttribute{
				MarkdownDescription: "Whether to refuse floating sources too, such as a registry module without an upper bound on `version`, or a git branch. Default: `false`.",
				Optional:            true,
			},
			"allow_floating": patternList("Modules that are exempt from `require_pins`, but still locked. Each is an address from the root without instance keys, "+
				"in which `*` matches any run of characters. A module's address covers the modules in it.", lock.ValidateModulePattern),
			"allowed_sources": patternList("The only sources that modules may come from. `*` matches any run of characters. Default: any source. An empty list allows none.", eval.ValidateNotBlank),
			"ignore":          patternList(ignoreDescription+" The lock records them.", lock.ValidateIgnore),
			"modules": schema.MapAttribute{
				MarkdownDescription: "The installed modules that are not local, by address, as the lock would hold them. " +
					"`version` is null unless the module is from a registry. " +
					"The map is null where, in `warn` mode, the lock or the modules could not be read.",
				Computed:    true,
				ElementType: types.ObjectType{AttrTypes: map[string]attr.Type{"source": types.StringType, "version": types.StringType, "hash": types.StringType}},
			},
		}),
	}
}

func (d *moduleLockDataSource) Read(ctx context.Context, req datasource.ReadRequest, resp *datasource.ReadResponse) {
	var model moduleLockModel
	if resp.Diagnostics = req.Config.Get(ctx, &model); resp.Diagnostics.HasError() {
		return
	}

	checked := &verdict{}
	switch action := os.Getenv("GUARD_LOCK"); {
	case action != "" && action != "update":
		checked.add(diag.Fatalf(diag.CodeInvalidArgument, "GUARD_LOCK has a value that guard does not know\n"+
			`Set this environment variable to "update" to write the module lock, or unset it to check the lock.`))
	case action == "update" && d.settings.mode == modeStrict:
		checked.add(diag.Fatalf(diag.CodeInvalidArgument, `GUARD_LOCK=update is not allowed, because guard's mode is "strict"`+
			"\nIn this mode a plan never writes the module lock. Unset the environment variable, and run guard lock instead."))
	default:
		checked.add(model.run(d.settings.modules, action == "update", d.settings.mode)...)
	}
	model.Passed, model.Failures = checked.exports()
	resp.Diagnostics = append(checked.diagnostics(d.settings.mode, false), resp.State.Set(ctx, model)...)
}

// run checks or updates the lock, and fills in Modules.
func (m *moduleLockModel) run(modules *moduleTrees, update bool, current mode) diag.Diagnostics {
	tree, err := modules.load()
	if err != nil {
		return diag.Diagnostics{diag.FromError(err)}
	}
	result, found := lock.Run(tree, lock.Request{
		File:   m.File.ValueString(),
		Ignore: m.Ignore,
		Policy: lock.Policy{
			RequirePins:    m.RequirePins.ValueBool(),
			AllowFloating:  m.AllowFloating,
			AllowedSources: m.AllowedSources,
		},
		Update:      update,
		WarnOnly:    warnsOnly(m.Severity),
		DuringPlan:  true,
		CommandOnly: current == modeStrict,
	})
	if result.Installed != nil {
		m.Modules = make(map[string]lockedModule, len(result.Installed))
	}
	for address, entry := range result.Installed {
		m.Modules[address] = lockedModuleOf(entry)
	}
	if result.Changes != "" {
		found = append(found, diag.Warningf(lock.CodeUpdated, "%s\n\n"+
			"GUARD_LOCK=update is set, so this run accepts whatever is installed. Unset it to enforce the lock. "+
			"For a report of what an upgrade changes for this configuration, upgrade with guard upgrade instead.", result.Changes))
	}
	return found
}
