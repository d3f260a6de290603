package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/subnets"
)

type subnetsResource struct{ plannedOnly }

var _ resource.ResourceWithModifyPlan = subnetsResource{}

func (subnetsResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_subnets"
}

func (subnetsResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	resp.Schema = schema.Schema{
		Version: 0,
		MarkdownDescription: "Allocates an address range to each tier in each zone during plan. " +
			"A subnet keeps its range when other zones and tiers are added, removed or reordered.",
		Attributes: map[string]schema.Attribute{
			"cloud": schema.StringAttribute{
				MarkdownDescription: "`aws` (the default), `gcp` or `azure`. It decides which sizes and ranges are allowed.",
				Optional:            true,
				Computed:            true,
				Validators:          []validator.String{oneOf(string(network.AWS), string(network.GCP), string(network.Azure))},
			},
			"cidr_blocks": schema.ListAttribute{
				MarkdownDescription: "The pool to allocate from: ranges that do not overlap, either all IPv4 or all IPv6.",
				Required:            true,
				ElementType:         types.StringType,
			},
			"zones": schema.ListAttribute{
				MarkdownDescription: "The zones, each of which gets a subnet of every tier. If null, each tier has one subnet.",
				Optional:            true,
				ElementType:         types.StringType,
			},
			"tiers": schema.MapAttribute{
				MarkdownDescription: "The prefix length of each tier's subnets, by the tier's name. A name cannot contain `/`.",
				Required:            true,
				ElementType:         types.NumberType,
			},
			"reserved": schema.ListAttribute{
				MarkdownDescription: "Ranges that are never allocated. Nulls and ranges outside the pool have no effect.",
				Optional:            true,
				ElementType:         types.StringType,
			},
			"existing": schema.MapAttribute{
				MarkdownDescription: "The ranges of subnets to adopt, by key. A subnet whose entry is null is allocated as usual.",
				Optional:            true,
				ElementType:         types.StringType,
			},

			"subnets": schema.MapAttribute{
				MarkdownDescription: "The subnets, for `for_each`. A key is `TIER/ZONE`, or `TIER` without `zones`, " +
					"where `zone` is null. `usable_addresses` leaves out the addresses that the cloud reserves.",
				Computed: true,
				ElementType: types.ObjectType{AttrTypes: map[string]attr.Type{
					"tier": types.StringType, "zone": types.StringType, "cidr_block": types.StringType, "usable_addresses": types.NumberType,
				}},
			},
			"by_tier": schema.MapAttribute{
				MarkdownDescription: "The ranges of each tier in the order of `zones`, for modules that take lists.",
				Computed:            true,
				ElementType:         types.ListType{ElemType: types.StringType},
			},
			"free": schema.ListAttribute{
				MarkdownDescription: "The ranges of the pool that are neither allocated nor reserved, in the order of " +
					"addresses. It includes those that this plan frees.",
				Computed:    true,
				ElementType: types.StringType,
			},
		},
	}
}

// ModifyPlan allocates the ranges. If it plans a change, it runs again at apply, when everything is known.
func (subnetsResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	config, prior, err := configAndState(req)
	if err != nil {
		resp.Diagnostics.Append(fatal(err)...)
		return
	}
	state, err := subnets.StateOf(prior)
	if err != nil {
		resp.Diagnostics.AddError("The state of guard_subnets is damaged", err.Error())
		return
	}

	request := subnets.RequestOf(config)
	result := subnets.Plan(request, state)
	// Each error is fatal, so the provider's mode makes no difference.
	checked := verdict{found: result.Diagnostics}
	if resp.Diagnostics = checked.diagnostics(modeEnforce, false); !resp.Diagnostics.HasError() {
		planExports(req, resp, result.Exports(request))
	}
}
