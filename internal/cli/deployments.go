package cli

import (
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/engines"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

func deploymentFlag() cli.Flag {
	return &cli.StringSliceFlag{
		Name: "deployment",
		Usage: "Take only the deployments whose name matches `PATTERN`, such as envs/app:prod.tfvars or '*:prod*'. " +
			"Give it once for each pattern.",
	}
}

func selectionOf(command *cli.Command) *deployment.Selection {
	return deployment.Select(command.StringSlice("deployment"))
}

// meansRootsBelow reports whether the working directory is no root module, and the user has deployments in mind. At
// the top of a repository, the command then works as with -recursive.
func meansRootsBelow(command *cli.Command, settings *deployment.Settings) bool {
	return (command.IsSet("deployment") || settings.DeclaresAny()) && !deployment.HoldsConfiguration(host.Disk, workDir(command)) &&
		!deployment.NewRepository(workDir(command), settings, deployment.Options{}).IsUnit(workDir(command))
}

// rootsBelow returns the root modules that guard why answers for, where meansRootsBelow holds. Without -deployment,
// those are the declared ones, if any is below the working directory.
func rootsBelow(command *cli.Command, settings *deployment.Settings) ([]string, error) {
	repository := deployment.NewRepository(workDir(command), settings, deployment.Options{})
	dirs, failures := repository.Candidates([]string{workDir(command)})
	switch {
	case len(dirs) == 0 && len(failures) > 0:
		return nil, failures[0].Diagnostics[0]
	case len(dirs) == 0:
		return nil, usageErrorf(command, "%s excludes every root module here", deployment.SettingsFile)
	}
	declared := slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		return !repository.IsDeclared(dir)
	})
	if len(declared) == 0 || command.IsSet("deployment") {
		return dirs, nil
	}
	return declared, nil
}

// settingsOf reads .guard.hcl. If that has mistakes, it reports them all, and returns the exit code.
func settingsOf(command *cli.Command) (*deployment.Settings, error) {
	settings, problems := deployment.ReadSettings(host.Disk, workDir(command))
	check := func(list string, entries []deployment.Entry, validate func(string) error) {
		for _, entry := range entries {
			if err := validate(entry.Text); err != nil {
				problems = append(problems, entry.Invalid("An entry of "+list, err))
			}
		}
	}
	check("ignore", settings.Ignore, audit.ValidateIgnore)
	check("errors", settings.Errors, audit.ValidateError)
	check("engines", settings.Engines, func(text string) error {
		_, err := engines.ParseRelease(text)
		return err
	})
	if len(problems) > 0 {
		return nil, report(command, "", inWorkDir(command, problems))
	}
	return settings, nil
}

func textsOf(entries []deployment.Entry) []string {
	return lists.Map(entries, func(entry deployment.Entry) string { return entry.Text })
}
