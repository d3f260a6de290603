package engines

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// never stands for the first release of an engine that has no such release.
const never = ""

// A feature is a part of the language that some release lacks. The rows are model-compiled from the sources and
// changelogs of both engines, up to the development of Terraform 1.17 and OpenTofu 1.13.
type feature struct {
	// name is Markdown. It is the feature's entry in the manual, and follows "does not support" in a message.
	name string
	// terraform and opentofu are the first series that have the feature.
	terraform, opentofu string

	// functions are the built-in functions that the feature adds. A name that ends in :: stands for all that begin so.
	functions []string
	// paths are the blocks and arguments that it adds, each with the types of the blocks around it.
	paths []string
	// names are the references that it adds, such as terraform.applying. One without a dot stands for all that begin so.
	names []string
	// behavior is set where it takes values to tell a use, which only the evaluator has.
	behavior eval.Behavior
	// only narrows paths to some of their uses.
	only func(item) bool

	// doubt says why a plan can pass although a release lacks one of the paths, if it can.
	doubt string
	// atLoad is set for a call that an engine cannot even parse, so that it fails wherever it stands.
	atLoad bool
	// polyfill says how guard can stand in for the functions.
	polyfill standIn
	// remedy is what to write instead, where there is a way.
	remedy string
}

type standIn int

const (
	noPolyfill standIn = iota
	// byHand has a function of guard's, whose arguments differ.
	byHand
	// byPatch has a function of guard's, to which guard_patch can rewrite the calls.
	byPatch
)

func (f *feature) first(engine module.Engine) string {
	if engine == module.OpenTofu {
		return f.opentofu
	}
	return f.terraform
}

// These rows have names because other code refers to them.
var (
	namespaces = &feature{
		name: "`provider::` and `core::` functions", terraform: "1.8", opentofu: "1.7",
		functions: []string{"provider::", "core::"}, atLoad: true,
	}
	computedTemplate = &feature{
		name: "`templatestring` of anything but a reference", opentofu: "1.7", polyfill: byPatch,
	}
	shortCircuit = &feature{
		name: "`&&` and `||` that stop early", terraform: "1.12", opentofu: "1.10", behavior: eval.ShortCircuit,
		remedy: "Write `a ? true : b` for `a || b`, and `a ? b : false` for `a && b`.",
	}
)

