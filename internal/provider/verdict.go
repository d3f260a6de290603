package provider

import (
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// Descriptions that every resource and data source that judges shares.
const (
	passedDescription   = "Whether nothing failed. It can be false only in `warn` mode. Warnings do not count."
	failuresDescription = "The messages of what failed, in a stable order. Warnings are not among them."
	severityDescription = "`error` (the default), or `warning` to report a failure without stopping the run or counting it in `passed` and `failures`."
)

// severity is how much a finding weighs.
type severity string

const (
	// severityError is a failed judgement. It counts in the exports, and warn mode softens it.
	severityError severity = "error"
	// severityWarning never stops a run, and is in neither export.
	severityWarning severity = "warning"
	// severityFatal stops a run in any mode: an invalid argument, or nothing to hand on.
	severityFatal severity = "fatal"
)

// severityOf reads a known severity argument.
func severityOf(argument types.String) severity {
	if argument.ValueString() == string(severityWarning) {
		return severityWarning
	}
	return severityError
}

type finding struct {
	severity severity
	// at is the argument at fault, or path.Empty() for the whole block.
	at path.Path
	// The first line of message becomes the summary, by which the CLI folds warnings.
	message string
}

// A verdict is all that one guard found. It is the only way from findings to diagnostics and exports.
type verdict struct {
	findings []finding
	// pending is set when an unknown input could still add a failure, or change the text of one.
	pending bool
}

func (v *verdict) add(weight severity, at path.Path, message string) {
	v.findings = append(v.findings, finding{severity: weight, at: at, message: message})
}

// exports returns the attributes passed and failures.
func (v *verdict) exports() (passed types.Bool, failures types.List) {
	var messages []attr.Value
	for _, found := range v.findings {
		if found.severity != severityWarning {
			messages = append(messages, types.StringValue(found.message))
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
	destroyAdvice = "To destroy while this guard fails, set GUARD_MODE=warn or run destroy with -refresh=false."
	warnModeNote  = `This would be an error, but guard's mode is "warn".`
)

// diagnostics gives one diagnostic for each finding. inState is whether a resource is in state already.
func (v *verdict) diagnostics(current mode, inState bool) diag.Diagnostics {
	// Diagnostics.Append compares each diagnostic with all before it, so callers use the built-in append too.
	diags := make(diag.Diagnostics, 0, len(v.findings))
	for _, found := range v.findings {
		summary, detail, _ := strings.Cut(strings.TrimSpace(found.message), "\n")
		summary, detail = strings.TrimSpace(summary), strings.TrimLeft(detail, "\r\n")

		var reported diag.Diagnostic
		switch {
		case found.severity == severityWarning:
			reported = diag.NewWarningDiagnostic(summary, detail)
		case found.severity == severityError && current == modeWarn:
			reported = diag.NewWarningDiagnostic(summary, addParagraph(detail, warnModeNote))
		case found.severity == severityError && inState:
			reported = diag.NewErrorDiagnostic(summary, addParagraph(detail, destroyAdvice))
		default:
			reported = diag.NewErrorDiagnostic(summary, detail)
		}
		if len(found.at.Steps()) > 0 {
			reported = diag.WithPath(found.at, reported)
		}
		diags = append(diags, reported)
	}
	return diags
}

func addParagraph(text, paragraph string) string {
	if text == "" {
		return paragraph
	}
	return text + "\n\n" + paragraph
}
