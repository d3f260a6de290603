package cli

import (
	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/engines"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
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
	return (command.IsSet("deployment") || settings.DeclaresAny()) && !deployment.HoldsConfiguration(host.Disk, workDir(command))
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
	texts := make([]string, len(entries))
	for i, entry := range entries {
		texts[i] = entry.Text
	}
	return texts
}
