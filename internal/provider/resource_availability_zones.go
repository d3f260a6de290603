package provider

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

type zonesResource struct {
	plannedOnly

	settings *settings
}

var _ resource.ResourceWithModifyPlan = (*zonesResource)(nil)

func (*zonesResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_availability_zones"
}

func (*zonesResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	argument := func(description string) schema.Attribute {
		return schema.ListAttribute{MarkdownDescription: description, Optional: true, ElementType: types.StringType}
	}
	export := func(description string) schema.Attribute {
		return schema.ListAttribute{MarkdownDescription: description, Computed: true, ElementType: types.StringType}
	}
	resp.Schema = schema.Schema{
		Version: 0,
		MarkdownDescription: "Validates or chooses availability zones during plan, in any module, even one with `depends_on`. " +
			"A chosen zone keeps its position.",
		// cloud and region are computed so that the state says where its zones are, whatever the provider block says later.
		Attributes: map[string]schema.Attribute{
			"cloud": schema.StringAttribute{
				MarkdownDescription: "`aws` (the default), `gcp` or `azure`.",
				Optional:            true,
				Computed:            true,
				Validators:          []validator.String{oneOf(string(zones.AWS), string(zones.GCP), string(zones.Azure))},
			},
			"region": schema.StringAttribute{
				MarkdownDescription: "The region. For AWS it defaults to the provider's `aws_region`, " +
					"and is never read from the environment. Optional with `available`.",
				Optional: true,
				Computed: true,
			},
			"zones": argument("The zone names or IDs to validate. If null, guard chooses."),
			"size": schema.NumberAttribute{
				MarkdownDescription: "How many zones to choose. If null, all that are suitable at the time. " +
					"With `zones`, the minimum number.",
				Optional: true,
			},
			"prefer": argument("Zones to choose first, in this order. An excluded one is skipped. " +
				"The chosen ones are validated like `zones`."),
			"exclude": argument("Zones that must not be used. Another zone takes the position of a chosen one. " +
				"Zones of other regions are ignored."),
			"services": argument("AWS services that each zone must support: " +
				"`cloudfront_vpc_origins`, `eks`, `global_accelerator`, `msk`, `rds_proxy`, " +
				"`ses_smtp_vpc_endpoint` or `vpc_lattice`."),
			"instance_types": argument("EC2 instance types that each zone must offer. Requires the provider's `aws` block."),
			"include_local_zones": schema.BoolAttribute{
				MarkdownDescription: "Whether AWS's Local Zones and Wavelength Zones are allowed. Defaults to `false`.",
				Optional:            true,
			},
			"allow_none": schema.BoolAttribute{
				MarkdownDescription: "Whether a region without zones, an empty `available` or an empty `zones` " +
					"gives an empty `selected` instead of an error. Defaults to `false`.",
				Optional: true,
			},
			"available": schema.DynamicAttribute{
				MarkdownDescription: "Your own list of zones, used instead of EC2 or the catalog: " +
					"a list of names or IDs, or a map of name to ID.",
				Optional: true,
			},
			"severity": schema.StringAttribute{MarkdownDescription: severityDescription, Optional: true, Validators: severityValidators},

			"selected": export("The zones: as given in `zones`, or as chosen. " +
				"Guard chooses IDs on AWS and names elsewhere, unless stored or preferred zones are spelled the other way."),
			"ids": export("The IDs of `selected`, in its order. " +
				"An ID that cannot be known is null, and so is the list if none can."),
			"names": export("The names of `selected`, in its order. " +
				"A name that cannot be known is null, and so is the list if none can."),
			"unverified": export("The zones of `selected` that the current source has never listed as usable. " +
				"It is empty unless a failure was reported as a warning. Such a zone keeps failing, and does not count as an outage."),
			"source": schema.StringAttribute{
				MarkdownDescription: "Where the region's zones came from: `catalog`, `aws` or `given`.",
				Computed:            true,
			},
			"passed":   schema.BoolAttribute{MarkdownDescription: passedDescription, Computed: true},
			"failures": export(failuresDescription),
		},
	}
}

// ModifyPlan checks or chooses the zones. If it plans a change, it runs again at apply, when everything is known.
func (r *zonesResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	var planned, prior zonesModel
	var state *zones.State
	resp.Diagnostics.Append(req.Config.Get(ctx, &planned)...)
	// There is no state for a new resource, nor in the second plan of a -replace.
	if !req.State.Raw.IsNull() {
		resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
		state = prior.state()
	}
	available := attributesOf(req.Config.Raw)["available"]
	request, valid := r.request(planned, available)
	if !valid {
		resp.Diagnostics.Append(invalidArgument(path.Root("available"),
			errors.New("must be a list of zone names or IDs, or a map of name to ID, with nothing null or empty in it")))
	}
	if resp.Diagnostics.HasError() {
		return
	}

	result := zones.Plan(ctx, request, state)
	checked := zonesVerdict(result, planned.Severity)
	resp.Diagnostics = append(resp.Diagnostics, checked.diagnostics(r.settings.mode, state != nil)...)

	planned.Cloud, planned.Region = stringAttribute(request.Cloud), stringAttribute(request.Region)
	planned.Selected, planned.Unverified = listAttribute(result.Selected), listAttribute(result.Unverified)
	planned.IDs, planned.Names = listAttribute(result.IDs), listAttribute(result.Names)
	planned.Source = stringAttribute(result.Source)
	planned.Passed, planned.Failures = checked.exports()
	resp.Diagnostics.Append(resp.Plan.Set(ctx, planned)...)
	resp.Plan.Raw = withAttributes(resp.Plan.Raw, map[string]tftypes.Value{"available": available})

	// A release may reword a failure or date it by a newer catalog. That alone must not plan a change.
	if count := len(planned.Failures.Elements()); count > 0 && count == len(prior.Failures.Elements()) {
		reworded := withAttributes(resp.Plan.Raw, map[string]tftypes.Value{"failures": toRaw(ctx, prior.Failures)})
		if sameValue(reworded, req.State.Raw) {
			resp.Plan.Raw = reworded
		}
	}
}

// request adds available and the provider's settings to the other arguments.
func (r *zonesResource) request(config zonesModel, available tftypes.Value) (request zones.Request, valid bool) {
	request = config.request()
	request.Available, valid = readAvailable(available)
	request.Live = r.settings.live
	switch {
	case !config.Region.IsNull():
	case request.Cloud.Unknown:
		request.Region = zones.Unknown[string]()
	case request.Cloud.V == zones.AWS:
		request.Region, request.RegionInherited = r.settings.awsRegion, true
	}
	return request, valid
}

// zonesVerdict applies severity. A pending verdict makes passed unknown, which plans a change and so a check at apply.
func zonesVerdict(result zones.Result, severity types.String) *verdict {
	checked, found := &verdict{pending: result.Pending}, result.Diagnostics
	if severity.IsUnknown() {
		found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return d.Severity == diag.Error })
		checked.pending = checked.pending || len(found) < len(result.Diagnostics)
	}
	checked.addWithSeverity(severity, found)
	return checked
}
