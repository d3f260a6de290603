package cli

import (
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/why"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
)

func whyCommand() *cli.Command {
	return &cli.Command{
		Name:      "why",
		Usage:     "Say why something is unknown, deferred, replaced or destroyed, or has no instances",
		ArgsUsage: "ADDRESS",
		Description: `ADDRESS is a resource, a data source, a module call, or a var., local. or output. name in any
module, with or without instance keys. Without -plan, it answers for a plan from empty state.
The trace ends at a line that you can edit.`,
		Flags: slices.Concat([]cli.Flag{
			&cli.StringFlag{
				Name: "plan", Usage: "Answer for the plan in `FILE`: a saved plan, or the output of show -json.",
			},
			cliFlag(),
		}, variableFlags(), []cli.Flag{formatFlag()}),
		Action: runWhy,
	}
}

func runWhy(ctx context.Context, command *cli.Command) error {
	switch {
	case command.Args().Len() != 1:
		return usageErrorf(command, "give one ADDRESS, such as module.app.local.zones")
	case command.IsSet("plan") && len(variableOptions(command)) > 0:
		return usageErrorf(command, "a plan has its own variables, so -var and -var-file cannot be used with -plan")
	}
	tracer, err := tracerOf(ctx, command)
	if err != nil {
		return err
	}
	answers, err := tracer.Explain(command.Args().First())
	if err != nil {
		return err
	}
	return report(command, "", inWorkDir(command, answers))
}

// tracerOf answers for the plan that -plan names, or else for one from empty state.
func tracerOf(ctx context.Context, command *cli.Command) (*why.Tracer, error) {
	if !command.IsSet("plan") {
		opened, err := deployment.Open(workDir(command), deployment.Options{Variables: variableOptions(command)})
		if err != nil {
			return nil, err
		}
		if len(opened.Unreadable) > 0 {
			return nil, opened.Unreadable[0]
		}
		return why.New(opened), nil
	}
	parsed, err := openPlan(ctx, command, command.String("plan"), workDir(command))
	if err != nil {
		return nil, err
	}
	return why.ForPlan(parsed, workDir(command))
}
