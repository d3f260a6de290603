package provider

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/probe"
)

const waitsAgain = "The next apply waits again."

// runAnchorWaits takes the configuration, because the plan holds old headers and no write-only ones.
func runAnchorWaits(ctx context.Context, config tftypes.Value) diag.Diagnostics {
	waits, diags := readAnchorWaits(config)
	if diags.HasError() {
		return diags
	}
	if diags := runDelay(ctx, "create_delay", waits.createDelay); diags.HasError() {
		return diags
	}

	results := probe.RunAll(ctx, waits.probes, func(attempt probe.Attempt) { logAttempt(ctx, attempt) })
	for i, err := range results {
		at := path.Root("wait_for").AtListIndex(i).AtName(waits.probes[i].Probe.Kind())
		if timeout, timedOut := errors.AsType[*probe.TimeoutError](err); timedOut {
			diags.AddAttributeError(at, timeout.Error(), describeTimeout(timeout))
		} else if err != nil {
			diags.AddAttributeError(at, "Interrupted while waiting for "+waits.probes[i].Probe.Target(), waitsAgain)
		}
	}
	return diags
}

func runDestroyDelay(ctx context.Context, state tftypes.Value) diag.Diagnostics {
	// Stored arguments passed validation, and a later release's stricter rule must not block a destroy.
	waits, _ := readAnchorWaits(state)
	return runDelay(ctx, "destroy_delay", waits.destroyDelay)
}

func runDelay(ctx context.Context, argument string, delay time.Duration) (diags diag.Diagnostics) {
	if delay > 0 {
		tflog.Info(ctx, "Sleeping for "+argument)
	}
	if probe.Sleep(ctx, delay) != nil {
		diags.AddAttributeError(path.Root(argument), "Interrupted during "+argument, waitsAgain)
	}
	return diags
}

func logAttempt(ctx context.Context, attempt probe.Attempt) {
	if attempt.Err != nil {
		tflog.Info(ctx, fmt.Sprintf("Try %d of %s failed: %s", attempt.Number, attempt.Target, attempt.Err))
	} else {
		tflog.Info(ctx, fmt.Sprintf("Try %d of %s succeeded (%d in a row)", attempt.Number, attempt.Target, attempt.Streak))
	}
}

func describeTimeout(timeout *probe.TimeoutError) string {
	detail := fmt.Sprintf("Tries: %d.", timeout.Tries)
	if timeout.LastErr != nil {
		detail += fmt.Sprintf(" Last error: %s.", timeout.LastErr)
	}
	if timeout.Streak > 0 {
		detail += fmt.Sprintf(" Successes in a row at the end: %d of %d.", timeout.Streak, timeout.Wait.Successes)
	}
	return addParagraph(detail, "Check that this machine can reach the target, or raise timeout. "+waitsAgain)
}
