package cli

import "github.com/urfave/cli/v3"

// installCommands lists the commands that install modules and compare their versions.
func installCommands() []*cli.Command { return nil }
