package compare

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// gains reports whether only the new version of a block turns a setting on.
func gains(before, after *module.Block, name string) bool {
	return after.IsOn(name) && !before.IsOn(name)
}

// compareSettings compares what a variable has besides its type and its default.
func (p *pair) compareSettings(at input, before, after *module.Variable) {
	add := func(summary, detail string, breaking bool, use func(*caller) (hcl.Range, bool)) {
		p.add(finding{
			code: CodeVariableChanged, subject: "var." + after.Name, declared: after.Range, breaking: breaking,
			use: use, summary: fmt.Sprintf("Variable %q %s", after.Name, summary), detail: detail,
		})
	}
	sets := func(c *caller) (hcl.Range, bool) { return c.sets(at) }
	if before.Nullable && !after.Nullable {
		add("is no longer nullable", "A null now gives way to the default, or is refused if there is none.", true,
			func(c *caller) (hcl.Range, bool) { return c.mayPassNull(at) })
	}
	if gains(&before.Block, &after.Block, "const") {
		add("is now const", "Its value must be known at init, so it cannot come from a resource.", true, sets)
	}
	if gains(&before.Block, &after.Block, "ephemeral") {
		add("is now ephemeral", "Its value is no longer stored, and what is made from it is ephemeral too.", true, sets)
	}
	if gains(&before.Block, &after.Block, "deprecated") {
		add("is now deprecated", "A plan warns if it is set, and says what to use.", false, sets)
	}

	had := set{}
	for _, condition := range before.Conditions() {
		had[condition.Test.Code()] = true
	}
	added := slices.DeleteFunc(after.Conditions(), func(c module.Condition) bool { return had[c.Test.Code()] })
	if len(added) > 0 {
		mayFail := func(c *caller) (hcl.Range, bool) {
			place, _ := c.sets(at)
			return place, !c.passes(added)
		}
		add("has a new or changed validation", "A value that passed may now be refused.", false, mayFail)
	}
}

func (p *pair) compareOutputSettings(name string, before, after *module.Block) {
	for _, setting := range []struct{ name, detail string }{
		{"sensitive", "A for_each now refuses what is made from it, as does a root output that is not sensitive."},
		{"ephemeral", "It can now go only where nothing is stored, such as a provider block or a write-only argument."},
		{"deprecated", "A plan warns where it is read, and says what to use."},
	} {
		if gains(before, after, setting.name) {
			p.add(finding{
				code: CodeOutputChanged, subject: "output." + name, declared: after.Range,
				breaking: setting.name != "deprecated",
				summary:  fmt.Sprintf("Output %q is now %s", name, setting.name), detail: setting.detail,
				use: func(c *caller) (hcl.Range, bool) { return c.reads().of(name) },
			})
		}
	}
}

// mayPassNull returns where the caller passes a value that is null, or may be.
func (c *caller) mayPassNull(at input) (hcl.Range, bool) {
	for _, found := range c.givens(at) {
		if found.value.Range().CouldBeNull() {
			return found.expr.Range(), true
		}
	}
	return hcl.Range{}, false
}

// passes reports whether the conditions of the called module certainly hold in every instance.
func (c *caller) passes(conditions []module.Condition) bool {
	return !slices.ContainsFunc(c.instances, func(call *eval.Instance) bool {
		return slices.ContainsFunc(conditions, func(condition module.Condition) bool {
			result, _ := call.Module(c.called).Argument(condition.Test).Unmark()
			return !result.RawEquals(cty.True)
		})
	})
}
