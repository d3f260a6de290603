package graph

import (
	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// Traits are what matters here about the engine that runs. The zero value stands for any current one.
type Traits struct {
	dropsUnchanged bool
	// keepsKeyed is whether an apply is known to keep a path past x.y[0] in a module with several instances.
	keepsKeyed bool
	// ignoresKeyedEntries is whether depends_on = [x.y[0]] is known to defer no data source.
	ignoresKeyedEntries bool
}

// TraitsOf takes the engine, if it is known, and the version that it reports. OpenTofu's begin above those that matter.
func TraitsOf(kind module.Engine, reported string) Traits {
	parsed, err := version.NewVersion(reported)
	before := func(release string) bool {
		return err == nil && parsed.Core().LessThan(version.Must(version.NewVersion(release)))
	}
	return Traits{
		dropsUnchanged: before("1.7"),
		keepsKeyed:     kind == module.Terraform, ignoresKeyedEntries: kind == module.OpenTofu,
	}
}

// A caveat is why an edge of the plan's graph proves nothing. TestCaveatsAreReal shows them on the engines.
type caveat uint8

const (
	kept caveat = iota
	oneInstance
	keyInRepeatedModule
	throughModuleEnd
	providerThroughResource
	throughEphemeral
	ambiguousProvider
	throughResource
	// proposed marks an edge that advice would add.
	proposed
)

// explain completes a sentence that begins "..., but".
func (c caveat) explain(e edge) string {
	switch c {
	case oneInstance:
		return "the reference at " + diag.Place(e.from.Range) +
			" picks one instance by its key, and an apply then waits for no other."
	case keyInRepeatedModule:
		return "it leads through a reference to one instance, at " + diag.Place(e.from.Range) +
			", in a module with count or for_each. " +
			"OpenTofu drops that when the resource changes in some instances of the module and not in others. " +
			`If this is Terraform, set GUARD_ENGINE to "terraform".`
	case throughModuleEnd:
		return "it leads through a module as a whole, and not through an output. " +
			"An apply then waits for the module's resources that change, and not for what the others depend on."
	case providerThroughResource:
		return "it leads from a provider configuration through a resource, at " + diag.Place(e.from.Range) +
			", and some engines drop that while the resource has no change. " +
			"They keep it if the provider reads the value from a local."
	case throughEphemeral:
		return "it leads through an ephemeral resource, at " + diag.Place(e.from.Range) +
			", and guard cannot tell whether an apply keeps that."
	case ambiguousProvider:
		return "it leads through a provider whose source has the registry's host in one module and not in another. " +
			"Those are one provider to one engine, and two to the other."
	default:
		return "it leads through another resource, at " + diag.Place(e.from.Range) +
			". Terraform 1.5 drops that while the resource has no change, so guard relies on it only from version 1.7."
	}
}
