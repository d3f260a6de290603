package compare

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

func (p *pair) compareVariables() {
	before, after := p.before.Config.Variables, p.after.Config.Variables
	removed, added := onlyIn(before, after), onlyIn(after, before)
	renamed := findRenames(variableTraits(p.before.Config, removed), variableTraits(p.after.Config, added))
	formerly := map[string]string{}
	for _, name := range removed {
		found := finding{
			code: CodeVariableRemoved, subject: "var." + name, declared: before[name].Range, breaking: true,
			summary: fmt.Sprintf("Variable %q was removed", name),
			detail:  "A module block that sets it is refused. Remove the argument.",
			use:     func(c *caller) (hcl.Range, bool) { return c.sets(input{names: []string{name}}) },
		}
		successors := renamed[name]
		found.summary += renamedTo(successors)
		if len(successors) > 1 {
			found.detail = "A module block that sets it is refused. " +
				"Check which of the new variables each part of it belongs in."
		}
		if len(successors) == 1 {
			formerly[successors[0]] = name
			found.detail = "A module block that sets it is refused. " +
				"Check that the new variable means the same, and rename the argument."
		}
		p.add(found)
	}

	for _, name := range slices.Sorted(maps.Keys(after)) {
		variable, earlier, at := after[name], before[name], input{names: []string{name}}
		if former, isRenamed := formerly[name]; isRenamed {
			earlier, at.names = before[former], append(at.names, former)
		}
		switch isNew := before[name] == nil; {
		case variable.Required && (isNew || !earlier.Required):
			p.add(finding{
				code: CodeVariableRequired, subject: "var." + name, declared: variable.Range, breaking: true,
				summary: fmt.Sprintf("Variable %q is now required", name),
				detail:  "It has no default, so each module block must set it.",
				use:     func(c *caller) (hcl.Range, bool) { return c.omits(input{names: []string{name}}) },
			})
		case earlier == nil:
			p.add(finding{
				code: CodeVariableAdded, subject: "var." + name, declared: variable.Range,
				summary: fmt.Sprintf("Variable %q was added", name),
			})
		}
		if earlier != nil {
			first := len(p.changes)
			p.compareVariable(at, earlier, variable)
			for i := first; i < len(p.changes); i++ {
				if p.changes[i].variable = name; earlier.Name != name {
					p.changes[i].Summary += fmt.Sprintf(", if it is the former %q", earlier.Name)
				}
			}
		}
	}
}

func (p *pair) compareVariable(at input, before, after *module.Variable) {
	types := typeComparison{
		pair: p, variable: after, public: publicTextOf(before, after),
		secret: before.Sensitive || after.Sensitive || before.Ephemeral || after.Ephemeral,
	}
	var from, to constraint
	from.ty, from.defaults = before.Constraint()
	to.ty, to.defaults = after.Constraint()
	if !before.Required && !after.Required {
		types.compareDefaults(at, defaultOf(before), defaultOf(after), from.ty, to.ty)
	}
	types.compare(at, from, to)
	p.compareSettings(at, before, after)
}

func defaultOf(variable *module.Variable) cty.Value { return literal(variable.Arguments["default"]) }

func (p *pair) compareOutputs() {
	before, after := p.before.Config.Outputs, p.after.Config.Outputs
	removed, added := onlyIn(before, after), onlyIn(after, before)
	renamed := findRenames(outputTraits(p.before.Config, removed), outputTraits(p.after.Config, added))
	succeeds := set{}
	for _, name := range removed {
		found := finding{
			code: CodeOutputRemoved, subject: "output." + name, declared: before[name].Range, breaking: true,
			summary: fmt.Sprintf("Output %q was removed", name),
			detail:  "An expression that reads it fails, or takes its fallback if it is inside try.",
			use:     func(c *caller) (hcl.Range, bool) { return c.reads().of(name) },
		}
		found.summary += renamedTo(renamed[name])
		for _, successor := range renamed[name] {
			succeeds[successor] = true
		}
		p.add(found)
	}
	for _, name := range onlyIn(after, nil) {
		if before[name] != nil {
			p.compareOutputSettings(name, before[name], after[name])
		}
	}
	for _, name := range slices.DeleteFunc(added, func(name string) bool { return succeeds[name] }) {
		p.add(finding{
			code: CodeOutputAdded, subject: "output." + name, declared: after[name].Range,
			summary: fmt.Sprintf("Output %q was added", name),
		})
	}
}
