package order

import (
	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// An Engine is what matters here about the engine that runs. The zero value stands for any current one.
type Engine struct {
	dropsUnchanged bool
}

// EngineOf takes the version that an engine reports. OpenTofu's begin above the only one that matters.
func EngineOf(reported string) Engine {
	parsed, err := version.NewVersion(reported)
	return Engine{dropsUnchanged: err == nil && parsed.Core().LessThan(version.Must(version.NewVersion("1.7")))}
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
		return "the reference at " + diag.Place(*e.from) + " picks one instance by its key, and an apply then waits for no other."
	case keyInRepeatedModule:
		return "it leads through a reference to one instance, at " + diag.Place(*e.from) + ", in a module with count or for_each. " +
			"OpenTofu drops that when the resource changes in some instances of the module and not in others."
	case throughModuleEnd:
		return "it leads through a module as a whole, and not through an output. An apply then waits for the module's resources that change, and not for what the others depend on."
	case providerThroughResource:
		return "it leads from a provider configuration through a resource, at " + diag.Place(*e.from) + ", and some engines drop that while the resource has no change. " +
			"They keep it if the provider reads the value from a local."
	case throughEphemeral:
		return "it leads through an ephemeral resource, at " + diag.Place(*e.from) + ", and guard cannot tell whether an apply keeps that."
	case ambiguousProvider:
		return "it leads through a provider whose source has the registry's host in one module and not in another. Those are one provider to one engine, and two to the other."
	default:
		return "it leads through another resource, at " + diag.Place(*e.from) + ". Terraform 1.5 drops that while the resource has no change, so guard relies on it only from version 1.7."
	}
}
