package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/roots"
)

// recursiveFlag is for the commands that work on a lock.
func recursiveFlag() cli.Flag {
	return &cli.BoolFlag{
		Name:  "recursive",
		Usage: "Do so in every root module in and below the current directory that has a lock or downloads a module.",
	}
}

// A severalRoots collects what a command did in each root module, for one report.
type severalRoots struct {
	reports  []format.Root
	closings []string
	failed   []string
}

// add takes a root module's diagnostics, and the closing lines that the command would print for it alone.
func (s *severalRoots) add(root roots.Report, closing string) {
	root.NameRoot()
	s.reports = append(s.reports, root)
	if root.Diagnostics.HasErrors() {
		s.failed = append(s.failed, root.Dir)
	}
	if closing != "" {
		s.closings = append(s.closings, root.Dir+":\n  "+strings.ReplaceAll(closing, "\n", "\n  "))
	}
}

func (s *severalRoots) report(command *cli.Command) error {
	total := fmt.Sprintf("Done in %s.", diag.Count(len(s.reports)-len(s.failed), "root module"))
	if len(s.failed) > 0 {
		total += " Failed in " + diag.Join(s.failed, "and") + "."
	}
	return report(command, strings.Join(append(s.closings, total), "\n"), s.reports...)
}
