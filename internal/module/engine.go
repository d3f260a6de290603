package module

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// An engine is spelt as GUARD_ENGINE takes it.
type engine string

const (
	terraform engine = "terraform"
	openTofu  engine = "opentofu"
)

// host is the registry that the engine reads into a source address without one.
func (e engine) host() string {
	if e == openTofu {
		return "registry.opentofu.org"
	}
	return "registry.terraform.io"
}

// findEngine tells which engine the working directory was initialized for. The protocol does not say,
// and the version numbers overlap. But each engine completes a source address with its own registry's host.
func findEngine(asTerraform, asTofu *loader) (engine, error) {
	switch chosen := engine(os.Getenv("GUARD_ENGINE")); chosen {
	case terraform, openTofu:
		return chosen, nil
	case "":
	default:
		return "", diag.Errorf(diag.CodeInvalidArgument, "GUARD_ENGINE is not an engine\n"+`Set this environment variable to "terraform" or "opentofu", or unset it.`)
	}

	locked := lockedProviders(asTerraform.workDir)
	switch byTerraform, byTofu := asTerraform.leftItsMark(locked), asTofu.leftItsMark(locked); {
	case byTerraform && !byTofu:
		return terraform, nil
	case byTofu && !byTerraform, !byTerraform && asTerraform.rootIsEmpty():
		return openTofu, nil
	}
	return "", diag.Errorf(CodeUnknownEngine, "Guard cannot tell whether this is Terraform or OpenTofu\n"+
		"It matters because only OpenTofu reads %s, and nothing that init left shows which of them ran. "+
		`Set the environment variable GUARD_ENGINE to "terraform" or "opentofu".`, asTerraform.tofuFile)
}

// leftItsMark reports whether a provider or module that is written without a host was installed from the engine's registry.
func (l *loader) leftItsMark(lockedProviders map[string]bool) bool {
	host := l.engine.host() + "/"
	for _, module := range l.modules {
		for _, source := range module.Config.ProviderSources {
			if lockedProviders[host+source] {
				return true
			}
		}
		if call := module.Call; call != nil && call.Source.Literal && strings.EqualFold(module.Installed.Source, host+call.Source.Text) {
			return true
		}
	}
	return false
}

func (l *loader) rootIsEmpty() bool {
	found, err := listFolder(l.workDir, l.engine)
	return err == nil && len(found.primary) == 0
}

// lockedProviders returns the addresses in the dependency lock file. Without one there is just less to go by.
func lockedProviders(workDir string) map[string]bool {
	content, _ := os.ReadFile(filepath.Join(workDir, ".terraform.lock.hcl"))
	locked := map[string]bool{}
	for _, match := range regexp.MustCompile(`(?m)^provider "([^"]+)"`).FindAllSubmatch(content, -1) {
		locked[string(match[1])] = true
	}
	return locked
}
