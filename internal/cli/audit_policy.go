package cli

import (
	"fmt"

	"github.com/urfave/cli/v3"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/baseline"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/cli/format"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// policyFlags decide what a finding does to an audit, with or without a plan.
func policyFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringSliceFlag{
			Name:  "ignore",
			Usage: "Silence a `CODE`, or CODE:PATTERN for some addresses. Give it once for each entry.",
		},
		&cli.StringSliceFlag{
			Name:  "error",
			Usage: "Make the warnings of a `CODE`, or CODE:PATTERN, errors. The code all stands for every one.",
		},
		&cli.StringFlag{Name: "baseline", Usage: "Report only the findings that the baseline in `FILE` lacks."},
		&cli.StringFlag{Name: "write-baseline", Usage: "Record today's findings in `FILE`, and do not report them."},
	}
}

// policyOf returns a request with what .guard.hcl and policyFlags give. The options add to the file's lists, and
// replace its baseline.
func policyOf(command *cli.Command) (audit.Request, error) {
	if err := checkPolicyUsage(command); err != nil {
		return audit.Request{}, err
	}
	settings, err := settingsOf(command)
	if err != nil {
		return audit.Request{}, err
	}
	request := audit.Request{
		Settings: settings, Baselines: &baseline.Set{},
		Ignore: append(textsOf(settings.Ignore), command.StringSlice("ignore")...),
		Errors: append(textsOf(settings.Errors), command.StringSlice("error")...),
	}
	switch {
	case command.IsSet("baseline"):
		request.Baseline, err = request.Baselines.Open(workDir(command), command.String("baseline"))
	case command.IsSet("write-baseline"):
		request.Baseline, err = baseline.Record(workDir(command), command.String("write-baseline"))
	case settings.Baseline.Text != "":
		request.Baseline, err = request.Baselines.Open(settings.Dir, settings.Baseline.Text)
	}
	return request, err
}

func checkPolicyUsage(command *cli.Command) error {
	for _, entry := range command.StringSlice("ignore") {
		if err := audit.ValidateIgnore(entry); err != nil {
			return usageErrorf(command, "an entry of -ignore %v", err)
		}
	}
	for _, entry := range command.StringSlice("error") {
		if err := audit.ValidateError(entry); err != nil {
			return usageErrorf(command, "an entry of -error %v", err)
		}
	}
	for _, name := range []string{"baseline", "write-baseline"} {
		if command.IsSet(name) && command.String(name) == "" {
			return usageErrorf(command, "-%s needs a file", name)
		}
	}
	if command.IsSet("deployment") && command.IsSet("write-baseline") {
		return usageErrorf(command, "-deployment cannot be used with -write-baseline, as the others would lose their entries")
	}
	if command.IsSet("baseline") && command.IsSet("write-baseline") {
		return usageErrorf(command, "-baseline cannot be used with -write-baseline")
	}
	return nil
}

// reportAudit is report for an audit. It writes the baseline if that was asked for, and counts its entries.
func reportAudit(command *cli.Command, request audit.Request, options format.Options, summary auditSummary, roots ...format.Root) error {
	outcome, written := summary.outcome(command.Bool("notes")), ""
	switch {
	case !command.IsSet("write-baseline"):
		roots = append(roots, inWorkDir(command, request.Baselines.Outdated()))
		outcome += describeBaselines(request.Baselines)
	case hasErrors(roots):
		// An audit that could not read everything would lose the entries of what it missed.
		written = "\nThe baseline was not written, because it cannot cover these errors."
	default:
		count, err := request.Baseline.Write()
		if err != nil {
			return err
		}
		written = fmt.Sprintf("\nRecorded %s in %s.", diag.Count(count, "finding"), command.String("write-baseline"))
	}
	options.Coverage, options.NamesDeployments = &summary.coverage, options.NamesDeployments || summary.coverage.Deployments > 1
	return reportWith(command, options, outcome+summary.gaps()+written, roots...)
}

func describeBaselines(read *baseline.Set) string {
	matched, unmatched := read.Count()
	if matched+unmatched == 0 {
		return ""
	}
	text := " The baseline hides " + diag.Count(matched, "finding")
	if unmatched > 0 {
		text += fmt.Sprintf(", and %d of its entries matched nothing", unmatched)
	}
	return text + "."
}
