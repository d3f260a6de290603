package provider

import (
	"context"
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
	config, prior, err := configAndState(req)
	var request zones.Request
	if err == nil {
		request, err = zones.RequestOf(config, r.settings.zones)
	}
	if err != nil {
		resp.Diagnostics.Append(fatal(err)...)
		return
	}

	result := zones.Plan(ctx, request, zones.StateOf(prior))
	var severity types.String
	resp.Diagnostics.Append(req.Config.GetAttribute(ctx, path.Root("severity"), &severity)...)
	checked := zonesVerdict(result, severity)
	resp.Diagnostics = append(resp.Diagnostics, checked.diagnostics(r.settings.mode, !prior.IsNull())...)

	exports := checkExports(ctx, checked)
	planExports(req, resp, result.Exports(request))
	resp.Plan.Raw = withAttributes(resp.Plan.Raw, exports)

	// A release may reword a failure or date it by a newer catalog. That alone must not plan a change.
	stored := attributesOf(req.State.Raw)["failures"]
	if count := len(elementsOf(exports["failures"])); count > 0 && !prior.IsNull() && count == len(elementsOf(stored)) {
		reworded := withAttributes(resp.Plan.Raw, map[string]tftypes.Value{"failures": stored})
		if sameValue(reworded, req.State.Raw) {
			resp.Plan.Raw = reworded
		}
	}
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
