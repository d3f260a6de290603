package provider

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	tfdiag "github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

var (
	severityRule       = oneOf(diag.Error.String(), diag.Warning.String())
	severityValidators = []validator.String{severityRule}
)

// hasValue reports whether a value is known and not null.
func hasValue(value attr.Value) bool { return !value.IsNull() && !value.IsUnknown() }

// stringRule validates a known string. The stock validators quote the value, which may be a secret.
// Its error completes a sentence that begins with the argument's name, and must not quote the value either.
type stringRule func(value string) error

func (stringRule) Description(context.Context) string         { return "" }
func (stringRule) MarkdownDescription(context.Context) string { return "" }

func (rule stringRule) ValidateString(_ context.Context, req validator.StringRequest, resp *validator.StringResponse) {
	if !hasValue(req.ConfigValue) {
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
		return fmt.Errorf("must be %s", diag.Join(diag.Quoted(choices), "or"))
	}
}

func parseDelay(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return 0, errors.New(`must be a duration such as "500ms", "30s" or "1h30m": with a unit, and not negative`)
	}
	return duration, nil
}

func parsePeriod(text string) (time.Duration, error) {
	duration, err := parseDelay(text)
	if err == nil && duration == 0 {
		return 0, errors.New("must be longer than zero")
	}
	return duration, err
}
