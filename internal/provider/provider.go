// Package provider holds the provider, its resources and its data sources: schemas and lifecycles.
// The checks themselves are in the domain packages.
package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/function"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/polyfill"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/provider/server"
)

// Address is the provider's full source address.
const Address = "registry.terraform.io/terraformproviderguard/guard"

// NewServer returns the whole provider: the framework's server, with the functions added.
func NewServer(version string) tfprotov6.ProviderServer {
	specs := function.Specs()
	maps.Copy(specs, polyfill.Specs())
	guard := &guardProvider{version: version}
	return server.Wrap(checkServer{ProviderServer: providerserver.NewProtocol6(guard)(), settings: &guard.settings}, specs)
}

// settings is what the provider block gives its resources and data sources.
// They hold a pointer to it from the start, and Configure fills it before any of them is planned or read.
// One process can serve many plans, as under -debug. Each configures it, so all that belongs to a plan is kept here.
type settings struct {
	engineVersion string
	mode          mode
	zones         zones.Provider
	modules       *moduleTrees
}

type providerModel struct {
	Mode      types.String `tfsdk:"mode"`
	AWSRegion types.String `tfsdk:"aws_region"`
	AWS       types.List   `tfsdk:"aws"`
}

type guardProvider struct {
	version  string
	settings settings
}

func (p *guardProvider) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "guard"
	resp.Version = p.version
}

func (p *guardProvider) Schema(_ context.Context, _ provider.SchemaRequest, resp *provider.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Stops at plan the mistakes that would otherwise show halfway through an apply.",
		Attributes: map[string]schema.Attribute{
			"mode": schema.StringAttribute{
				MarkdownDescription: "What a failed check does: `enforce` (the default), `warn` or `strict`. " +
					"While the value is unknown, it counts as `enforce`.",
				Optional:   true,
				Validators: []validator.String{modeRule},
			},
			"aws_region": schema.StringAttribute{
				MarkdownDescription: "The default AWS region of `guard_availability_zones`.",
				Optional:            true,
			},
		},
		Blocks: map[string]schema.Block{"aws": awsBlock()},
	}
}

func (p *guardProvider) Configure(ctx context.Context, req provider.ConfigureRequest, resp *provider.ConfigureResponse) {
	p.settings.engineVersion = req.TerraformVersion
	p.settings.modules = new(moduleTrees)

	var config providerModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	p.settings.mode = chooseMode(config.Mode, &resp.Diagnostics)
	region := config.AWSRegion
	p.settings.zones = zones.Provider{
		AWSRegion: zones.Value[string]{V: region.ValueString(), Set: hasValue(region), Unknown: region.IsUnknown()},
		Live:      liveLookup(ctx, config.AWS, &resp.Diagnostics),
	}
}

func (p *guardProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return &checkResource{} },
		func() resource.Resource { return &zonesResource{settings: &p.settings} },
		func() resource.Resource { return anchorResource{} },
		func() resource.Resource { return subnetsResource{} },
	}
}

func (p *guardProvider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{
		func() datasource.DataSource { return &auditDataSource{settings: &p.settings} },
		func() datasource.DataSource { return &checkDataSource{settings: &p.settings} },
		func() datasource.DataSource { return &moduleDataSource{settings: &p.settings} },
		func() datasource.DataSource { return &moduleLockDataSource{settings: &p.settings} },
		func() datasource.DataSource { return &orderDataSource{settings: &p.settings} },
		func() datasource.DataSource { return &patchDataSource{settings: &p.settings} },
	}
}
