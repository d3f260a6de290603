package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/engines"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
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
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "recursive", Usage: "Audit every root module in and below each DIR."},
			deploymentFlag(),
			downloadFlag(),
			providersFlag(),
			&cli.BoolFlag{
				Name: "notes", Usage: "Also show what is undecided, may be intended, or is in a downloaded module.",
			},
			&cli.BoolFlag{
				Name:  "skip-uninstalled",
				Usage: "Read a module that is not installed from " + module.VendorDir + ", or else make it a note.",
			},
			&cli.StringSliceFlag{
				Name: "engine",
				Usage: "Report what `RELEASE`, such as terraform@1.8 or opentofu@1.9, would refuse. " +
					"Give it once for each.",
			},
		}, policyFlags(), planFlags(), variableFlags(), []cli.Flag{formatFlag()}),
		Action: runAudit,
	}
}

func runAudit(ctx context.Context, command *cli.Command) error {
	if command.IsSet("plan") {
		return runPlanAudit(ctx, command)
	}
	request, err := policyOf(command)
	if err != nil {
		return err
	}
	request.Variables, request.SkipUninstalled = variableOptions(command), command.Bool("skip-uninstalled")
	// Notes are always collected, so that the last lines can count them.
	request.Notes, request.WorkDir, request.Selection = true, workDir(command), selectionOf(command)
	if request.Engines, err = chosenReleases(command, request.Settings); err != nil {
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
	err = withTools(ctx, command, request, func(request audit.Request) { audited = audit.Folders(dirs, recursive, request) })
	if err := cmp.Or(err, request.Selection.Unmatched()); err != nil {
		return err
	}
	var roots []format.Root
	var all diag.Diagnostics
	for _, root := range audited.Roots {
		if all = append(all, root.Diagnostics...); !command.Bool("notes") {
			root.Diagnostics = audit.WithoutNotes(root.Diagnostics)
		}
		roots = append(roots, format.Root(root))
	}
	subject := diag.Count(len(roots), "root module")
	if count := audited.Coverage.Deployments; count > len(roots) {
		subject = diag.Count(count, "deployment") + " of " + subject
	}
	return reportAudit(command, request, auditSummary{"Audited " + subject, all, audited.Coverage}, roots...)
}

// withTools runs work with a request that has the downloader and the providers, as far as the options ask for them.
func withTools(ctx context.Context, command *cli.Command, request audit.Request, work func(audit.Request)) error {
	var failure error
	err := withDownloader(ctx, command, func(downloader deployment.Downloader) {
		failure = withProviders(ctx, command, downloader, func(providers *deployment.Providers) {
			request.Downloader, request.Providers = downloader, providers
			work(request)
		})
	})
	return cmp.Or(err, failure)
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
