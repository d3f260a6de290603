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
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

func auditCommand() *cli.Command {
	return &cli.Command{
		Name:      "audit",
		Usage:     "Find mistakes without a plan or credentials",
		ArgsUsage: "[DIR...]",
		Description: `Evaluates the root module in each DIR, or in the current directory, and reports inputs that
are silently lost and what a plan would fail on. It also checks the guard_module_lock, guard_order and guard_patch
blocks. With -plan, it checks a plan for what a cloud refuses only at apply, and for what it destroys.
It writes no file but the one that -write-baseline names.`,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "recursive", Usage: "Audit every root module in and below each DIR."},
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
	dirs := []string{workDir(command)}
	if command.Args().Present() {
		dirs = nil
		for _, dir := range command.Args().Slice() {
			dirs = append(dirs, module.Absolute(workDir(command), dir))
		}
	}
	request, err := policyOf(command)
	if err != nil {
		return err
	}
	request.Variables, request.SkipUninstalled = variableOptions(command), command.Bool("skip-uninstalled")
	// Notes are always collected, so that the last line can count them.
	request.Notes = true
	if request.Engines, err = chosenReleases(command); err != nil {
		return err
	}

	var roots []format.Root
	var all diag.Diagnostics
	for _, audited := range audit.Folders(dirs, command.Bool("recursive"), request) {
		all = append(all, audited.Diagnostics...)
		if !command.Bool("notes") {
			audited.Diagnostics = audit.WithoutNotes(audited.Diagnostics)
		}
		roots = append(roots, format.Root(audited))
	}
	closing := fmt.Sprintf("Audited %s: %s", diag.Count(len(roots), "root module"),
		describeFindings(all, command.Bool("notes")))
	return reportAudit(command, request, closing, roots...)
}

func chosenReleases(command *cli.Command) ([]engines.Release, error) {
	var releases []engines.Release
	for _, text := range command.StringSlice("engine") {
		release, err := engines.ParseRelease(text)
		if err != nil {
			return nil, usageErrorf(command, "-engine %v", err)
		}
		releases = append(releases, release)
	}
	return releases, nil
}

// describeFindings ends the last line of an audit. It counts what is undecided apart from the other notes.
func describeFindings(all diag.Diagnostics, notesShown bool) string {
	counts, undecided := map[string]int{}, 0
	for _, found := range all {
		if found.Code == diag.CodeUndecided {
			undecided++
		} else {
			counts[found.Severity.String()]++
		}
	}
	var kinds []string
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Note} {
		if count := counts[severity.String()]; count > 0 {
			kinds = append(kinds, diag.Count(count, severity.String()))
		}
	}
	text := cmp.Or(diag.Join(kinds, "and"), "no mistakes") + "."
	if undecided > 0 {
		text += " " + diag.Count(undecided, "check") + " could not be decided."
	}
	switch {
	case notesShown:
		return text
	case counts[diag.Note.String()] > 0:
		return text + " To see notes, add -notes."
	case undecided > 0:
		return text + " To see which, add -notes."
	}
	return text
}
