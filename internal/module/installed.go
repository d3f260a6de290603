package module

import (
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
)

// CheckInstalled returns an error if a downloaded module is not what a source and a version ask for, so that the engine
// would refuse to plan before another init. It takes a setting that is not literal to fit.
func (m *Module) CheckInstalled(written, constraint Setting) error {
	const advice = "Run terraform init or tofu init first. If you have a module lock, run guard upgrade instead. " +
		"guard audit and guard why can also get the module themselves, with -download."
	installed := source.Parse(m.Installed.Source)
	if written.Literal && !source.Parse(written.Text).InstallsAs(installed) {
		return m.problem(CodeNotInstalled, "The source of %s has changed since it was installed\n"+
			"It was installed from %s. %s", m.Address, installed, advice)
	}
	if constraint.Literal && !Allows(constraint.Text, m.Installed.Version) {
		return m.problem(CodeNotInstalled, "The version of %s has changed since it was installed\n"+
			"Its module block does not allow what is installed, %s. %s",
			m.Address, strings.TrimSpace(installed.String()+" "+m.Installed.Version), advice)
	}
	return nil
}

// Allows reports whether a module block's version argument, which can be empty, allows a version.
func Allows(constraint, installed string) bool {
	if constraint == "" {
		return true
	}
	constraints, badConstraint := version.NewConstraint(constraint)
	found, badVersion := version.NewVersion(installed)
	return badConstraint == nil && badVersion == nil && constraints.Check(found)
}
