package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/why"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

func whyCommand() *cli.Command {
	return &cli.Command{
		Name:      "why",
		Usage:     "Say why something is unknown, deferred, replaced or destroyed, or has no instances",
		ArgsUsage: "ADDRESS",
		Description: `ADDRESS is a resource, a data source, a module call, or a var., local. or output. name in any
module, with or without instance keys. Without -plan, it answers for a plan from empty state.
It does so for each deployment that .guard.hcl declares, or else for the root module alone.
The trace ends at a line that you can edit.`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{
				Name: "plan", Usage: "Answer for the plan in `FILE`: a saved plan, or the output of show -json.",
			},
			cliFlag(),
			deploymentFlag(),
			downloadFlag(),
		}, variableFlags(), []cli.Flag{formatFlag()}),
		Action: runWhy,
	}
}

func runWhy(ctx context.Context, command *cli.Command) error {
	switch {
	case command.Args().Len() != 1:
		return usageErrorf(command, "give one ADDRESS, such as module.app.local.zones")
	case command.IsSet("plan") && (len(typedVariables(command)) > 0 || command.IsSet("deployment")):
		return usageErrorf(command, "a plan has its own variables, so -var, -var-file and -deployment cannot be used with -plan")
	case command.IsSet("plan") && command.Bool("download"):
		return usageErrorf(command, "a plan was made with the installed modules, so -download cannot be used with -plan")
	case !command.IsSet("plan"):
		return explainDeployments(ctx, command)
	}
	parsed, err := openPlan(ctx, command, command.String("plan"), workDir(command))
	if err != nil {
		return err
	}
	tracer, err := why.ForPlan(parsed, workDir(command))
	if err != nil {
		return err
	}
	answers, err := tracer.Explain(command.Args().First())
	if err != nil {
		return err
	}
	return report(command, "", inWorkDir(command, answers))
}

// explainDeployments answers for a plan from empty state. It fails only if no root module has the address.
func explainDeployments(ctx context.Context, command *cli.Command) error {
	settings, err := settingsOf(command)
	if err != nil {
		return err
	}
	dirs, selection := []string{workDir(command)}, selectionOf(command)
	isAbove := meansRootsBelow(command, settings)
	if isAbove {
		if dirs, err = rootsBelow(command, settings); err != nil {
			return err
		}
	}
	var roots []format.Root
	var failure error
	err = withTools(ctx, command, audit.Request{Variables: variableOptions(command)}, func(request audit.Request) {
		repository := deployment.NewRepository(workDir(command), settings, request.DeploymentOptions())
		for _, dir := range dirs {
			answers, err := explainRoot(command, dir, repository, settings, selection)
			if failure = cmp.Or(failure, err); len(answers) > 0 {
				roots = append(roots, format.Root{Dir: dir, Diagnostics: answers})
			}
		}
	})
	if err != nil {
		return err
	}
	if unmatched := selection.Unmatched(); unmatched != nil && (failure == nil || len(dirs) > 1) {
		return unmatched
	}
	if len(roots) == 0 && failure != nil {
		return failure
	}
	return reportWith(command, format.Options{NamesDeployments: isAbove}, "", roots...)
}

// explainRoot answers for the deployments of one root module. Those with the same answer share it.
func explainRoot(
	command *cli.Command, dir string, repository *deployment.Repository,
	settings *deployment.Settings, selection *deployment.Selection,
) (diag.Diagnostics, error) {
	root := deployment.RootName(workDir(command), dir)
	alone, err := repository.Open(dir)
	if err != nil {
		if len(selection.Pick(root, deployment.PossibleDefinitions(dir, variableOptions(command), settings))) == 0 {
			return nil, nil
		}
		// As an answer, the error is shown even if another root module has the address.
		if dir != workDir(command) {
			return diag.Diagnostics{diag.FromError(err)}, nil
		}
		return nil, err
	}
	definitions := slices.DeleteFunc(selection.Pick(root, alone.Definitions(settings)), func(one deployment.Definition) bool {
		return one.Origin == deployment.Discovered && !command.IsSet("deployment")
	})
	var all diag.Diagnostics
	positions := map[string]int{}
	for _, definition := range definitions {
		opened, err := alone.As(definition).WithDiffs().AsPatched()
		if err != nil {
			return nil, err
		}
		if len(opened.Unreadable) > 0 {
			return nil, opened.Locate(opened.Unreadable)[0]
		}
		answers, err := why.New(opened).Explain(command.Args().First())
		// A download that failed can be the cause, also of an address that is not found.
		failures := slices.DeleteFunc(slices.Clone(opened.Tree.Missing), func(missing diag.Diagnostic) bool {
			return missing.Code == module.CodeNotInstalled && missing.Address != deployment.SourceAddress
		})
		if err != nil && len(failures) == 0 {
			return nil, err
		}
		answers = append(answers, failures...)
		for _, answer := range opened.Locate(answers) {
			key := answer.Range.String() + answer.Message()
			if _, isGiven := positions[key]; !isGiven {
				positions[key], all = len(all), append(all, answer)
			}
			all[positions[key]].Deployments = append(all[positions[key]].Deployments, definition.Name(root))
		}
	}
	return all, nil
}
