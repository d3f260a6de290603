// Command command prints the manual's reference of the guard command, from the help of the given binary.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

var (
	commandRow = regexp.MustCompile(`(?m)^  ([a-z]+)  `)
	// An option's row is its term, two or more spaces, and a meaning whose further lines are indented.
	optionRow = regexp.MustCompile(`(?m)^  (-.+?)  +(.+(?:\n   .+)*)`)
)

// selfEvident are the commands that do what a global option does, and so need no entry.
var selfEvident = []string{"help", "version"}

type option struct{ term, meaning string }

type command struct {
	name, text string
	options    []option
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: command GUARD")
	}
	overview := help(os.Args[1])
	var commands []command
	takers := map[option]int{}
	for _, row := range commandRow.FindAllStringSubmatch(overview, -1) {
		if slices.Contains(selfEvident, row[1]) {
			continue
		}
		read := readCommand(row[1], help(os.Args[1], row[1]))
		commands = append(commands, read)
		for _, taken := range read.options {
			takers[taken]++
		}
	}

	// The overview lists the options that every command takes, which no command's entry repeats.
	common := readCommand("", overview).options
	var shared []option
	fmt.Print("\n## Commands\n")
	for _, described := range commands {
		var own []option
		var sharedNames []string
		for _, taken := range described.options {
			switch {
			case slices.Contains(common, taken):
			case takers[taken] == 1:
				own = append(own, taken)
			default:
				sharedNames = append(sharedNames, "`"+strings.Fields(taken.term)[0]+"`")
				if !slices.Contains(shared, taken) {
					shared = append(shared, taken)
				}
			}
		}
		fmt.Printf("\n### guard %s\n\n```text\n%s\n```\n", described.name, described.text)
		printOptions(own)
		if len(sharedNames) > 0 {
			fmt.Printf("\n[Shared options](#shared-options): %s.\n", strings.Join(sharedNames, ", "))
		}
	}
	fmt.Print("\n## Shared options\n")
	printOptions(shared)
	fmt.Print("\n## Global options\n")
	printOptions(common)
}

func help(guard string, topic ...string) string {
	text, err := exec.Command(guard, append([]string{"help"}, topic...)...).Output()
	if err != nil {
		log.Fatal(err)
	}
	return string(text)
}

func readCommand(name, help string) command {
	text, options, _ := strings.Cut(help, "\nOptions:\n")
	text, _, _ = strings.Cut(text, "\nCommands:\n") // The usage has named them.
	read := command{name: name, text: strings.TrimSpace(text)}
	for _, row := range optionRow.FindAllStringSubmatch(options, -1) {
		read.options = append(read.options, option{row[1], strings.Join(strings.Fields(row[2]), " ")})
	}
	return read
}

func printOptions(options []option) {
	if len(options) > 0 {
		fmt.Println()
	}
	for _, described := range options {
		fmt.Printf("- `%s`: %s\n", described.term, described.meaning)
	}
}
