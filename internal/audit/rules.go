package audit

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/blocks"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/engines"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/inputs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/providers"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/resources"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/values"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/why"
)

// rules returns every rule, in the order in which they run. They share one evaluator, which works within a budget, so in
// a huge configuration the earlier ones get further.
func rules(request Request) []*rule.Rule {
	return []*rule.Rule{
		why.UnknownInstances,
		why.DeferredData,
		blocks.Invalid,
		values.Failures,
		values.References,
		values.Cycles,
		values.OtherRootsOutputs,
		inputs.DroppedAttributes,
		inputs.UnreadAttributes,
		inputs.UnusedInputs,
		inputs.ImpossibleReads,
		inputs.Arguments,
		inputs.InvalidValues,
		inputs.UndeclaredVariables,
		inputs.MisspeltEnvironment,
		inputs.MissingVariables,
		inputs.OverriddenInputs,
		unitFiles,
		sharedState,
		engines.Unsupported(request.Engines),
		engines.Refused(request.Engines),
		otherRoots,
		changedSources,
		resources.Losses,
		resources.Changes,
		resources.Zones,
		resources.Placement,
		resources.Ranges,
		resources.Names,
		resources.Owners,
		resources.SharedNames,
		// These come last, as the providers are starting meanwhile.
		providers.Attributes,
		providers.Bodies,
		values.Bugs,
	}
}
