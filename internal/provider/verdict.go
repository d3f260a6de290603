package provider

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	tfdiag "github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// Descriptions that every resource and data source that checks something shares.
const (
	passedDescription   = "Whether `failures` is empty. It can be false only in `warn` mode."
	failuresDescription = "The messages of the failed checks, without warnings, in a stable order."
	severityDescription = "`error` (the default), or `warning` to only warn of a failure."
)

// A verdict is all that one block found. It is the only way from guard's diagnostics to the engine's, and to the exports.
type verdict struct {
	found diag.Diagnostics
	// pending is set when an unknown input could still add a failure, or change the text of one.
	pending bool
}

func (v *verdict) add(found ...diag.Diagnostic) { v.found = append(v.found, found...) }

// warnsOnly reports whether a block's severity argument is known to ask for warnings.
func warnsOnly(severity types.String) bool { return severity.ValueString() == diag.Warning.String() }

// addWithSeverity adds diagnostics to which the block's known severity argument applies.
func (v *verdict) addWithSeverity(argument types.String, found diag.Diagnostics) {
	if warnsOnly(argument) {
		found = found.AsWarnings()
	}
	v.add(found...)
}

// exports returns the attributes passed and failures.
func (v *verdict) exports() (passed types.Bool, failures types.List) {
	var messages []attr.Value
	for _, found := range v.found {
		if found.Severity.IsError() {
			messages = append(messages, types.StringValue(found.Message()))
		}
	}
	switch {
	case !v.pending:
		return types.BoolValue(len(messages) == 0), types.ListValueMust(types.StringType, messages)
	case len(messages) > 0:
		return types.BoolValue(false), types.ListUnknown(types.StringType)
	default:
		return types.BoolUnknown(), types.ListUnknown(types.StringType)
	}
}

const (
	// A destroy begins with an ordinary plan, so a failing guard stops that too.
	destroyAdvice       = "To destroy while this guard fails, set GUARD_MODE=warn or run destroy with -refresh=false."
	strictDestroyAdvice = "To destroy while this guard fails, run destroy with -refresh=false."
	warnModeNote        = `This would be an error, but guard's mode is "warn".`
)

// diagnostics converts all but notes for the engine. inState is whether a resource is in state already.
func (v *verdict) diagnostics(current mode, inState bool) tfdiag.Diagnostics {
	// Diagnostics.Append compares each diagnostic with all before it, so callers use the built-in append too.
	converted := make(tfdiag.Diagnostics, 0, len(v.found))
	for _, found := range v.found {
		// A user's own message can begin with blank lines, which the engine would show as an empty summary.
		summary, detail, _ := strings.Cut(strings.TrimSpace(found.Message()), "\n")
		summary, detail = strings.TrimSpace(summary), strings.TrimLeft(detail, "\r\n")

		var reported tfdiag.Diagnostic
		switch {
		case found.Severity == diag.Note:
			continue
		case found.Severity == diag.Warning:
			reported = tfdiag.NewWarningDiagnostic(summary, detail)
		case found.Severity == diag.Error && current == modeWarn:
			reported = tfdiag.NewWarningDiagnostic(summary, diag.Paragraphs(detail, warnModeNote))
		case found.Severity == diag.Error && inState && current == modeStrict:
			reported = tfdiag.NewErrorDiagnostic(summary, diag.Paragraphs(detail, strictDestroyAdvice))
		case found.Severity == diag.Error && inState:
			reported = tfdiag.NewErrorDiagnostic(summary, diag.Paragraphs(detail, destroyAdvice))
		default:
			reported = tfdiag.NewErrorDiagnostic(summary, detail)
		}
		if len(found.Path) > 0 {
			reported = tfdiag.WithPath(argumentPath(found.Path), reported)
		}
		converted = append(converted, reported)
	}
	return converted
}

// fatal converts an error that stops a run in any mode.
func fatal(err error) tfdiag.Diagnostics {
	checked := verdict{found: diag.Diagnostics{diag.FromError(err)}}
	return checked.diagnostics(modeEnforce, false)
}

// argumentPath converts a path that begins at an argument of the block.
func argumentPath(steps cty.Path) path.Path {
	converted := path.Empty()
	for _, step := range steps {
		switch step := step.(type) {
		case cty.GetAttrStep:
			converted = converted.AtName(step.Name)
		case cty.IndexStep:
			if step.Key.Type() == cty.String {
				converted = converted.AtMapKey(step.Key.AsString())
			} else {
				index, _ := step.Key.AsBigFloat().Int64()
				converted = converted.AtListIndex(int(index))
			}
		}
	}
	return converted
}
