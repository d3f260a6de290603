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
	command := c.program + " lock" + FileOption(c.file)
	if !c.ignoreChanged() {
		return command
	}
	if len(c.installed.Ignore) == 0 {
		return command + " -ignore ''"
	}
	if c.duringPlan || c.commandOnly {
		return command // The patterns are those of the data source, which the command reads.
	}
	return command + " -ignore PATTERN   (once for each pattern)"
}

// FileOption returns what must follow a command's name, in a shell, for it to use a lock.
// It is empty for the default one.
func FileOption(file string) string {
	if file == DefaultFile {
		return ""
	}
	if regexp.MustCompile(`^[\w./-]+$`).MatchString(file) {
		return " -file " + file
	}
	return " -file '" + strings.ReplaceAll(file, "'", `'\''`) + "'"
}
