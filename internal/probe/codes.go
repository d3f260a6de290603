package probe

import "github.com/terraformproviderguard/terraform-provider-guard/internal/diag"

const (
	// CodeProbeTimeout means that the target of a wait_for block was not ready within its timeout. Check that the machine
	// that applies can reach the target, or raise timeout.
	CodeProbeTimeout diag.Code = "probe-timeout"
	// CodeWaitInterrupted means that the apply was interrupted during a delay or a probe of a guard_anchor. Apply again.
	CodeWaitInterrupted diag.Code = "wait-interrupted"
)
