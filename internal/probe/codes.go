package probe

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

var (
	CodeProbeTimeout = diag.OfChecks.Code("probe-timeout",
		"The target of a wait_for block was not ready within its timeout. Check that the machine that applies can "+
			"reach the target, or raise timeout.")
	CodeWaitInterrupted = diag.OfChecks.Code("wait-interrupted",
		"The apply was interrupted during a delay or a probe of a guard_anchor. Apply again.")
)
