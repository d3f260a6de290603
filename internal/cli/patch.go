package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/patch"
)

func patchCommand() *cli.Command {
	return &cli.Command{
		Name:  "patch",
		Usage: "Apply the declared patches to downloaded modules",
		Description: `Edits the installed modules as the data "guard_patch" blocks say. Run it after init, with the variables of the plan.
It never edits your own files, and changes nothing if it refuses a patch.`,
		Flags: slices.Concat([]cli.Flag{
			&cli.BoolFlag{Name: "check", Usage: "Fail if the patches are missing or out of date, and write nothing."},
			&cli.BoolFlag{Name: "diff", Usage: "Print the patches as a unified diff, and write nothing."},
			&cli.BoolFlag{Name: "undo", Usage: "Restore the modules as they were downloaded."},
		}, variableFlags(), []cli.Flag{cliFlag(), formatFlag()}),
		Action: runPatch,
	}
}

func runPatch(ctx context.Context, command *cli.Command) error {
	request := patch.Request{WorkDir: workDir(command), Variables: variableOptions(command), CLI: command.String("cli")}
	check, diff := command.Bool("check"), command.Bool("diff")
	var closing string
	var found diag.Diagnostics
	switch {
	case command.Bool("undo") && (check || diff):
		return usageErrorf(command, "-undo cannot be combined with -check or -diff")
	case diff && !printsText(command):
		return usageErrorf(command, "-diff prints text, and cannot be combined with -format")

	case command.Bool("undo"):
		var changed bool
		closing = "Nothing is patched."
		if changed, found = patch.Undo(ctx, request.WorkDir); changed {
			closing = "Restored the modules. Plans fail until you run guard patch or delete the guard_patch blocks."
		}

	case check || diff:
		var result patch.Result
		if result, found = patch.Preview(ctx, request, check); !diff {
			closing = "The patches are current."
		} else if _, err := io.WriteString(command.Root().Writer, result.Diff()); err != nil {
			return err
		}

	default:
		var result patch.Result
		result, found = patch.Apply(ctx, request)
		closing = describePatches(result)
	}
	if found.HasErrors() {
		closing = ""
	}
	return report(command, closing, inWorkDir(command, found))
}

// describePatches says what patch.Apply did.
func describePatches(result patch.Result) string {
	switch {
	case result.Blocks == 0 && result.Changed:
		return "No patch is declared. Restored the modules."
	case result.Blocks == 0:
		return "No patch is declared."
	case !result.Changed:
		return "The patches are current."
	}
	text := fmt.Sprintf("Applied %s to %s. To review the changes, run guard patch -diff.",
		diag.Count(result.Blocks, "guard_patch block"), diag.Count(len(result.Files), "file"))
	for _, file := range result.Files {
		sign := "~"
		if file.Original == nil {
			sign = "+"
		} else if file.Patched == nil {
			sign = "-"
		}
		text += "\n  " + sign + " " + file.Name
	}
	return text
}
