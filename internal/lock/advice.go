package lock

import (
	"fmt"
	"regexp"
	"strings"
)

const (
	updateByPlan  = "GUARD_LOCK=update terraform plan   (or tofu plan)"
	otherCommands = "That accepts what is installed, with no report. Other commands:\n" +
		"  guard init installs the locked modules\n" +
		"  guard diff says what has changed since they were locked\n" +
		"  guard upgrade takes the newest ones, reports what they break, and updates the lock"
	withoutCommand = "If guard is not on your PATH, run the provider's binary, as in terraform-provider-guard lock."
)

// howToUpdate completes a sentence.
func (c *comparison) howToUpdate() string {
	choice, commands := "one of these", []string{c.lockCommand(), updateByPlan}
	switch {
	case c.commandOnly:
		choice, commands = "this", commands[:1]
	case !c.duringPlan:
		// This is the output of guard lock, which scripts may read.
		return fmt.Sprintf("run one of these and commit %s:\n  %s\n  %s", c.file, updateByPlan, c.lockCommand())
	}
	advice := fmt.Sprintf("run %s and commit %s:\n  %s", choice, c.file, strings.Join(commands, "\n  "))
	if c.locked != nil {
		advice += "\n\n" + otherCommands
	}
	if c.duringPlan {
		advice += "\n\n" + withoutCommand
	}
	return advice
}

// lockCommand is the command line that writes this lock.
func (c *comparison) lockCommand() string {
	command := c.program + " lock"
	switch {
	case c.file == DefaultFile:
	case regexp.MustCompile(`^[\w./-]+$`).MatchString(c.file):
		command += " -file " + c.file
	default:
		command += " -file '" + strings.ReplaceAll(c.file, "'", `'\''`) + "'"
	}
	switch {
	case !c.ignoreChanged():
	case len(c.installed.Ignore) == 0:
		command += " -ignore ''"
	default:
		command += " -ignore PATTERN   (once for each pattern)"
	}
	return command
}
