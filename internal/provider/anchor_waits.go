package provider

import (
	"context"
	"fmt"
	"time"

	tfdiag "github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-log/tflog"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/probe"
)

// runAnchorWaits reads the configuration, because the plan has old headers and no write-only ones.
func runAnchorWaits(ctx context.Context, config tfsdk.Config) tfdiag.Diagnostics {
	var anchor anchorModel
	diags := config.Get(ctx, &anchor)
	delay, waits := anchor.waits(ctx, &diags)
	if diags.HasError() {
		return diags
	}
	if diags := runDelay(ctx, "create_delay", delay); diags.HasError() {
		return diags
	}

	var failed verdict
	for i, err := range probe.RunAll(ctx, waits, func(attempt probe.Attempt) { logAttempt(ctx, attempt) }) {
		if err != nil {
			failed.add(waits[i].Diagnose(err).OnPath(cty.GetAttrPath("wait_for").IndexInt(i).GetAttr(waits[i].Probe.Kind())))
		}
	}
	return failed.diagnostics(modeEnforce, false)
}

func runDelay(ctx context.Context, argument string, delay time.Duration) tfdiag.Diagnostics {
	if delay > 0 {
		tflog.Info(ctx, "Sleeping for "+argument)
	}
	var failed verdict
	if probe.Sleep(ctx, delay) != nil {
		failed.add(probe.Interrupted("during " + argument).OnPath(cty.GetAttrPath(argument)))
	}
	return failed.diagnostics(modeEnforce, false)
}

func logAttempt(ctx context.Context, attempt probe.Attempt) {
	if attempt.Err != nil {
		tflog.Info(ctx, fmt.Sprintf("Try %d of %s failed: %s", attempt.Number, attempt.Target, attempt.Err))
	} else {
		tflog.Info(ctx, fmt.Sprintf("Try %d of %s succeeded (%d in a row)", attempt.Number, attempt.Target, attempt.Streak))
	}
}
