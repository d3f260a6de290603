package values

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

func isEphemeral(value *eval.Value) bool {
	return value.ContainsMarked() && value.HasMarkDeep(eval.Ephemeral)
}

// hiddenInOutput reports an output that has a sensitive or an ephemeral value, and does not say so.
func (v visit) hiddenInOutput(output subject, block *module.Block, value *eval.Value) {
	isRoot, at := v.scope.Parent == nil, block.RangeOf("value")
	switch {
	case block.IsOn("ephemeral") && isRoot:
		v.doubting(rule.Warning("the module may be meant only for others to call")).fail(output, block.RangeOf("ephemeral"),
			"A root module cannot have an ephemeral output\nRemove the output, or pass its value through ephemeralasnull.")
	case block.IsOn("ephemeral"):
	case isEphemeral(value):
		v.fail(output, at, "The output has an ephemeral value\n"+
			"In a called module, add ephemeral = true to it. In a root module, pass the value through ephemeralasnull.", value)
	case isRoot && !v.validating && !block.IsOn("sensitive") && isSensitive(value):
		site := v.site(output, at)
		found := finding{site: site, blame: site.Itself(), Diagnostic: diag.Errorf(CodeFailedExpression,
			"Output refers to sensitive values\nA root module must say so where it exports them. Add sensitive = true to the output.")}
		// What is sensitive while all variables are unknown is so whatever their values.
		if !isSensitive(v.scope.Validating().Argument(block.Arguments["value"]).Value) {
			found.doubt = v.doubtAbout(value)
		}
		if !value.HasMarkDeep(eval.Sensitive) {
			found.Detail += " A secret in a condition counts too, and so does one in the branch that is not taken."
			if isHeldAtTerraform15(v.scope.Module.Config) {
				return
			}
		}
		v.add(found)
	}
}

// isHeldAtTerraform15 reports whether a root module asks for a release in which only the chosen branch counts.
func isHeldAtTerraform15(root *module.Config) bool {
	return slices.ContainsFunc(root.OtherBlocks("terraform"), func(settings *module.Nested) bool {
		required := settings.Arguments["required_version"].Literal()
		return module.Allows(required, "1.5.7") && !module.Allows(required, "1.8.0")
	})
}

func isSensitive(value *eval.Value) bool {
	return value.HasMarkDeep(eval.Sensitive) || value.HasMarkDeep(eval.BesideSensitive)
}

// ephemeralInResource reports an ephemeral value that the state would have to keep. Only a write-only argument takes
// one. By custom those end in _wo, but only the provider's schema is certain.
func (v visit) ephemeralInResource(symbol addrs.Symbol, name string, found eval.Evaluated) {
	if symbol.Kind == addrs.Ephemeral || found.Repeats || !isEphemeral(found.Value) {
		return
	}
	path := strings.Join(found.Path, ".") + "." + found.Argument.Name
	switch attribute := v.scope.Schema(symbol).At(found.Path, found.Argument.Name); {
	case attribute != nil && attribute.WriteOnly:
		return
	case attribute != nil && attribute.Nested == nil:
	case symbol.Kind == addrs.Data || symbol.Type() == "terraform_data" && found.Name() != "store":
	case symbol.Type() == "terraform_data" || strings.Contains(path+".", "_wo."):
		return
	default:
		v.doubt = cmp.Or(v.doubt, rule.Warning("the provider may have declared the argument write-only"))
	}
	v.fail(subject{found.Argument.Name, name}, found.Argument.Range,
		"The argument has an ephemeral value\nThe state would have to keep it. Use a write-only argument, or another value.", found.Value)
}

// ephemeralInput reports an ephemeral value for a variable that is not.
func (v visit) ephemeralInput(of subject, called *module.Module, input *module.Argument, value *eval.Value) {
	if variable := called.Config.Variables[input.Name]; variable != nil && !variable.Ephemeral && isEphemeral(value) {
		v.fail(of, input.Range, "The input has an ephemeral value\nAdd ephemeral = true to the module's variable, or pass another value.", value)
	}
}
