package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/baseline"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/resources"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/review"
)

func reviewCommand() *cli.Command {
	return &cli.Command{
		Name:      "review",
		Usage:     "Say what a change destroys, replaces and breaks, in every deployment",
		ArgsUsage: "[BASE]",
		Description: `Compares the working tree with the merge base of BASE and HEAD, which it takes for what is deployed. BASE is a git
revision, and defaults to the remote's default branch. For each deployment in and below the current directory, it says what an
apply would add, change, replace, move or destroy, and reports the audit's findings that are new.
It needs no state and no credentials, and changes nothing in the repository. It always works as with -recursive and -skip-uninstalled.`,
		Flags:  slices.Concat(auditFlags(), policyFlags(), []cli.Flag{cliFlag()}, variableFlags(), []cli.Flag{formatFlagOf("review")}),
		Action: runReview,
	}
}

func runReview(ctx context.Context, command *cli.Command) error {
	switch {
	case command.Args().Len() > 1:
		return usageErrorf(command, "review takes at most one BASE. Choose the folder with -chdir")
	case command.IsSet("write-baseline"):
		return usageErrorf(command, "-write-baseline is for audit, as a review has only the findings that are new")
	}
	audited, err := requestOf(command)
	if err != nil {
		return err
	}
	base, err := review.FindBase(ctx, workDir(command), command.Args().First(), command.Bool("download"))
	if err != nil {
		return err
	}
	var result review.Result
	var hidden map[string]bool
	var failure error
	err = withTools(ctx, command, audited, func(audited audit.Request) {
		screen := review.NewScreen(base.Top, base.Ignored)
		audited.Files = screen
		result, failure = review.Run(review.Request{Request: audited, Base: base})
		hidden = privateKeys(audited, screen, format.KeysIn(result.Roots, result.Deployments), func(public audit.Request) map[string]bool {
			other, _ := review.Run(review.Request{Request: public, Base: base}) // What fails there shows no key.
			return format.KeysIn(other.Roots, other.Deployments)
		})
	})
	if err := cmp.Or(err, failure, audited.Selection.Unmatched()); err != nil {
		return err
	}

	// That something may be destroyed is what a review is read for.
	all, roots := shownOf(command, result.Report, func(note diag.Diagnostic) bool {
		return note.Undecides == resources.CodeInstanceReplaced || note.Undecides == resources.CodeDataLoss
	})
	summary := auditSummary{found: all, coverage: result.Coverage, isOfChange: true}
	summary.subject = fmt.Sprintf("Reviewed %s against %s (%.7s)", diag.Count(len(result.Deployments), "deployment"), base.Name, base.Commit)
	options := format.Options{Review: &result, NamesDeployments: len(result.Deployments) > 1, HiddenKeys: hidden}
	return reportAudit(command, audited, options, summary, roots...)
}

// privateKeys returns those of a report's instance keys that come from what only this machine has. keysOf does the work
// again without that, and returns the keys of its report.
func privateKeys(request audit.Request, screen *review.Screen, keys map[string]bool, keysOf func(audit.Request) map[string]bool) map[string]bool {
	if request.Files = screen.Public(); request.Files == nil || len(keys) == 0 {
		return nil
	}
	// The second run must use up no entry of a baseline.
	request.Baseline, request.Baselines = nil, &baseline.Set{}
	public := keysOf(request)
	maps.DeleteFunc(keys, func(key string, _ bool) bool { return public[key] })
	return keys
}
