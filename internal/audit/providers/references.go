package providers

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/values"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// Attributes reads the source for the attributes of resources. values.Failures has reported the reads that fail, so
// this must run after it.
var Attributes = &rule.Rule{
	Name:  "attributes",
	Doc:   "ignore_changes, or an expression that a plan may never evaluate, names an attribute that the schema lacks or deprecates.",
	Reads: rule.AsPatched,
	Runs:  rule.WithoutPlan,
	Check: checkAttributes,
}

func checkAttributes(pass *rule.Pass) {
	if !pass.HasProviders() {
		return
	}
	failed := map[hcl.Range]bool{}
	for _, found := range pass.Findings {
		if found.Code == values.CodeUnknownReference && len(found.Trace) > 0 {
			failed[found.Trace[len(found.Trace)-1].Range] = true
		} else if found.Code == values.CodeUnknownReference {
			failed[found.Range] = true
		}
	}
	for _, mod := range pass.Tree.Modules {
		scope := pass.Root.Validating().Of(mod)
		report := func(symbol addrs.Symbol, steps hcl.Traversal, found diag.Diagnostic, doubt rule.Doubt) {
			site := pass.Site(mod, mod.AddressOf(symbol), steps[0].SourceRange())
			name, _ := steps[0].(hcl.TraverseAttr)
			found.Group = diag.Group{Key: mod.Config.Dir + found.Summary}
			pass.Report(site.Itself().Apply(found).About(mod.Address).Of(name.Name, site.Address), pass.DoubtIn(mod, doubt))
		}
		unknown := func(failure *eval.Failure) diag.Diagnostic {
			return diag.Errorf(values.CodeUnknownReference, "%s\n%s", failure.Summary, failure.Detail)
		}
		for _, symbol := range mod.Config.Symbols(addrs.Managed) {
			for _, steps := range mod.Config.Resources[symbol].IgnoredChanges() {
				if failure := scope.InvalidAttribute(symbol, steps); len(steps) > 0 && failure != nil {
					report(symbol, steps, unknown(failure), rule.Doubt{})
				}
			}
		}
		doubt := rule.Warning("try may hide the error, or a plan may not evaluate the reference")
		if mod.InPackage() {
			// Nothing fails, and the user cannot correct it.
			doubt = rule.Doubt{AtMost: diag.Note}
		}
		eachRead(mod.Config, func(symbol addrs.Symbol, steps hcl.Traversal) {
			name, _ := steps[0].(hcl.TraverseAttr)
			if failure := scope.InvalidAttribute(symbol, steps[:1]); failure != nil && !failed[failure.Range] {
				report(symbol, steps, unknown(failure), doubt)
			} else if schema := scope.Schema(symbol); schema != nil && schema.Attributes[name.Name] != nil && schema.Attributes[name.Name].Deprecated {
				report(symbol, steps, diag.Warningf(CodeDeprecated, "The attribute %s of %s is deprecated\n"+
					"The provider's documentation says what to read instead.", name.Name, symbol.Type()), doubt)
			}
		})
	}
}

// eachRead calls visit for each attribute that is read from an instance of a resource, with the steps from the instance:
// in a.b.name, a.b[0].name, a.b[count.index].name and a.b[*].name.
func eachRead(config *module.Config, visit func(addrs.Symbol, hcl.Traversal)) {
	isOfResource := func(reference module.Reference) bool { return config.Resources[reference.Symbol] != nil }
	read := func(argument *module.Argument, whole hclsyntax.Expression, steps hcl.Traversal, repetitions ...string) {
		at := slices.IndexFunc(argument.References, func(reference module.Reference) bool { return reference.Range == whole.Range() })
		if at < 0 || !isOfResource(argument.References[at]) {
			return
		}
		reference := argument.References[at]
		resource := config.Resources[reference.Symbol]
		isRepeatedBy := func(name string) bool { return resource.Arguments[name] != nil }
		if repetitions == nil && reference.Keyed == (resource.Repetition != module.Single) && len(reference.Rest) > 0 {
			visit(reference.Symbol, reference.Rest)
		} else if !reference.Keyed && len(reference.Rest) == 0 && slices.ContainsFunc(repetitions, isRepeatedBy) {
			visit(reference.Symbol, steps)
		}
	}
	for _, block := range config.Blocks() {
		for _, argument := range block.AllArguments() {
			if !slices.ContainsFunc(argument.References, isOfResource) {
				continue
			}
			module.Walk(module.Syntax(argument.Expr), func(node hclsyntax.Node, _ []hclsyntax.Node) {
				switch node := node.(type) {
				case *hclsyntax.ScopeTraversalExpr:
					read(argument, node, nil)
				case *hclsyntax.RelativeTraversalExpr:
					if index, isIndex := node.Source.(*hclsyntax.IndexExpr); isIndex {
						read(argument, index.Collection, node.Traversal, "count", "for_each")
					}
				case *hclsyntax.SplatExpr:
					if each, isPlain := node.Each.(*hclsyntax.RelativeTraversalExpr); isPlain && each.Source == node.Item {
						read(argument, node.Source, each.Traversal, "count")
					}
				}
			})
		}
	}
}
