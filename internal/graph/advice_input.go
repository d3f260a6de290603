package graph

import (
	"fmt"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// An inFolder is a name in the files of a folder, which all its calls share.
type inFolder struct {
	folder *module.Config
	name   string
}

// call identifies the module block that the site's edit is in. Its name is empty for the outer module's own resources.
func (at site) call() inFolder {
	block := inFolder{folder: at.outer.module.Config}
	if at.callee != nil {
		block.name = at.callee.module.Call.Name
	}
	return block
}

// canUseGuard reports whether the site's module block can refer to one of guard's resources or functions.
func (at site) canUseGuard() bool {
	return !module.IsJSON(at.callee.module.Call.Range.Filename) && at.outer.module.Config.ProviderSources["guard"] != ""
}

// canAnchor reports whether an anchor in the outer module can stand in for the callee's inputs.
// An argument of a repeated call may use each or count, which mean nothing in another block.
func (a *adviser) canAnchor(at site) bool {
	return a.edited == nil && !a.traits.dropsUnchanged && at.callee.module.Call.Repetition == module.Single &&
		at.canUseGuard() &&
		a.sharedEdits(at) == nil
}

// sharedEdits returns what each input of the site's module block must wait for, if several rules advise editing it.
func (a *adviser) sharedEdits(at site) map[string][]candidate {
	if a.edited != nil {
		return nil
	}
	if edits := a.allEdits()[at.call()]; edits != nil && edits.rules > 1 {
		return edits.inputs
	}
	return nil
}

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

// A wait is what an input is advised to wait for.
type wait struct {
	after []candidate
	// anchored is whether an anchor is advised. evaluable is whether after is valid in an expression, not only in
	// depends_on.
	anchored, evaluable bool
}

// blockInput writes the lines that make one input wait.
func (a *adviser) blockInput(m *message, at site, input string, advised wait) {
	call, variable := at.callee.module.Call, at.callee.module.Config.Variables[input]
	value, place := variable.Arguments["default"].SafeText(), call.Range
	meaning := fmt.Sprintf("the default of %s, at %s", input, diag.Place(variable.Range))
	given := call.Inputs[input]
	if given != nil {
		value, meaning, place = given.SafeText(), fmt.Sprintf("what %s is set to now", input), given.Range
	}
	hidden := value == ""
	if hidden {
		value = placeholder
	}
	if a.edited != nil {
		if a.edited[at.call()] == nil {
			a.edited[at.call()] = map[string][]candidate{}
		}
		a.edited[at.call()][input] = union(a.edited[at.call()][input], advised.after)
	}
	after := union(a.sharedEdits(at)[input], advised.after)

	// An anchor stores its value, which an ephemeral one must not be. A literal reads better where it is.
	anchored := advised.anchored && !variable.Ephemeral && (!hidden || given == nil || !advised.evaluable)
	edited := fmt.Sprintf("[%s, %s][0]", value, namesOf(after))
	if anchored {
		name := a.nameAnchor(at, input)
		m.paragraph("Add to %s:", call.Range.Filename)
		m.lines(fmt.Sprintf(`resource "guard_anchor" %q {`, name), "  value      = "+value,
			"  depends_on = ["+namesOf(after)+"]", "}")
		edited = "guard_anchor." + name + ".value"
	}
	m.edit(callHeader(call), place, "set", input, edited, "${"+edited+"}")
	if hidden {
		m.paragraph("%s stands for %s.", placeholder, meaning)
	}
	if len(after) > len(advised.after) {
		m.paragraph("This line also fixes the other guard_order failures that name it.")
	}
	if advised.evaluable && !a.traits.lacksFunctions && at.canUseGuard() && !variable.Ephemeral {
		m.paragraph("Or use the function after, if nothing that you pass to it is sensitive:")
		m.lines(fmt.Sprintf("%s = provider::guard::after(%s, [%s])", input, value, namesOf(after)))
	}
}
