// Package cli is "terraform-provider-guard lock", which writes or checks the module lock without a plan.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/lock"
)

const usage = `Usage: terraform-provider-guard lock [-check] [-file FILE] [-chdir DIR] [-ignore PATTERN]...

Records the installed modules in the file that data "guard_module_lock" enforces.
Run it after init, for which -backend=false will do. It honours TF_DATA_DIR.

  -check           Compare the modules with the lock, and write nothing.
  -file FILE       The lock, relative to the root module. Default: modules.lock.json.
  -chdir DIR       The root module. Default: the current directory.
  -ignore PATTERN  A path inside modules that is not hashed. Give it once for each
                   pattern, or as '' for none. Default: what the lock records.

It exits with 0 on success, 1 on a difference or an error, and 2 on wrong usage.
Only a plan judges require_pins and allowed_sources.
`

const (
	exitOK = iota
	exitFailed
	exitUsage
)

type options struct {
	check   bool
	workDir string
	request lock.Request
}

// Run takes the arguments after "lock", and returns the exit code.
func Run(args []string, stdout, stderr io.Writer) int {
	chosen, err := parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		_, _ = fmt.Fprint(stdout, usage)
		return exitOK
	case err != nil:
		_, _ = fmt.Fprintf(stderr, "Error: %s\n\n%s", err, usage)
		return exitUsage
	}

	done, err := run(chosen)
	if err != nil {
		done.failures = append(done.failures, err.Error())
	}
	report(stderr, "Warning", done.warnings)
	report(stderr, "Error", done.failures)
	if len(done.failures) > 0 {
		return exitFailed
	}
	_, _ = fmt.Fprintln(stdout, done.result)
	return exitOK
}

func parse(args []string) (options, error) {
	chosen := options{request: lock.Request{KeepIgnore: true}}
	flags := flag.NewFlagSet("lock", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.BoolVar(&chosen.check, "check", false, "")
	flags.StringVar(&chosen.request.File, "file", lock.DefaultFile, "")
	flags.StringVar(&chosen.workDir, "chdir", ".", "")
	flags.Func("ignore", "", func(pattern string) error {
		chosen.request.KeepIgnore = false
		if pattern == "" {
			return nil
		}
		chosen.request.Ignore = append(chosen.request.Ignore, pattern)
		return lock.ValidateIgnore(pattern)
	})
	switch err := flags.Parse(args); {
	case err != nil:
		return chosen, err
	case flags.NArg() > 0:
		return chosen, fmt.Errorf("%q is not an option", flags.Arg(0))
	case chosen.request.File == "":
		return chosen, errors.New("-file needs a file's name")
	default:
		return chosen, nil
	}
}

type outcome struct {
	// result is for a run without failures.
	result             string
	warnings, failures []string
}

func run(chosen options) (outcome, error) {
	tree, err := module.Load(chosen.workDir)
	if err != nil {
		return outcome{}, err
	}
	survey, err := lock.Take(tree, chosen.request)
	if err != nil {
		return outcome{}, err
	}

	done := outcome{warnings: survey.Gaps(), failures: survey.Stale()}
	switch {
	case len(done.failures) > 0:
	case chosen.check:
		done.result = "The installed modules match " + chosen.request.File
		done.failures, err = survey.Check()
	default:
		done.result, err = survey.Update()
	}
	return done, err
}

func report(w io.Writer, severity string, messages []string) {
	for _, message := range messages {
		_, _ = fmt.Fprintf(w, "%s: %s\n\n", severity, strings.Replace(message, "\n", "\n\n", 1))
	}
}
