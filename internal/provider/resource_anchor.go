package provider

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

type anchorResource struct{}

var (
	_ resource.ResourceWithValidateConfig = anchorResource{}
	_ resource.ResourceWithModifyPlan     = anchorResource{}
)

func (anchorResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_anchor"
}

func (anchorResource) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	text := func(description string) schema.StringAttribute {
		return schema.StringAttribute{MarkdownDescription: description, Optional: true}
	}
	resp.Schema = schema.Schema{
		Version: 0,
		MarkdownDescription: "Makes whatever uses a value wait for other resources, for a delay, or until a service answers. " +
			"The value passes through unchanged, and stays known during plan.",
		Attributes: map[string]schema.Attribute{
			"value": schema.DynamicAttribute{
				MarkdownDescription: "A value of any type. Whatever reads it from here waits for the anchor.",
				Optional:            true,
			},
			"triggers": schema.MapAttribute{
				MarkdownDescription: "Changing any entry makes the anchor wait again. " +
					"Put a dependency's ID here to wait when it is replaced.",
				Optional:    true,
				ElementType: types.StringType,
			},
			"create_delay":  text("How long to sleep before the probes, such as `10s` or `2m30s`."),
			"destroy_delay": text("How long to sleep on destroy. The value from the last apply is used."),
			"ready":         schema.BoolAttribute{MarkdownDescription: "Unknown while a wait is planned, and true after it.", Computed: true},
		},
		Blocks: map[string]schema.Block{
			"wait_for": schema.ListNestedBlock{
				MarkdownDescription: "A probe, with exactly one of `http`, `tcp` and `dns`. " +
					"Probes run concurrently, and only during apply.",
				NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
					"http":        text("A URL that must answer a GET request with an accepted status."),
					"tcp":         text("A `host:port` that must accept a connection."),
					"dns":         text("A name that must resolve to an address."),
					"dns_server":  text("For `dns`: the server to ask, as `host` or `host:port`. Defaults to the system's resolver."),
					"ca_cert_pem": text("For `http`: the certificate authorities to trust instead of the system's, as PEM text."),
					"insecure":    schema.BoolAttribute{MarkdownDescription: "For `http`: accept any certificate.", Optional: true},
					"status": schema.ListAttribute{
						MarkdownDescription: "For `http`: the status codes to accept. Defaults to any 2xx.",
						Optional:            true,
						ElementType:         types.Int64Type,
					},
					"headers": schema.MapAttribute{
						MarkdownDescription: "For `http`: headers to send. " +
							"Probes always send the current values, but changing them plans no change. " +
							"The state keeps the first values.",
						Optional:    true,
						Sensitive:   true,
						ElementType: types.StringType,
					},
					"headers_wo": schema.MapAttribute{
						MarkdownDescription: "Like `headers`, but never stored. It takes precedence if both set a header.",
						Optional:            true,
						Sensitive:           true,
						WriteOnly:           true,
						ElementType:         types.StringType,
					},
					"successes": schema.Int64Attribute{MarkdownDescription: "How many tries in a row must succeed. Defaults to 1.", Optional: true},
					"interval":  text("The pause between tries. Defaults to `2s`."),
					"timeout":   text("When to give up. Defaults to `5m`."),
				}},
			},
		},
	}
}

func (anchorResource) ValidateConfig(ctx context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	var config anchorModel
	if resp.Diagnostics = req.Config.Get(ctx, &config); !resp.Diagnostics.HasError() {
		config.waits(ctx, &resp.Diagnostics)
	}
}

func (anchorResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	var config, prior anchorModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	if !req.State.Raw.IsNull() {
		resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	}
	blocks, priorBlocks := config.blocks(ctx, &resp.Diagnostics), prior.blocks(ctx, &resp.Diagnostics)
	if resp.Diagnostics.HasError() {
		return
	}

	ready := types.BoolValue(true)
	if req.State.Raw.IsNull() || !sameValue(attributesOf(req.Config.Raw)["value"], attributesOf(req.State.Raw)["value"]) ||
		config.Triggers.IsUnknown() || !maps.EqualFunc(config.Triggers.Elements(), prior.Triggers.Elements(), attr.Value.Equal) ||
		config.WaitFor.IsUnknown() || hasNewTarget(blocks, priorBlocks) {
		ready = types.BoolUnknown()
	}
	// The plan starts from the raw configuration, so that value passes through untouched.
	plan := func(keepUnknown bool) {
		resp.Plan.Raw = req.Config.Raw
		resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("ready"), ready)...)
		if len(blocks) > 0 {
			resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("wait_for"), planHeaders(blocks, priorBlocks, keepUnknown))...)
		}
	}
	// As in planCheck, unknown headers stay unknown if the anchor changes anyway, because they may turn out null.
	unknown := slices.ContainsFunc(blocks, func(block waitModel) bool { return block.Headers.IsUnknown() })
	if plan(false); unknown && !sameValue(resp.Plan.Raw, req.State.Raw) {
		plan(true)
	}
}

// planHeaders plans the stored headers, so that a token that differs on every run causes no diff.
func planHeaders(blocks, prior []waitModel, keepUnknown bool) []waitModel {
	planned := slices.Clone(blocks)
	for i, block := range blocks {
		planned[i].HeadersWO = types.MapNull(types.StringType)
		if len(prior) == len(blocks) && !prior[i].Headers.IsNull() && !block.Headers.IsNull() && (!keepUnknown || !block.Headers.IsUnknown()) {
			planned[i].Headers = prior[i].Headers
		}
	}
	return planned
}

// hasNewTarget is false where probes are only removed or reordered. An unknown target equals no stored one.
func hasNewTarget(blocks, prior []waitModel) bool {
	return slices.ContainsFunc(blocks, func(block waitModel) bool {
		return !slices.ContainsFunc(prior, func(was waitModel) bool {
			return was.HTTP.Equal(block.HTTP) && was.TCP.Equal(block.TCP) && was.DNS.Equal(block.DNS)
		})
	})
}

// Create and Update store nothing until the wait is over, so after a failure the next apply waits again.
func (anchorResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	resp.Diagnostics = applyAnchor(ctx, req.Config, req.Plan, &resp.State)
}

func (anchorResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	resp.Diagnostics = applyAnchor(ctx, req.Config, req.Plan, &resp.State)
}

func applyAnchor(ctx context.Context, config tfsdk.Config, plan tfsdk.Plan, state *tfsdk.State) diag.Diagnostics {
	var planned anchorModel
	diags := plan.Get(ctx, &planned)
	if planned.Ready.IsUnknown() {
		diags.Append(runAnchorWaits(ctx, config)...)
	}
	if diags.HasError() {
		return diags
	}
	state.Raw = plan.Raw
	return state.SetAttribute(ctx, path.Root("ready"), true)
}

func (anchorResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (anchorResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var stored anchorModel
	resp.Diagnostics = req.State.Get(ctx, &stored)
	// The stored delay has been validated, and a stricter rule in a later release must not block a destroy.
	delay, _ := time.ParseDuration(stored.DestroyDelay.ValueString())
	resp.Diagnostics.Append(runDelay(ctx, "destroy_delay", delay)...)
}
