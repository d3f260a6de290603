package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lock"
)

// globalFlags are accepted before and after the name of any command. A word in backquotes names a flag's value.
func globalFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "chdir", Usage: "The root module is in `DIR`. Default: the current directory."},
		&cli.BoolFlag{Name: "no-color", Usage: "Print no color. Setting NO_COLOR does the same."},
	}
}

// workDir returns the root module's directory. Guard never changes its own, so that it can print paths from there.
func workDir(command *cli.Command) string { return cmp.Or(command.String("chdir"), ".") }

// formatFlag is for every command that reports diagnostics.
func formatFlag() cli.Flag { return formatFlagOf("") }

// formatFlagOf is for a command that may have formats of its own.
func formatFlagOf(command string) cli.Flag {
	choices := diag.Choices(format.Names(command))
	return &cli.StringFlag{
		Name:  "format",
		Usage: "Report in this `FORMAT`: " + choices + ". Default: text.",
		Validator: func(name string) error {
			if !slices.Contains(format.Names(command), name) {
				return errors.New("must be " + choices)
			}
			return nil
		},
	}
}

// cliFlag is for every command that needs the engine.
func cliFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "cli",
		Usage: "The `PATH` of terraform or tofu. Default: the engine that GUARD_ENGINE names, " +
			"or that last ran init here, or that is on PATH.",
	}
}

// fileFlag is for every command that reads a lock.
func fileFlag() cli.Flag {
	return &cli.StringFlag{
		Name: "file",
		Usage: "The lock's `FILE`, relative to the root module. " +
			"Default: the file of the guard_module_lock block, or " + lock.DefaultFile + ".",
	}
}

// passThrough sets the action of a command that wraps one of the engine's. The command's own flags and the global ones
// are parsed wherever they are, and the action gets all other arguments in their order. The command needs an ArgsUsage.
func passThrough(command *cli.Command, action func(context.Context, *cli.Command, []string) error) *cli.Command {
	command.SkipFlagParsing = true
	command.Action = func(ctx context.Context, command *cli.Command) error {
		var others []string
		for args := command.Args().Slice(); len(args) > 0; args = args[1:] {
			name, value, hasValue := strings.Cut(strings.TrimLeft(args[0], "-"), "=")
			flag := findFlag(command, name)
			switch {
			case flag == nil || !strings.HasPrefix(args[0], "-"):
				others = append(others, args[0])
				continue
			case flag.Names()[0] == "help":
				writeHelp(command.Root().Writer, command)
				return nil
			case hasValue:
			case !takesValue(flag):
				value = "true"
			case len(args) == 1:
				return usageErrorf(command, "flag needs an argument: -%s", name)
			default:
				args = args[1:]
				value = args[0]
			}
			if err := command.Set(name, value); err != nil {
				return usageErrorf(command, "invalid value for flag -%s: %v", name, err)
			}
		}
		return action(ctx, command, others)
	}
	return command
}

// flagsOf returns the command's own flags, followed by the global ones.
func flagsOf(command *cli.Command) []cli.Flag {
	return slices.Concat(command.VisibleFlags(), command.VisiblePersistentFlags())
}

func findFlag(command *cli.Command, name string) cli.Flag {
	for _, flag := range flagsOf(command) {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

func takesValue(flag cli.Flag) bool { return flag.(cli.DocGenerationFlag).TakesValue() }

// suggestOption continues a message with the option that a name is nearest to, if any.
func suggestOption(command *cli.Command, name string) string {
	names := lists.Map(flagsOf(command), func(flag cli.Flag) string { return flag.Names()[0] })
	if nearest, found := diag.Nearest(name, names); found {
		return ". Did you mean -" + nearest + "?"
	}
	return ""
}
