package provider

import (
	"cmp"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// A mode says what a failed check does to a run. It stops the run in every mode but modeWarn.
type mode string

const (
	modeEnforce mode = "enforce"
	modeWarn    mode = "warn"
	// modeStrict is modeEnforce that no environment variable can relax.
	modeStrict mode = "strict"
)

var modeRule = oneOf(string(modeEnforce), string(modeWarn), string(modeStrict))

// chooseMode applies GUARD_MODE to the provider's mode argument.
func chooseMode(configured types.String, diags *diag.Diagnostics) mode {
	chosen := cmp.Or(mode(configured.ValueString()), modeEnforce)
	override := cmp.Or(mode(os.Getenv("GUARD_MODE")), chosen)

	switch {
	case override == chosen:
	case chosen == modeStrict:
		diags.AddWarning(`GUARD_MODE is ignored, because guard's mode is "strict"`,
			"Only the provider block can change this mode. Unset the environment variable.")
	case modeRule(string(override)) != nil:
		diags.AddError("GUARD_MODE is not a mode of guard",
			`Set this environment variable to "enforce", "strict" or "warn", or unset it.`)
	default:
		diags.AddWarning(fmt.Sprintf("GUARD_MODE overrides guard's mode with %q", override),
			fmt.Sprintf("Without this environment variable the mode is %q. Unset it to go back to that.", chosen))
		return override
	}
	return chosen
}
