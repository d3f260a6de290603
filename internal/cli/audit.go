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
)

func auditCommand() *cli.Command {
	return &cli.Command{
		Name:      "audit",
		Usage:     "Find mistakes without a plan or credentials",
		ArgsUsage: "[DIR...]",
		Description: `Checks every module call and the root variables of each DIR, or of the current directory: for attributes that a type
silently drops, wrong arguments and invalid values. It also checks the guard_module_lock, guard_order and guard_patch
blocks. With -plan, it checks a plan for network mistakes that a cloud refuses only at apply. It writes nothing.`,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "recursive", Usage: "Audit every root module in and below each DIR."},
			&cli.BoolFlag{Name: "notes", Usage: "Also show what may be intended, or is written in a downloaded module."},
			&cli.BoolFlag{Name: "skip-uninstalled", Usage: "Read a module that is not installed from " + module.VendorDir + ", or else make it a note."},
			engineFlag(),
		}, planFlags(), variableFlags(), []cli.Flag{formatFlag()}),
		Action: runAudit,
	}
}

func runAudit(ctx context.Context, command *cli.Command) error {
	if command.IsSet("plan") || command.IsSet("ignore") {
		return runPlanAudit(ctx, command)
	}
	dirs := []string{workDir(command)}
	if command.Args().Present() {
		dirs = nil
		for _, dir := range command.Args().Slice() {
			dirs = append(dirs, module.Absolute(workDir(command), dir))
		}
	}
	// Notes are always collected, so that the last line can count them.
	request := audit.Request{Variables: variableOptions(command), SkipUninstalled: command.Bool("skip-uninstalled"), Notes: true}

	var err error
	if request.Engines, err = chosenReleases(command); err != nil {
		return err
	}

	var roots []format.Root
	counts := map[string]int{}
	for _, audited := range audit.Folders(dirs, command.Bool("recursive"), request) {
		for _, found := range audited.Diagnostics {
			counts[found.Severity.String()]++
		}
		if !command.Bool("notes") {
			audited.Diagnostics = audit.WithoutNotes(audited.Diagnostics)
		}
		roots = append(roots, format.Root(audited))
	}
	return report(command, describeAudit(len(roots), counts, command.Bool("notes")), roots...)
}

// describeAudit sums up a run, given the number of diagnostics of each severity.
func describeAudit(roots int, counts map[string]int, notesShown bool) string {
	text := fmt.Sprintf("Audited %s: %s.", diag.Count(roots, "root module"), describeCounts(counts))
	if counts[diag.Note.String()] > 0 && !notesShown {
		text += " To see notes, add -notes."
	}
	return text
}

func describeCounts(counts map[string]int) string {
	var found []string
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Note} {
		if count := counts[severity.String()]; count > 0 {
			found = append(found, diag.Count(count, severity.String()))
		}
	}
	if len(found) == 0 {
		return "no mistakes"
	}
	return diag.Join(found, "and")
}
