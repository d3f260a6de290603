package module

import (
	"maps"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// An Engine is Terraform or OpenTofu, spelled as GUARD_ENGINE takes it. It is empty where it is not known.
type Engine string

// The engines.
const (
	Terraform Engine = "terraform"
	OpenTofu  Engine = "opentofu"
)

// RegistryHost is the host that the engine adds to a source address that has none.
func (e Engine) RegistryHost() string {
	if e == OpenTofu {
		return "registry.opentofu.org"
	}
	return "registry.terraform.io"
}

// EngineFromEnvironment returns the engine that GUARD_ENGINE names, if it is set.
func EngineFromEnvironment() (Engine, error) { return chosenEngine(host.Disk) }

func chosenEngine(files host.Files) (Engine, error) {
	switch chosen := Engine(host.Getenv(files, "GUARD_ENGINE")); chosen {
	case Terraform, OpenTofu, "":
		return chosen, nil
	default:
		return "", diag.Errorf(diag.CodeInvalidArgument, "GUARD_ENGINE is not an engine\n"+
			`Set this environment variable to "terraform" or "opentofu", or unset it.`)
	}
}

// Engine returns the engine that GUARD_ENGINE names, or else the one that last ran init here, if that can be told.
func (t *Tree) Engine() Engine {
	if chosen, _ := chosenEngine(t.Files()); chosen != "" {
		return chosen
	}
	return initializedBy(t.Files(), t.WorkDir, t.Modules, t.Modules)
}

// findEngine tells which engine's view of the files is the right one.
func findEngine(asTerraform, asTofu *loader) (Engine, error) {
	if chosen, err := chosenEngine(asTerraform.files); chosen != "" || err != nil {
		return chosen, err
	}
	if found := initializedBy(asTerraform.files, asTerraform.workDir, asTerraform.modules, asTofu.modules); found != "" {
		return found, nil
	}
	if !HasConfig(asTerraform.files, asTerraform.workDir, Terraform) {
		return OpenTofu, nil
	}
	return "", diag.Errorf(CodeUnknownEngine, "Guard cannot tell whether this is Terraform or OpenTofu\n"+
		"It matters because only OpenTofu reads %s, and nothing that init left shows which of them ran. "+
		`Set the environment variable GUARD_ENGINE to "terraform" or "opentofu".`, asTerraform.tofuFile)
}

// initializedBy tells which engine ran init, given the modules as each of them reads them. The protocol does not say,
// and the version numbers overlap. But each engine completes a source address with its own registry's host.
func initializedBy(files host.Files, workDir string, asTerraform, asTofu []*Module) Engine {
	locked := LockedProviders(files, workDir)
	switch byTerraform, byTofu := Terraform.installedAny(asTerraform, locked), OpenTofu.installedAny(asTofu, locked); {
	case byTerraform == byTofu:
		return ""
	case byTofu:
		return OpenTofu
	default:
		return Terraform
	}
}

// WithoutRegistry returns a provider's source without the host, if that is either engine's own registry.
func WithoutRegistry(source string) string {
	for _, engine := range []Engine{Terraform, OpenTofu} {
		source = strings.TrimPrefix(source, engine.RegistryHost()+"/")
	}
	return source
}

// installedAny reports whether a provider or module that is written without a host was installed from the engine's
// registry.
func (e Engine) installedAny(modules []*Module, lockedProviders map[string]string) bool {
	prefix := e.RegistryHost() + "/"
	for _, mod := range modules {
		sources := slices.Collect(maps.Values(mod.Config.ProviderSources))
		// A resource implies its provider where required_providers lacks it.
		for _, resource := range mod.Config.Resources {
			sources = append(sources, mod.Config.ProviderSource(resource.Provider.Local))
		}
		for _, source := range sources {
			if _, isLocked := lockedProviders[prefix+source]; isLocked {
				return true
			}
		}
		if call := mod.Call; call != nil && call.Source.Literal &&
			strings.EqualFold(mod.Installed.Source, prefix+call.Source.Text) {
			return true
		}
	}
	return false
}
