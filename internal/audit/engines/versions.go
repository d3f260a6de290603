package engines

import (
	"slices"

	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// unmetConstraints returns the module's constraints on the engine's version that a release enforces and does not meet.
func unmetConstraints(config *module.Config, release Release) []*module.Argument {
	if release.Version == "" {
		return nil
	}
	var enforced []*module.Argument
	readsLanguage := release.Engine == module.OpenTofu && release.atLeast("1.12")
	for _, block := range config.OtherBlocks("terraform") {
		required := block.Arguments["required_version"]
		// Since it has language blocks, OpenTofu takes a constraint in a shared file to be about Terraform.
		if required == nil || readsLanguage && !isOnlyForOpenTofu(required.File) {
			continue
		}
		if required.File.Override {
			enforced = nil
		}
		enforced = append(enforced, required)
	}
	for _, block := range config.OtherBlocks("language") {
		if required := block.Argument("compatible_with", "opentofu"); required != nil && readsLanguage {
			enforced = append(enforced, required)
		}
	}
	return slices.DeleteFunc(enforced, func(required *module.Argument) bool {
		constraints, err := version.NewConstraint(required.Literal())
		return err != nil || release.meets(constraints)
	})
}

// isOnlyForOpenTofu reports whether Terraform would leave a configuration file out.
func isOnlyForOpenTofu(file *module.File) bool {
	return len(module.ReadBy(module.Terraform, module.KindOf(file.Name), []string{file.Name})) == 0
}
