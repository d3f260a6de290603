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
	assertDescription    = "A rule. Every rule is judged, and each failure is reported on its own block."
	conditionDescription = "What must be true. Null is an error."
	messageDescription   = "What to report when the condition is false. Its first line is the summary. It is printed even if it holds a sensitive value."
	errorsDescription    = "Failures: a list of messages, as the `check_*` functions return, or an object of such lists, whose keys lead the messages. Nulls are skipped."
	warningsDescription  = "Warnings, in the same form as `errors`."
	valueDescription     = "A value of any type to hand on. Whatever reads it from here waits for the check."
)

// judgeCheck judges all that is known of a guard_check's configuration.
func judgeCheck(config tftypes.Value) *verdict {
	arguments := attributesOf(config)
	judged := &verdict{pending: !arguments["assert"].IsKnown()}
	for i, block := range elementsOf(arguments["assert"]) {
		judgeAssert(judged, i, block)
	}
	judgeMessages(judged, diag.Error, "errors", arguments["errors"])
	judgeMessages(judged, diag.Warning, "warnings", arguments["warnings"])
	return judged
}

func checkExports(ctx context.Context, judged *verdict) map[string]tftypes.Value {
	passed, failures := judged.exports()
	return map[string]tftypes.Value{"passed": toRaw(ctx, passed), "failures": toRaw(ctx, failures)}
}

func judgeAssert(judged *verdict, index int, block tftypes.Value) {
	if !block.IsKnown() {
		judged.pending = true
		return
	}
	arguments := attributesOf(block)
	condition, message := arguments["condition"], arguments["error_message"]
	if isSet(arguments["severity"]) {
		if err := severityRule(rawAs[string](arguments["severity"])); err != nil {
			judged.add(diag.Fatalf(diag.CodeInvalidArgument, "Invalid assert[%d].severity\nassert[%[1]d].severity %s.", index, err).
				OnPath(cty.GetAttrPath("assert").IndexInt(index).GetAttr("severity")))
			return
		}
	}
	if rawAs[bool](condition) {
		return
	}

	at := cty.GetAttrPath("assert").IndexInt(index).GetAttr("condition")
	weight := diag.Error
	if isWarning(arguments["severity"]) {
		weight = diag.Warning
	}
	switch {
	case condition.IsNull():
		judged.add(diag.FromText(diag.CodeInvalidArgument, diag.Fatal, "The condition is null\nA condition must be true or false. Compare the value with null, or give it a default with coalesce().").OnPath(at))
	case !condition.IsKnown() || !arguments["severity"].IsKnown():
		judged.pending = judged.pending || weight == diag.Error
	case !message.IsKnown():
		judged.pending = judged.pending || weight == diag.Error
		judged.add(diag.FromText(CodeCheckFailed, weight, fmt.Sprintf("The condition of assert block %d is false\nIts error_message cannot be shown, as it holds a value that is not known until apply.", index+1)).OnPath(at))
	case strings.TrimSpace(rawAs[string](message)) == "":
		judged.add(diag.FromText(CodeCheckFailed, weight, fmt.Sprintf("The condition of assert block %d is false\nIts error_message is empty.", index+1)).OnPath(at))
	default:
		judged.add(diag.FromText(CodeCheckFailed, weight, rawAs[string](message)).OnPath(at))
	}
}

func isWarning(argument tftypes.Value) bool {
	return rawAs[string](argument) == diag.Warning.String()
}

// judgeMessages judges the argument errors or warnings.
func judgeMessages(judged *verdict, weight diag.Severity, name string, argument tftypes.Value) {
	at := cty.GetAttrPath(name)
	if !isKeyed(argument.Type()) || !isSet(argument) {
		messageList{judged: judged, weight: weight, at: at, place: name}.judge(argument)
		return
	}
	entries := attributesOf(argument)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		list := messageList{judged: judged, weight: weight, at: at.IndexString(key), place: fmt.Sprintf("%s[%q]", name, key), lead: key + ": "}
		list.judge(entries[key])
	}
}

// A messageList is one list of errors or warnings, and where to report it.
type messageList struct {
	judged *verdict
	weight diag.Severity
	at     cty.Path
	place  string
	lead   string
}

func (l messageList) judge(value tftypes.Value) {
	switch {
	case !value.IsKnown():
		l.judged.pending = l.judged.pending || l.weight == diag.Error
	case value.IsNull():
	case isSequence(value.Type()):
		for _, element := range elementsOf(value) {
			l.judge(element)
		}
	case !value.Type().Is(tftypes.String):
		l.judged.add(diag.FromText(diag.CodeInvalidArgument, diag.Fatal, fmt.Sprintf("%s holds %s where a message belongs\n"+
			"It takes a list of strings, or an object of such lists. For a condition, use an assert block.", l.place, kindOf(value.Type()))).OnPath(l.at))
	case strings.TrimSpace(rawAs[string](value)) == "":
		l.judged.add(diag.FromText(CodeCheckFailed, l.weight, l.place+" holds an empty message\nEvery string is reported. Use null where there is nothing to report.").OnPath(l.at))
	default:
		l.judged.add(diag.FromText(CodeCheckFailed, l.weight, l.lead+rawAs[string](value)).OnPath(l.at))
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
