package values

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// guardCheck decides one instance of a guard_check, and does nothing for any other resource.
func (v visit) guardCheck(symbol addrs.Symbol, block *module.Resource, instance *eval.Instance) {
	if !strings.HasPrefix(symbol.Name, "guard_check.") ||
		!strings.HasSuffix(v.scope.ProviderSource(block.Provider.Local), "/guard") {
		return
	}
	name := symbol.String() + instance.Key.String()
	fail := func(part string, argument *module.Argument, value *eval.Value, isError bool, message string) {
		site := v.site(subject{part, name}, argument.Range)
		found := finding{
			site: site, blame: site.Value(value, ""),
			doubt:      cmp.Or(v.doubtAbout(value, instance.Existence()), v.doubtAboutCheck(symbol, block, instance)),
			Diagnostic: diag.Errorf(CodeFailedPrecondition, "%s fails\n%s", v.scope.AddressOf(name), message),
		}
		if !isError {
			found.Severity = diag.Warning
		}
		v.add(found)
	}

	for _, assert := range block.Blocks("assert") {
		for _, context := range instance.Contexts(assert) {
			condition := assert.Arguments["condition"]
			test := context.Argument(condition)
			if condition != nil && v.isFalse(subject{"assert", name}, condition, test) {
				severity, _ := context.Argument(assert.Arguments["severity"]).Unmark()
				isError := severity.IsNull() || severity.RawEquals(cty.StringVal(diag.Error.String()))
				fail("assert", condition, test.Value, isError, messageOf(assert.Arguments["error_message"]))
			}
		}
	}
	for _, part := range []string{"errors", "warnings"} {
		argument := block.Arguments[part]
		messages := instance.Argument(argument).Value
		found := lists.Filter(messages.Leaves(), isMessage)
		for _, message := range found {
			fail(part, argument, message, part == "errors",
				"Its argument "+part+" has "+diag.Count(len(found), "message")+
					". A message can hold values, so only a plan shows it.")
		}
		if len(found) == 0 && !messages.IsWhollyKnown() {
			v.pass.UndecidedBy(v.site(subject{part, name}, argument.Range), messages)
		}
	}
}

func isMessage(leaf *eval.Value) bool {
	return leaf.Type() == cty.String && leaf.IsKnown() && !leaf.IsNull()
}

// doubtAboutCheck returns why a guard_check that fails may not stop a plan, if it may not.
func (v visit) doubtAboutCheck(symbol addrs.Symbol, block *module.Resource, instance *eval.Instance) rule.Doubt {
	if v.mayOnlyWarn() {
		return rule.Warning("guard's mode may be warn")
	}
	if symbol.Kind == addrs.Data && mayBeDeferred(block, instance) {
		return rule.Warning("the data source may be deferred to apply")
	}
	return rule.Doubt{}
}

// mayOnlyWarn reports whether the environment, or a provider block here or above, may choose the mode warn.
func (v visit) mayOnlyWarn() bool {
	if os.Getenv("GUARD_MODE") == "warn" {
		return true
	}
	for scope := v.scope; scope != nil; scope = scope.Parent {
		for name, block := range scope.Module.Config.Providers {
			if !strings.HasSuffix(scope.ProviderSource(name.Local), "/guard") {
				continue
			}
			mode := scope.Argument(block.Arguments["mode"])
			if plain, _ := mode.Unmark(); !plain.IsKnown() || plain.RawEquals(cty.StringVal("warn")) ||
				mode.Basis() != 0 {
				return true
			}
		}
	}
	return false
}

// mayBeDeferred reports whether anything could keep a plan from reading a data source.
func mayBeDeferred(block *module.Resource, instance *eval.Instance) bool {
	isResource := func(reference module.Reference) bool { return reference.Kind == addrs.Managed }
	waits := block.Arguments["depends_on"] != nil || len(block.Conditions()) > 0 ||
		slices.ContainsFunc(block.References, isResource)
	for scope := instance.Scope; scope.Parent != nil; scope = scope.Parent {
		waits = waits || scope.Module.Call.Arguments["depends_on"] != nil
	}
	instance.WalkBody(&block.Body, func(found eval.Evaluated) { waits = waits || !found.IsWhollyKnown() })
	return waits
}
