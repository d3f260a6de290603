package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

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
		Version:             0,
		MarkdownDescription: "Validates or chooses availability zones at plan, at any module depth and also under `depends_on`. A chosen zone keeps its position.",
		// cloud and region are computed so that the state says where its zones are, whatever the provider block says later.
		Attributes: map[string]schema.Attribute{
			"cloud": schema.StringAttribute{
				MarkdownDescription: "`aws` (the default), `gcp` or `azure`.",
				Optional:            true,
				Computed:            true,
				Validators:          []validator.String{oneOf(string(zones.AWS), string(zones.GCP), string(zones.Azure))},
			},
			"region": schema.StringAttribute{
				MarkdownDescription: "The region. For AWS the default is the provider's `aws_region`, and never the environment's. It is optional with `available`.",
				Optional:            true,
				Computed:            true,
			},
			"zones": argument("The names or IDs to validate. If it is null, guard chooses."),
			"size": schema.NumberAttribute{
				MarkdownDescription: "How many zones to choose. If it is null, all that will do at the time. With `zones`, the least number allowed.",
				Optional:            true,
			},
			"prefer":  argument("Zones to take first, in this order, when guard has to choose. One that is excluded is passed over, and one that is taken is judged like those of `zones`."),
			"exclude": argument("Zones that must not be used. A chosen zone that is put here is replaced in place. Zones of other regions are ignored."),
			"services": argument("AWS services whose barred zones to keep out of: " +
				"`cloudfront_vpc_origins`, `eks`, `global_accelerator`, `msk`, `rds_proxy`, `ses_smtp_vpc_endpoint` or `vpc_lattice`."),
			"instance_types": argument("EC2 instance types that each zone must offer. It needs the provider's `aws` block."),
			"include_local_zones": schema.BoolAttribute{
				MarkdownDescription: "Whether AWS's Local Zones and Wavelength Zones are allowed. The default is false.",
				Optional:            true,
			},
			"available": schema.DynamicAttribute{
				MarkdownDescription: "Your own zones, in place of EC2's or the catalogue's: a list of names or IDs, or a map of name to ID.",
				Optional:            true,
			},
			"severity": schema.StringAttribute{MarkdownDescription: severityDescription, Optional: true, Validators: severityValidators},

			"selected": export("The zones: as given in `zones`, or as chosen. Guard chooses IDs on AWS and names elsewhere, unless held or preferred zones are spelled otherwise."),
			"ids":      export("The IDs of `selected`, in its order. An ID that cannot be known is null, and so is the list if none can."),
			"names":    export("The names of `selected`, in its order. A name that cannot be known is null, and so is the list if none can."),
			"unverified": export("The zones of `selected` that no source has ever listed as usable. It is empty unless a failure was let through as a warning. " +
				"Such a zone goes on failing, and is not taken for one in an outage."),
			"source":   schema.StringAttribute{MarkdownDescription: "Where the region's zones came from: `catalog`, `aws` or `given`.", Computed: true},
			"passed":   schema.BoolAttribute{MarkdownDescription: passedDescription, Computed: true},
			"failures": export(failuresDescription),
		},
	}
}

// ModifyPlan judges and chooses. It runs again at apply, with all that was unknown, if it planned a change.
func (r *zonesResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	configured := attributesOf(req.Config.Raw)
	request, valid := r.request(configured)
	if !valid {
		resp.Diagnostics.AddAttributeError(path.Root("available"), "Invalid available",
			"available must be a list of zone names or IDs, or a map of name to ID, with nothing null or empty in it.")
		return
	}
	result := zones.Plan(ctx, request, zonesState(req.State.Raw))
	judged := zonesVerdict(result, configured["severity"])
	resp.Diagnostics = append(resp.Diagnostics, judged.diagnostics(r.settings.mode, !req.State.Raw.IsNull())...)

	passed, failures := judged.exports()
	resp.Plan.Raw = withAttributes(req.Config.Raw, map[string]tftypes.Value{
		"cloud":      zonesRawString(request.Cloud),
		"region":     zonesRawString(request.Region),
		"selected":   zonesRawList(result.Selected),
		"ids":        zonesRawList(result.IDs),
		"names":      zonesRawList(result.Names),
		"unverified": zonesRawList(result.Unverified),
		"source":     zonesRawString(result.Source),
		"passed":     toRaw(ctx, passed),
		"failures":   toRaw(ctx, failures),
	})
}

func (r *zonesResource) request(configured map[string]tftypes.Value) (request zones.Request, valid bool) {
	request = zonesRequest(configured)
	request.Available, valid = zonesOffers(configured["available"])
	request.Live = r.settings.live
	switch {
	case !configured["region"].IsNull():
	case request.Cloud.Unknown:
		request.Region = zones.Unknown[string]()
	case request.Cloud.V == zones.AWS:
		request.Region, request.RegionInherited = r.settings.awsRegion, true
	}
	return request, valid
}

// zonesVerdict weighs the problems. While it is pending, passed is unknown, which plans a change and so a judgement at apply.
func zonesVerdict(result zones.Result, severityArgument tftypes.Value) *verdict {
	judged := &verdict{pending: result.Pending}
	for _, problem := range result.Problems {
		var at cty.Path
		if problem.At.Argument != "" {
			at = cty.GetAttrPath(problem.At.Argument)
		}
		if problem.At.Index.Set {
			at = at.IndexInt(problem.At.Index.V)
		}
		switch {
		case problem.Weight == zones.Fatal:
			judged.add(diag.FromText(diag.CodeInvalidArgument, diag.Fatal, problem.Message).OnPath(at))
		case problem.Weight == zones.Warning || isWarning(severityArgument):
			judged.add(diag.FromText(CodeCheckFailed, diag.Warning, problem.Message).OnPath(at))
		case severityArgument.IsKnown():
			judged.add(diag.FromText(CodeCheckFailed, diag.Error, problem.Message).OnPath(at))
		default:
			judged.pending = true
		}
	}
	return judged
}
