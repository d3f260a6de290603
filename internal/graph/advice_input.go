package graph

import (
	"fmt"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// canAnchor reports whether a guard_anchor in the outer module can stand in for the value of one of the callee's inputs.
// An argument of a repeated call may use each or count, which mean nothing in another block. An anchor also stores its
// value, which an ephemeral one must not be.
func (a *adviser) canAnchor(at site, input string) bool {
	call := at.callee.module.Call
	return !a.traits.dropsUnchanged && call.Repetition == module.Single && !module.IsJSON(call.Range.Filename) &&
		at.outer.module.Config.ProviderSources["guard"] != "" && !at.callee.module.Config.Variables[input].Ephemeral
}

func (a *adviser) canAnchorAll(at site) bool {
	for input := range at.callee.inputs {
		if !a.canAnchor(at, input) {
			return false
		}
	}
	return true
}

// nameAnchor returns a name such as cluster_subnet_ids, with a number after it if that is taken.
func (a *adviser) nameAnchor(at site, input string) string {
	config, stem := at.outer.module.Config, at.callee.module.Call.Name+"_"+input
	name := stem
	for i := 2; config.Resources[addrs.Symbol{Name: "guard_anchor." + name}] != nil ||
		a.anchors[inFolder{config, name}]; i++ {
		name = fmt.Sprintf("%s_%d", stem, i)
	}
	a.anchors[inFolder{config, name}] = true
	return name
}

// placeholder stands for an expression that guard does not repeat, as it may contain a secret.
const placeholder = "VALUE"

// blockInput writes the lines that make one input wait: an anchor where that is possible, and else [value, source][0].
func (a *adviser) blockInput(m *message, at site, input candidate, after sources) {
	call, variable := at.callee.module.Call, at.callee.module.Config.Variables[input.name]
	value, place := variable.Arguments["default"].SafeText(), call.Range
	meaning := fmt.Sprintf("the default of %s, at %s", input.name, diag.Place(variable.Range))
	given := call.Inputs[input.name]
	if given != nil {
		value, meaning, place = given.SafeText(), fmt.Sprintf("what %s is set to now", input.name), given.Range
	}
	hidden, waitsFor := value == "", strings.Join(namesOf(after.chosen), ", ")
	if hidden {
		value = placeholder
	}

	edited := fmt.Sprintf("[%s, %s][0]", value, waitsFor)
	// A literal that the block sets reads better where it is than in an anchor.
	if a.canAnchor(at, input.name) && (!hidden || given == nil || after.needsKey) {
		name := a.nameAnchor(at, input.name)
		m.paragraph("Add to %s:", call.Range.Filename)
		m.lines(fmt.Sprintf(`resource "guard_anchor" %q {`, name), "  value      = "+value,
			"  depends_on = ["+waitsFor+"]", "}")
		edited = "guard_anchor." + name + ".value"
	}
	m.edit(callHeader(call), place, "set", input.name, edited, "${"+edited+"}")
	if hidden {
		m.paragraph("%s stands for %s.", placeholder, meaning)
	}
	if len(input.others) > 0 {
		m.paragraph("This also blocks %s: %s.", diag.Count(len(input.others), "other resource"),
			strings.Join(diag.AbridgedOf(input.others, 3, "", (*resource).address), ", "))
	}
}
