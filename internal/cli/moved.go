package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/resources"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

func movedCommand() *cli.Command {
	return &cli.Command{
		Name:      "moved",
		Usage:     "Write the moved blocks that keep what a plan would destroy and create again",
		ArgsUsage: "FILE",
		Description: `FILE is a saved plan, the output of show -json, or - for that on standard input. ` +
			`It prints blocks to append to the root module, and says on standard error what it could not pair.`,
		Flags:  []cli.Flag{cliFlag()},
		Action: runMoved,
	}
}

func runMoved(ctx context.Context, command *cli.Command) error {
	if command.Args().Len() != 1 {
		return usageErrorf(command, "moved takes one plan file, or - for standard input")
	}
	parsed, err := openPlan(ctx, command, command.Args().First(), workDir(command))
	if err != nil {
		return err
	}
	result, err := resources.Moved(parsed, workDir(command))
	if err != nil {
		return err
	}
	if result.Text != "" {
		// The file that this is appended to may lack its last newline.
		if _, err := io.WriteString(command.Root().Writer, "\n"+result.Text); err != nil {
			return err
		}
	}
	if err := report(command, "", inWorkDir(command, result.Notes)); err != nil {
		return err
	}
	_, err = fmt.Fprintf(command.Root().ErrWriter,
		"Wrote %s for %s. The plan destroys %d more without replacing them.\n",
		diag.Count(result.Blocks, "moved block"), diag.Count(result.Kept, "object"), result.Left)
	return err
}
