package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/snapshot"
)

func planFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name:  "plan",
			Usage: "Audit the plan in `FILE`: a saved plan, or the output of show -json. - is JSON on standard input.",
		},
		cliFlag(),
	}
}

func runPlanAudit(ctx context.Context, command *cli.Command) error {
	if err := checkPlanUsage(command); err != nil {
		return err
	}
	request, err := policyOf(command)
	if err != nil {
		return err
	}
	dir := module.Absolute(workDir(command), command.Args().First())
	parsed, err := openPlan(ctx, command, command.String("plan"), dir)
	if err != nil {
		return err
	}

	result := audit.Plan(parsed, dir, request)
	shown := result.Findings
	if command.Bool("notes") {
		shown = slices.Concat(shown, result.Undecided)
	}
	summary := auditSummary{
		subject: describePlan(result), found: result.Findings,
		coverage: audit.Coverage{Deployments: 1, Undecided: len(result.Undecided)},
	}
	if parsed.Failure() != nil {
		summary.subject = "The plan failed, so most rules did not run"
	}
	return reportAudit(command, request, format.Options{}, summary, format.Root{Dir: dir, Diagnostics: shown})
}

// openPlan reads a file, or standard input for the name -. dir is the plan's root module.
func openPlan(ctx context.Context, command *cli.Command, name, dir string) (*snapshot.Plan, error) {
	if name == "-" {
		return snapshot.Read(command.Root().Reader)
	}
	return snapshot.Open(ctx, module.Absolute(workDir(command), name), dir, command.String("cli"))
}

func checkPlanUsage(command *cli.Command) error {
	switch {
	case command.String("plan") == "":
		return usageErrorf(command, "-plan needs a file, or - for standard input")
	case command.Args().Len() > 1:
		return usageErrorf(command, "a plan has one root module, so -plan takes at most one DIR")
	}
	for _, name := range []string{"deployment", "download", "engine", "providers", "recursive", "skip-uninstalled", "var", "var-file"} {
		if command.IsSet(name) {
			return usageErrorf(command, "-%s cannot be used with -plan", name)
		}
	}
	return nil
}

func describePlan(result audit.PlanResult) string {
	changes := "Audited a plan that creates or changes " + diag.Count(result.Changed, "resource")
	if result.Destroyed > 0 {
		changes += fmt.Sprintf(" and destroys %d", result.Destroyed)
	}
	return changes
}
