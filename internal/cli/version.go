package cli

import (
	"context"
	"fmt"
	"runtime"

	"github.com/urfave/cli/v3"
)

func versionCommand() *cli.Command {
	return &cli.Command{
		Name:  "version",
		Usage: "Show guard's version",
		Action: func(_ context.Context, command *cli.Command) error {
			printVersion(command)
			return nil
		},
	}
}

func printVersion(command *cli.Command) {
	root := command.Root()
	_, _ = fmt.Fprintf(root.Writer, "guard %s on %s_%s\n", root.Version, runtime.GOOS, runtime.GOARCH)
}
