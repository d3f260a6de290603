package provider

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// Descriptions that the resource and the data source guard_check share.
const (
	assertDescription    = "A rule. All rules are checked, and each failure is reported at its own block."
	conditionDescription = "The expression that must be true. Null is an error."
	messageDescription   = "The message to report when the condition is false. Its first line is the summary. " +
		"It is printed even if it contains a sensitive value."
	errorsDescription = "Failures: a list of messages, as the `check_*` functions return, or an object of such lists. " +
		"Each key becomes a prefix of its messages. Nulls are skipped."
	warningsDescription = "Warnings, in the same form as `errors`."
	valueDescription    = "A value of any type to pass through. Whatever reads it from here waits for the check."
)

// evaluateCheck checks the known parts of a guard_check's configuration.
func evaluateCheck(config tftypes.Value) *verdict {
	arguments := attributesOf(config)
	checked := &verdict{pending: !arguments["assert"].IsKnown()}
	for i, block := range elementsOf(arguments["assert"]) {
		evaluateAssert(checked, i, block)
	}
	evaluateMessages(checked, diag.Error, "errors", arguments["errors"])
	evaluateMessages(checked, diag.Warning, "warnings", arguments["warnings"])
	return checked
}

func checkExports(ctx context.Context, checked *verdict) map[string]tftypes.Value {
	passed, failures := checked.exports()
	return map[string]tftypes.Value{"passed": toRaw(ctx, passed), "failures": toRaw(ctx, failures)}
}

func evaluateAssert(checked *verdict, index int, block tftypes.Value) {
	if !block.IsKnown() {
		checked.pending = true
		return
	}
	arguments := attributesOf(block)
	condition, message := arguments["condition"], arguments["error_message"]
	if isSet(arguments["severity"]) {
		if err := severityRule(rawAs[string](arguments["severity"])); err != nil {
			checked.add(diag.Fatalf(diag.CodeInvalidArgument, "Invalid assert[%d].severity\nassert[%[1]d].severity %s.", index, err).
				OnPath(cty.GetAttrPath("assert").IndexInt(index).GetAttr("severity")))
			return
		}
	}
	if rawAs[bool](condition) {
		return
	}

	at := cty.GetAttrPath("assert").IndexInt(index).GetAttr("condition")
	severity := diag.Error
	if isWarning(arguments["severity"]) {
		severity = diag.Warning
	}
	switch {
	case condition.IsNull():
		checked.add(diag.Fatalf(diag.CodeInvalidArgument, "The condition is null\n"+
			"A condition must be true or false. Compare the value with null, or give it a default with coalesce().").OnPath(at))
	case !condition.IsKnown() || !arguments["severity"].IsKnown():
		checked.pending = checked.pending || severity == diag.Error
	case !message.IsKnown():
		checked.pending = checked.pending || severity == diag.Error
		checked.add(diag.FromText(CodeCheckFailed, severity, fmt.Sprintf("The condition of assert block %d is false\n"+
			"Its error_message cannot be shown, as it holds a value that is not known until apply.", index+1)).OnPath(at))
	case strings.TrimSpace(rawAs[string](message)) == "":
		checked.add(diag.FromText(CodeCheckFailed, severity,
			fmt.Sprintf("The condition of assert block %d is false\nIts error_message is empty.", index+1)).OnPath(at))
	default:
		checked.add(diag.FromText(CodeCheckFailed, severity, rawAs[string](message)).OnPath(at))
	}
}

func isWarning(argument tftypes.Value) bool {
	return rawAs[string](argument) == diag.Warning.String()
}

// evaluateMessages reports the messages of the argument errors or warnings.
func evaluateMessages(checked *verdict, severity diag.Severity, name string, argument tftypes.Value) {
	at := cty.GetAttrPath(name)
	if !isKeyed(argument.Type()) || !isSet(argument) {
		messageList{checked: checked, severity: severity, at: at, name: name}.evaluate(argument)
		return
	}
	entries := attributesOf(argument)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		list := messageList{checked: checked, severity: severity, at: at.IndexString(key), name: fmt.Sprintf("%s[%q]",
			name, key), prefix: key + ": "}
		list.evaluate(entries[key])
	}
}

// A messageList is one list of errors or warnings, and where to report it.
type messageList struct {
	checked  *verdict
	severity diag.Severity
	at       cty.Path
	name     string
	prefix   string
}

func (l messageList) evaluate(value tftypes.Value) {
	switch {
	case !value.IsKnown():
		l.checked.pending = l.checked.pending || l.severity == diag.Error
	case value.IsNull():
	case isSequence(value.Type()):
		for _, element := range elementsOf(value) {
			l.evaluate(element)
		}
	case !value.Type().Is(tftypes.String):
		l.checked.add(diag.FromText(diag.CodeInvalidArgument, diag.Fatal, fmt.Sprintf("%s holds %s where a message belongs\n"+
			"It takes a list of strings, or an object of such lists. For a condition, use an assert block.",
			l.name, kindOf(value.Type()))).OnPath(l.at))
	case strings.TrimSpace(rawAs[string](value)) == "":
		l.checked.add(diag.FromText(CodeCheckFailed, l.severity, l.name+" holds an empty message\n"+
			"Every string is reported. Use null where there is nothing to report.").OnPath(l.at))
	default:
		l.checked.add(diag.FromText(CodeCheckFailed, l.severity, l.prefix+rawAs[string](value)).OnPath(l.at))
	}
}

func isKeyed(ty tftypes.Type) bool { return ty.Is(tftypes.Object{}) || ty.Is(tftypes.Map{}) }

func isSequence(ty tftypes.Type) bool {
	return ty.Is(tftypes.List{}) || ty.Is(tftypes.Tuple{}) || ty.Is(tftypes.Set{})
}

func kindOf(ty tftypes.Type) string {
	switch {
	case ty.Is(tftypes.Bool):
		return "a bool"
	case ty.Is(tftypes.Number):
		return "a number"
	default:
		return "an object"
	}
}
