package provider

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	tfdiag "github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

var (
	severityRule       = oneOf(diag.Error.String(), diag.Warning.String())
	severityValidators = []validator.String{severityRule}
)

// stringRule validates a known string. The stock validators quote the value, which may be a secret.
// Its error completes a sentence that begins with the argument's name, and must not quote the value either.
type stringRule func(value string) error

func (stringRule) Description(context.Context) string         { return "" }
func (stringRule) MarkdownDescription(context.Context) string { return "" }

func (rule stringRule) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if req.ConfigValue.IsNull() || req.ConfigValue.IsUnknown() {
		return
	}
	if err := rule(req.ConfigValue.ValueString()); err != nil {
		resp.Diagnostics.Append(invalidArgument(req.Path, err))
	}
}

// invalidArgument is an error in any mode. The reason completes a sentence that begins with the argument's name.
func invalidArgument(at path.Path, reason error) tfdiag.DiagnosticWithPath {
	return tfdiag.NewAttributeErrorDiagnostic(at, "Invalid "+at.String(), fmt.Sprintf("%s %s.", at, reason))
}

func oneOf(choices ...string) stringRule {
	return func(value string) error {
		if slices.Contains(choices, value) {
			return nil
		}
		quoted := make([]string, len(choices))
		for i, choice := range choices {
			quoted[i] = strconv.Quote(choice)
		}
		return fmt.Errorf("must be %s", strings.Join(quoted, " or "))
	}
}