var features = []*feature{
	{name: "`base64gunzip`, `cidrcontains`, `urldecode`", opentofu: "1.7", polyfill: byPatch,
		functions: []string{"base64gunzip", "cidrcontains", "urldecode"}},
	{name: "The `assume` functions", opentofu: "1.13", polyfill: byPatch, functions: []string{
		"assumeequal", "assumenotnull", "assumestringprefix",
		"assumelistlength", "assumelistlengthmax", "assumelistlengthmin",
		"assumemaplength", "assumemaplengthmax", "assumemaplengthmin",
		"assumesetlength", "assumesetlengthmax", "assumesetlengthmin",
	}},
	{name: "`convert`", terraform: "1.15", opentofu: "1.13", functions: []string{"convert"}, polyfill: byHand,
		remedy: "It takes the type as a string."},
	{name: "`ephemeralasnull`", terraform: "1.10", opentofu: "1.11", functions: []string{"ephemeralasnull"}},
	{name: "`issensitive`", terraform: "1.8", opentofu: "1.7", functions: []string{"issensitive"}},
	{name: "`templatestring`", terraform: "1.9", opentofu: "1.7", polyfill: byPatch,
		functions: []string{"templatestring"}},
	computedTemplate,
	namespaces,
	{name: "`provider::terraform::` functions", terraform: "1.8", opentofu: "1.10",
		functions: []string{"provider::terraform::"}},
	{name: "`symbols` libraries, as an experiment", opentofu: "1.13", paths: []string{"symbols"}},
	shortCircuit,
	{name: "a negative index in `element`", terraform: "1.10", opentofu: "1.10", behavior: eval.NegativeElement,
		remedy: "Add the length of the list to the index."},
	{name: "`contains` of null", terraform: "1.16", opentofu: "1.13", behavior: eval.NullInContains,
		remedy: "Test for null first, in a conditional."},
	{name: "`merge` of only null objects", terraform: "1.16", opentofu: "1.13", behavior: eval.NullsInMerge,
		remedy: "Add {} to its arguments."},
	{name: "more than 32 new bits in `cidrsubnets`", opentofu: "1.13", behavior: eval.WideSubnets,
		remedy: "Call cidrsubnet for each subnet."},
	{name: "`terraform.applying`", terraform: "1.10", opentofu: "1.11", names: []string{"terraform.applying", "tofu.applying"}},
	{name: "`tofu.workspace` and `tofu.applying`", opentofu: "1.9", names: []string{"tofu"},
		remedy: "Write terraform in the place of tofu."},

	{name: "`validation` that refers to other objects", terraform: "1.9", opentofu: "1.9",
		paths: []string{"variable.validation.condition", "variable.validation.error_message"}, only: refersToOthers,
		remedy: "Move the rule to a precondition or a guard_check."},
	{name: "`const` variables", terraform: "1.15", opentofu: "1.12", paths: []string{"variable.const"}},
	{name: "`deprecated` variables and outputs", terraform: "1.15", opentofu: "1.10",
		paths: []string{"variable.deprecated", "output.deprecated"}},
	{name: "`ephemeral` variables, outputs and resources", terraform: "1.10", opentofu: "1.11",
		paths: []string{"variable.ephemeral", "output.ephemeral", "ephemeral"}},
	{name: "`type` in an output", terraform: "1.15", paths: []string{"output.type"}},

	{name: "`enabled` in `lifecycle`", opentofu: "1.11", remedy: "Use count instead.", paths: []string{
		"resource.lifecycle.enabled", "data.lifecycle.enabled", "ephemeral.lifecycle.enabled",
		"module.lifecycle.enabled",
	}},
	{name: "`destroy` in a resource's `lifecycle`", terraform: "1.16", opentofu: "1.12",
		paths: []string{"resource.lifecycle.destroy"}},
	{name: "references in `prevent_destroy`", opentofu: "1.12",
		paths: []string{"resource.lifecycle.prevent_destroy"}, only: hasReferences},
	{name: "`action` and `action_trigger` blocks", terraform: "1.14",
		paths: []string{"action", "resource.lifecycle.action_trigger"}},

	{name: "`caller` in an action", terraform: "1.16", names: []string{"caller"}},
	{name: "`on_failure` in `action_trigger`", terraform: "1.16", paths: []string{"resource.lifecycle.action_trigger.on_failure"}},
	{name: "the events `before_destroy` and `after_destroy`", terraform: "1.16",
		paths: []string{"resource.lifecycle.action_trigger.events"}, only: hasDestroyEvent},
	{name: "`store` in `terraform_data`", terraform: "1.16", paths: []string{"resource.store"},
		only: func(i item) bool { return i.label == "terraform_data" }},
	{name: "`oci://` sources of modules", opentofu: "1.10", paths: []string{"module.source"},
		only: func(i item) bool { return strings.HasPrefix(i.argument.Literal(), "oci://") }},
	{name: "references in `required_providers`", terraform: "1.17", paths: []string{"terraform.required_providers"},
		only: hasComputedRequirement},
	{name: "references in a module's `source` or `version`", terraform: "1.15", opentofu: "1.8",
		paths: []string{"module.source", "module.version"}, only: hasReferences},
	{name: "`ignore_nested_deprecations`", terraform: "1.15",
		paths: []string{"module.ignore_nested_deprecations"}, only: isNoInput},
	{name: "`for_each` in a provider", opentofu: "1.9", paths: []string{"provider.for_each"}},

	{name: "references in the `id` of an `import`", terraform: "1.6", opentofu: "1.6",
		paths: []string{"import.id"}, only: hasReferences},
	{name: "`for_each` in an `import`", terraform: "1.7", opentofu: "1.7", paths: []string{"import.for_each"}},
	{name: "`identity` in an `import`", terraform: "1.12", opentofu: "1.12", paths: []string{"import.identity"}},
	{name: "`import` in a child module", terraform: "1.16", paths: []string{"import"}, only: inChildModule,
		doubt: "Terraform 1.15 ignores the block and plans to create the resource, and the others refuse it."},
	{name: "`removed` blocks", terraform: "1.7", opentofu: "1.7", paths: []string{"removed"}},
	{name: "`lifecycle` in `removed`", terraform: "1.7", opentofu: "1.10", paths: []string{"removed.lifecycle"}},
	{name: "`provisioner` in `removed`", terraform: "1.9", opentofu: "1.10", paths: []string{"removed.provisioner"}},
	{name: "`connection` in `removed`", terraform: "1.9", paths: []string{"removed.connection"}},

	{name: "references in a `backend`", opentofu: "1.8", paths: []string{"terraform.backend"}, only: isComputedBackend,
		doubt: "That fails, unless -backend-config or an override file sets the same argument."},
	{name: "`encryption` blocks", opentofu: "1.7", paths: []string{"terraform.encryption"}},
	{name: "`language` blocks", opentofu: "1.12", paths: []string{"language"}},
}

func hasReferences(i item) bool { return i.argument != nil && len(i.argument.References) > 0 }

func inChildModule(i item) bool { return i.module.Parent != nil }

func refersToOthers(i item) bool {
	if i.argument == nil {
		return false
	}
	own := addrs.Symbol{Kind: addrs.InputValue, Name: i.label}
	return len(i.argument.BuiltIn) > 0 ||
		slices.ContainsFunc(i.argument.References, func(r module.Reference) bool { return r.Symbol != own })
}

func hasDestroyEvent(i item) bool {
	return i.argument != nil && slices.ContainsFunc(module.Syntax(i.argument.Expr).Variables(),
		func(event hcl.Traversal) bool { return strings.HasSuffix(event.RootName(), "_destroy") })
}

func hasComputedRequirement(i item) bool {
	isComputed := func(expr hcl.Expression) bool { return expr != nil && len(expr.Variables()) > 0 }
	return i.block != nil && slices.ContainsFunc(i.block.SortedArguments(), func(entry *module.Argument) bool {
		return isComputed(entry.Attribute("source")) || isComputed(entry.Attribute("version"))
	})
}

// isNoInput is false where the called module has a variable of that name, or may have. An engine that lacks the
// meta-argument then takes it for an input.
func isNoInput(i item) bool {
	called := i.module.Child(i.label)
	return i.argument != nil && called != nil && called.Config.Variables[i.argument.Name] == nil
}

// isComputedBackend is false in a child module, whose backend the engines ignore, and in JSON, whose strings
// Terraform takes as they stand there.
func isComputedBackend(i item) bool {
	return i.module.Parent == nil && i.block != nil && slices.ContainsFunc(i.block.AllArguments(),
		func(argument *module.Argument) bool { return len(argument.References) > 0 && !argument.File.JSON })
}
