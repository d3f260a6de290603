package provider

import (
	"context"
	"maps"

	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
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
		Version:             0,
		MarkdownDescription: "Hands a value on unchanged and known at plan, and makes whatever uses it wait: for other resources, for a delay, or until a service answers.",
		Attributes: map[string]schema.Attribute{
			"value": schema.DynamicAttribute{MarkdownDescription: "A value of any type. Whatever reads it from here waits for the anchor. A change waits again.", Optional: true},
			"triggers": schema.MapAttribute{
				MarkdownDescription: "A change waits again. Put a dependency's ID here to wait again when it is replaced.",
				Optional:            true,
				ElementType:         types.StringType,
			},
			"create_delay":  text("How long to sleep before the probes, such as `10s` or `2m30s`."),
			"destroy_delay": text("How long to sleep on destroy. The value of the last apply counts."),
			"ready":         schema.BoolAttribute{MarkdownDescription: "Unknown while a wait is planned, and true after it.", Computed: true},
		},
		Blocks: map[string]schema.Block{
			"wait_for": schema.ListNestedBlock{
				MarkdownDescription: "A probe, with exactly one of `http`, `tcp` and `dns`. Probes run side by side, and only at apply. A new target waits again.",
				NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
					"http":        text("A URL that must answer a GET request with a wanted status."),
					"tcp":         text("A `host:port` that must accept a connection."),
					"dns":         text("A name that must resolve to an address."),
					"dns_server":  text("For `dns`: the server to ask, as `host` or `host:port`. Default: the system's resolver."),
					"ca_cert_pem": text("For `http`: the certificate authorities to trust in place of the system's, as PEM text."),
					"insecure":    schema.BoolAttribute{MarkdownDescription: "For `http`: accept any certificate.", Optional: true},
					"status":      schema.ListAttribute{MarkdownDescription: "For `http`: the wanted status codes. Default: any 2xx.", Optional: true, ElementType: types.Int64Type},
					"headers": schema.MapAttribute{
						MarkdownDescription: "For `http`: headers to send. Once it is set, a change of its entries plans nothing, and probes send the configured ones. The first are stored in state.",
						Optional:            true,
						Sensitive:           true,
						ElementType:         types.StringType,
					},
					"headers_wo": schema.MapAttribute{
						MarkdownDescription: "As `headers`, but never stored. It wins where both name a header.",
						Optional:            true,
						Sensitive:           true,
						WriteOnly:           true,
						ElementType:         types.StringType,
					},
					"successes": schema.Int64Attribute{MarkdownDescription: "How many tries in a row must succeed. Default: 1.", Optional: true},
					"interval":  text("The pause between tries. Default: `2s`."),
					"timeout":   text("When to give up. Default: `5m`."),
				}},
			},
		},
	}
}

func (anchorResource) ValidateConfig(_ context.Context, req resource.ValidateConfigRequest, resp *resource.ValidateConfigResponse) {
	_, resp.Diagnostics = readAnchorWaits(req.Config.Raw)
}

func (anchorResource) ModifyPlan(_ context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	configured, prior := attributesOf(req.Config.Raw), attributesOf(req.State.Raw)
	ready := anchorReady
	if req.State.Raw.IsNull() || anchorWaitsAgain(configured, prior) {
		ready = tftypes.NewValue(tftypes.Bool, tftypes.UnknownValue)
	}
	resp.Plan.Raw = withAttributes(req.Config.Raw, map[string]tftypes.Value{
		"ready":    ready,
		"wait_for": planBlocks(configured["wait_for"], prior["wait_for"], planHeaders),
	})
}

// planHeaders keeps a token that changes on every run from planning a change.
func planHeaders(configured, prior map[string]tftypes.Value) map[string]tftypes.Value {
	return map[string]tftypes.Value{
		"headers":    keepPrior(configured["headers"], prior["headers"]),
		"headers_wo": tftypes.NewValue(configured["headers_wo"].Type(), nil),
	}
}

var anchorReady = tftypes.NewValue(tftypes.Bool, true)

func anchorWaitsAgain(configured, prior map[string]tftypes.Value) bool {
	if !sameValue(configured["value"], prior["value"]) || !configured["triggers"].IsKnown() || !configured["wait_for"].IsKnown() ||
		!maps.EqualFunc(attributesOf(configured["triggers"]), attributesOf(prior["triggers"]), tftypes.Value.Equal) {
		return true
	}

	// Removing or reordering probes leaves nothing new to wait for.
	waitedFor := map[probeTarget]bool{}
	for _, block := range elementsOf(prior["wait_for"]) {
		target, _ := targetOf(block)
		waitedFor[target] = true
	}
	for _, block := range elementsOf(configured["wait_for"]) {
		if target, known := targetOf(block); !known || !waitedFor[target] {
			return true
		}
	}
	return false
}

// A probeTarget is the values of probeKinds in one wait_for block.
type probeTarget [len(probeKinds)]string

func targetOf(block tftypes.Value) (target probeTarget, known bool) {
	known = block.IsKnown()
	for i, kind := range probeKinds {
		argument := attributesOf(block)[kind]
		target[i], known = rawAs[string](argument), known && argument.IsKnown()
	}
	return target, known
}

// Create and Update store nothing until the wait is over, so after a failure the next apply waits again.
func (anchorResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	if resp.Diagnostics = runAnchorWaits(ctx, req.Config.Raw); !resp.Diagnostics.HasError() {
		resp.State.Raw = markReady(req.Plan.Raw)
	}
}

func (anchorResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	if !attributesOf(req.Plan.Raw)["ready"].IsKnown() {
		resp.Diagnostics = runAnchorWaits(ctx, req.Config.Raw)
	}
	if !resp.Diagnostics.HasError() {
		resp.State.Raw = markReady(req.Plan.Raw)
	}
}

func markReady(plan tftypes.Value) tftypes.Value {
	return withAttributes(plan, map[string]tftypes.Value{"ready": anchorReady})
}

func (anchorResource) Read(context.Context, resource.ReadRequest, *resource.ReadResponse) {}

func (anchorResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	resp.Diagnostics = runDestroyDelay(ctx, req.State.Raw)
}
