package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/plan"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

func planFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name:  "plan",
			Usage: "Audit the plan in `FILE`: a saved plan, or the output of show -json. - is JSON on standard input.",
		},
		&cli.StringSliceFlag{
			Name:  "ignore",
			Usage: "With -plan, silence a `CODE`, or CODE:PATTERN for some addresses. Give it once for each entry.",
		},
		cliFlag(),
	}
}

func runPlanAudit(ctx context.Context, command *cli.Command) error {
	if err := checkPlanUsage(command); err != nil {
		return err
	}
	dir := module.Absolute(workDir(command), command.Args().First())
	parsed, err := openPlan(ctx, command, command.String("plan"), dir)
	if err != nil {
		return err
	}

	result := plan.Audit(parsed, plan.Request{Dir: dir, Ignore: command.StringSlice("ignore")})
	shown := result.Findings
	if command.Bool("notes") {
		shown = slices.Concat(shown, result.Undecided)
	}
	summary := describePlanAudit(result, command.Bool("notes"))
	if parsed.Failure() != nil {
		summary = "The plan failed, so most rules did not run."
	}
	return report(command, summary, format.Root{Dir: dir, Diagnostics: shown})
}

// openPlan reads a file, or standard input for the name -. dir is the plan's root module.
func openPlan(ctx context.Context, command *cli.Command, name, dir string) (*plan.Plan, error) {
	if name == "-" {
		return plan.Read(command.Root().Reader)
	}
	return plan.Open(ctx, module.Absolute(workDir(command), name), dir, command.String("cli"))
}

func checkPlanUsage(command *cli.Command) error {
	switch {
	case !command.IsSet("plan"):
		return usageErrorf(command, "-ignore needs -plan. For other findings, set ignore in a guard_audit block")
	case command.String("plan") == "":
		return usageErrorf(command, "-plan needs a file, or - for standard input")
	case command.Args().Len() > 1:
		return usageErrorf(command, "a plan has one root module, so -plan takes at most one DIR")
	}
	for _, name := range []string{"engine", "recursive", "skip-uninstalled", "var", "var-file"} {
		if command.IsSet(name) {
			return usageErrorf(command, "-%s cannot be used with -plan", name)
		}
	}
	for _, entry := range command.StringSlice("ignore") {
		if err := plan.ValidateIgnore(entry); err != nil {
			return usageErrorf(command, "an entry of -ignore %v", err)
		}
	}
	return nil
}

func describePlanAudit(result plan.Result, notesShown bool) string {
	changes := diag.Count(result.Changed, "resource")
	if result.Destroyed > 0 {
		changes += fmt.Sprintf(" and destroys %d", result.Destroyed)
	}
	return fmt.Sprintf("Audited a plan that creates or changes %s: %s", changes,
		describeFindings(slices.Concat(result.Findings, result.Undecided), notesShown))
}
