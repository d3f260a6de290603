package cli

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/mitchellh/go-wordwrap"
	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

const helpWidth = 100

func helpCommand() *cli.Command {
	return &cli.Command{
		Name:      "help",
		Usage:     "Show the commands, or the options of one",
		ArgsUsage: "[COMMAND]",
		Action:    showHelp,
	}
}

// showHelp is also the action of the root, which runs when no command has the given name.
func showHelp(_ context.Context, command *cli.Command) error {
	root, name := command.Root(), command.Args().First()
	topic := root
	if command.Args().Present() {
		topic = root.Command(name)
	}
	if topic != nil {
		writeHelp(root.Writer, topic)
		return nil
	}

	names := lists.Map(root.Commands, func(known *cli.Command) string { return known.Name })
	if !isPlainWord(command, name) {
		return usageErrorf(root, "Guard has no such command.")
	}
	if question := diag.DidYouMean(name, names); question != "" {
		return usageErrorf(root, "Guard has no command %q. %s", name, question)
	}
	return usageErrorf(root, "Guard has no command %q.", name)
}

// writeHelp replaces the library's help, which shows flags with two dashes.
func writeHelp(w io.Writer, command *cli.Command) {
	usage := strings.TrimSpace(command.FullName() + " [OPTIONS] " + command.ArgsUsage)
	description := command.Description
	if description == "" {
		description = command.Usage + "."
	}
	_, _ = fmt.Fprintf(w, "Usage: %s\n\n%s\n", usage, reflow(description))

	var commands []helpRow
	for _, sub := range command.Commands {
		if !sub.Hidden {
			commands = append(commands, helpRow{sub.Name, sub.Usage})
		}
	}

	writeTable(w, "Commands", commands)
	writeTable(w, "Options", lists.Map(flagsOf(command), describeFlag))
}

// reflow wraps each paragraph anew. An indented line, such as an example, keeps its line.
func reflow(text string) string {
	paragraphs := strings.Split(text, "\n\n")
	for i, paragraph := range paragraphs {
		if !strings.Contains("\n"+paragraph, "\n ") {
			paragraphs[i] = wordwrap.WrapString(strings.Join(strings.Fields(paragraph), " "), helpWidth)
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

type helpRow struct{ term, meaning string }

func describeFlag(flag cli.Flag) helpRow {
	switch name := flag.Names()[0]; name {
	case "help":
		return helpRow{"-help, -h", "Show this help."}
	case "version":
		return helpRow{"-version", "Show guard's version."}
	default:
		usage := flag.(cli.DocGenerationFlag).GetUsage()
		row := helpRow{"-" + name, strings.ReplaceAll(usage, "`", "")}
		if parts := strings.Split(usage, "`"); len(parts) > 2 && takesValue(flag) {
			row.term += " " + parts[1]
		}
		return row
	}
}

func writeTable(w io.Writer, title string, rows []helpRow) {
	if len(rows) == 0 {
		return
	}
	width := 0
	for _, row := range rows {
		width = max(width, len(row.term))
	}
	indent := strings.Repeat(" ", width+4)
	_, _ = fmt.Fprintf(w, "\n%s:\n", title)
	for _, row := range rows {
		meaning := wordwrap.WrapString(row.meaning, uint(helpWidth-len(indent)))
		_, _ = fmt.Fprintf(w, "  %-*s  %s\n", width, row.term, strings.ReplaceAll(meaning, "\n", "\n"+indent))
	}
}
