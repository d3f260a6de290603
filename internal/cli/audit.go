package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/engines"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/review"
)

func auditCommand() *cli.Command {
	return &cli.Command{
		Name:      "audit",
		Usage:     "Find mistakes without a plan or credentials",
		ArgsUsage: "[DIR...]",
		Description: `Evaluates each deployment of the root module in each DIR, or in the current directory, and reports
inputs that are silently lost and what a plan would fail on. It also checks the guard_module_lock, guard_order and guard_patch
blocks. It warns of zones, ranges and names that a cloud refuses only at apply. With -plan, it checks a plan for those, and
for what it destroys.
It writes no file but the one that -write-baseline names, and the cache of -download and -providers.`,
		Flags:  slices.Concat(auditFlags(), policyFlags(), planFlags(), variableFlags(), []cli.Flag{formatFlagOf("audit")}),
		Action: runAudit,
	}
}

// auditFlags say what to look at, in an audit and in a review.
func auditFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "recursive", Usage: "Audit every root module in and below each DIR."},
		deploymentFlag(),
		downloadFlag(),
		providersFlag(),
		&cli.BoolFlag{Name: "notes", Usage: "Also show what is undecided, may be intended, or is in a downloaded module."},
		&cli.BoolFlag{Name: "skip-uninstalled", Usage: "Read a module that is not installed from " + module.VendorDir + ", or else make it a note."},
		&cli.StringSliceFlag{
			Name:  "engine",
			Usage: "Report what `RELEASE`, such as terraform@1.8 or opentofu@1.9, would refuse. Give it once for each.",
		},
	}
}

// requestOf returns what the options and the settings ask of an audit without a plan.
func requestOf(command *cli.Command) (audit.Request, error) {
	request, err := policyOf(command)
	if err != nil {
		return request, err
	}
	request.Variables, request.SkipUninstalled = variableOptions(command), command.Bool("skip-uninstalled")
	// Notes are always collected, so that the last lines can count them.
	request.Notes, request.WorkDir, request.Selection = true, workDir(command), selectionOf(command)
	request.Engines, err = chosenReleases(command, request.Settings)
	return request, err
}

// shownOf returns all that an audit has found, and what to print of it. Without -notes, that lacks the notes which are
// not urgent.
func shownOf(command *cli.Command, audited audit.Report, isUrgent func(note diag.Diagnostic) bool) (all diag.Diagnostics, shown []format.Root) {
	for _, root := range audited.Roots {
		all = append(all, root.Diagnostics...)
		root.Diagnostics = slices.DeleteFunc(slices.Clone(root.Diagnostics), func(found diag.Diagnostic) bool {
			return found.Severity == diag.Note && !command.Bool("notes") && !isUrgent(found)
		})
		shown = append(shown, root)
	}
	return all, shown
}

func runAudit(ctx context.Context, command *cli.Command) error {
	if command.IsSet("plan") {
		return runPlanAudit(ctx, command)
	}
	request, err := requestOf(command)
	if err != nil {
		return err
	}
	dirs, recursive := []string{workDir(command)}, command.Bool("recursive")
	if command.Args().Present() {
		dirs = nil
		for _, dir := range command.Args().Slice() {
			dirs = append(dirs, module.Absolute(workDir(command), dir))
		}
	} else {
		recursive = recursive || meansRootsBelow(command, request.Settings)
	}

	var audited audit.Report
	var options format.Options
	err = withTools(ctx, command, request, func(request audit.Request) {
		if chosenFormat(command) != format.Markdown {
			audited = audit.Folders(dirs, recursive, request)
			return
		}
		screen := review.ScreenFor(ctx, dirs[0])
		request.Files = screen
		audited = audit.Folders(dirs, recursive, request)
		options.HiddenKeys = privateKeys(request, screen, format.KeysIn(audited.Roots, nil), func(public audit.Request) map[string]bool {
			return format.KeysIn(audit.Folders(dirs, recursive, public).Roots, nil)
		})
	})
	if err := cmp.Or(err, request.Selection.Unmatched()); err != nil {
		return err
	}
	all, roots := shownOf(command, audited, func(diag.Diagnostic) bool { return false })
	if printsText(command) && !command.Bool("notes") {
		foldUninstalled(roots)
	}
	subject := diag.Count(len(roots), "root module")
	if count := audited.Coverage.Deployments; count > len(roots) {
		subject = diag.Count(count, "deployment") + " of " + subject
	}
	return reportAudit(command, request, options, auditSummary{subject: "Audited " + subject, found: all, coverage: audited.Coverage}, roots...)
}

func chosenReleases(command *cli.Command, settings *deployment.Settings) ([]engines.Release, error) {
	var releases []engines.Release
	for _, entry := range settings.Engines {
		release, _ := engines.ParseRelease(entry.Text) // settingsOf has checked it.
		releases = append(releases, release)
	}
	for _, text := range command.StringSlice("engine") {
		release, err := engines.ParseRelease(text)
		if err != nil {
			return nil, usageErrorf(command, "-engine %v", err)
		}
		if !slices.Contains(releases, release) {
			releases = append(releases, release)
		}
	}
	return releases, nil
}

// foldUninstalled leaves one error to stand for many calls that are not installed. A repository in which nobody has run
// init can have hundreds, which would bury its real mistakes.
func foldUninstalled(roots []format.Root) {
	const mostShown = 5
	isUninstalled := func(found diag.Diagnostic) bool {
		return found.Code == module.CodeNotInstalled && found.Severity.IsError()
	}
	count, others := 0, make([]diag.Diagnostics, len(roots))
	for i, root := range roots {
		others[i] = slices.DeleteFunc(slices.Clone(root.Diagnostics), isUninstalled)
		count += len(root.Diagnostics) - len(others[i])
	}
	if count <= mostShown {
		return
	}
	at := slices.IndexFunc(roots, func(root format.Root) bool { return slices.ContainsFunc(root.Diagnostics, isUninstalled) })
	first := roots[at].Diagnostics[slices.IndexFunc(roots[at].Diagnostics, isUninstalled)]
	first.Detail += fmt.Sprintf("\n\nThe same holds for %d other module calls. To list them, add -notes. To skip them, add -skip-uninstalled.", count-1)
	others[at] = append(others[at], first)
	for i := range roots {
		roots[i].Diagnostics = others[i]
	}
}
