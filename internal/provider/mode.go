package provider

import (
	"cmp"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// mode says what becomes of a failed judgement. Anything but modeWarn enforces.
type mode string

const (
	modeEnforce mode = "enforce"
	modeWarn    mode = "warn"
)

func chooseMode(configured types.String, diags *diag.Diagnostics) mode {
	chosen := cmp.Or(mode(configured.ValueString()), modeEnforce)

	switch override := mode(os.Getenv("GUARD_MODE")); override {
	case "", chosen:
		return chosen
	case modeEnforce, modeWarn:
		diags.AddWarning(
			fmt.Sprintf("GUARD_MODE overrides guard's mode with %q", override),
			fmt.Sprintf("Without this environment variable the mode is %q. Unset it to go back to that.", chosen),
		)
		return override
	default:
		diags.AddError("GUARD_MODE is not a mode of guard", `Set this environment variable to "enforce" or "warn", or unset it.`)
		return chosen
	}
}
