package cli_test

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestCommandLine(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	const completes = " --generate-shell-completion"
	for _, row := range []struct {
		line string
		code int
		text string
	}{
		{"", 0, "Usage: guard [OPTIONS] COMMAND"},
		{"-h", 0, "Commands:"},
		{"--help", 0, "Commands:"},
		{"help", 0, "Commands:"},
		{"help lock", 0, "-ignore PATTERN"},
		{"-h lock", 0, "-ignore PATTERN"},
		{"lock -h", 0, "-chdir DIR"},
		{"lock extra -h", 0, "Usage: guard lock"},
		{"version", 0, "guard dev on " + runtime.GOOS},
		{"-version", 0, "guard dev on"},
		{"version -chdir=x -no-color", 0, "guard dev on"},
		{"version now", 2, `"now" is not an option`},
		{"lokc -check", 2, `Did you mean "lock"?`},
		{"help lokc", 2, `Did you mean "lock"?`},
		{"-h lokc", 0, "Commands:"},
		{"frobnicate", 2, `Guard has no command "frobnicate". Usage`},
		{"-force", 2, "not defined: -force"},
		{"lock -chdir", 2, "needs an argument"},
		{"lock -format=xml", 2, "must be text, json, sarif or github"},
		{"completion", 2, "bash, zsh or fish"},
		{"completion tcsh", 2, "bash, zsh or fish"},
		{"completion bash", 0, "complete -o"},
		{"completion zsh", 0, "#compdef guard"},
		{"completion fish", 0, "complete -c guard"},
		{completes, 0, "lock:Write or check"},
		{"-chdir prod" + completes, 0, "lock:Write or check"},
		{"help" + completes, 0, "lock:Write or check"},
		{"lock -ch" + completes, 0, "-check:Compare"},
		{"lock -" + completes, 0, "-chdir:"},
		{"lock -format" + completes, 0, "text json sarif github"},
	} {
		result := w.Guard(strings.Fields(row.line)...)
		onStdout := result.Stdout == result.Output
		if result.Code != row.code || result.Count(row.text) == 0 || onStdout != (row.code == 0) {
			t.Errorf("guard %s: exited %d with:\n%s", row.line, result.Code, result.Output)
		}
		if !strings.HasPrefix(row.line, "completion ") {
			result.Hides("--")
		}
	}
}

// A script that another provider runs inherits the cookie of that provider's handshake.
func TestTheCommandRunsUnderAnotherProvider(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	w.Env["TF_PLUGIN_MAGIC_COOKIE"] = "inherited"
	w.Guard("version").OK().Shows("guard dev")
	w.Guard().Fails("This binary is a plugin")
}

func TestColorOnlyOnATerminalThatWantsIt(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("the options of script differ between systems")
	}
	script := acctest.Tool(t, "util-linux", "script")
	w := installByHand(t)
	w.Env["PATH"] = filepath.Dir(w.GuardPath()) + ":" + w.Env["PATH"]
	onTerminal := func(line string) acctest.Result {
		return w.Exec(script, "--quiet", "--return", "--command", line, "/dev/null").Fails("is missing")
	}
	onTerminal("guard lock -check -chdir=prod").Shows("\x1b[1;31mError:")
	onTerminal("guard lock -check -chdir=prod -no-color").Hides("\x1b")
	onTerminal("NO_COLOR=1 guard lock -check -chdir=prod").Hides("\x1b")
}
