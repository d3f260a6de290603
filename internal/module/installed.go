package module

import (
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
)

// LacksModules reports whether any call is not installed, or was left by an init that failed.
func (t *Tree) LacksModules() bool { return len(t.Missing) > 0 || t.InitFailed() }

// InitFailed reports whether a partial load has found a package that init downloaded, and did not get to record.
func (t *Tree) InitFailed() bool {
	return slices.ContainsFunc(t.Modules, func(mod *Module) bool { return mod.Unlisted })
}

// Outdated returns an error for each downloaded module whose block now asks for another source or version.
func (t *Tree) Outdated() (found diag.Diagnostics) {
	for _, mod := range lists.Filter(t.Modules, (*Module).IsDownloaded) {
		if err := mod.CheckInstalled(mod.Call.Source, mod.Call.Version); err != nil {
			found = append(found, diag.FromError(err))
		}
	}
	return found
}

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
