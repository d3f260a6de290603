package cli_test

import (
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestNoTextOfAMalformedOptionIsPrinted(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTofu), `variable "pw" { default = "" }`)
	w.ChooseEngine()
	for line, says := range map[string]string{
		"audit -var pw:CANARY==":          "does not begin with the name of a variable",
		"audit -var CANARY==":             "does not begin with the name of a variable",
		"audit -format json -var CANARY=": "does not begin with the name of a variable",
		"audit -var pw CANARY":            "has no equals sign",
		"audit -var-file pw=CANARY":       "To set one variable",
		"audit -varpw:CANARY":             "not defined",
		"audit -var pw=a -canary":         "not defined",
		"audit -format pw=CANARY":         "invalid value for flag -format: must be",
		"upgrade -check=CANARY":           "invalid value for flag -check",
		"upgrade -var pw=a canary":        "an argument must be the address of a module",
		"vendor -var pw=a canary":         "an argument is not an option",
		"lock pw=CANARY":                  "an argument is not an option",
		"lock -ignore /CANARY":            "invalid value for flag -ignore",
		"init -upgrade=CANARY":            "invalid value for flag -upgrade",
		"init -var pw:CANARY==":           "",
		"init -var pw:CANARY":             "has no equals sign",
		"init -var pw CANARY":             "has no equals sign",
		"why -var pw:CANARY== var.pw":     "",
		"pw=CANARY audit":                 "no such command",
		"audit -engine pw=CANARY":         "-engine",
		"audit -ignore pw=CANARY":         "-ignore",
		"audit -error pw=CANARY":          "-error",
	} {
		result := w.Guard(strings.Fields(line)...)
		if strings.Contains(strings.ToLower(result.Output), "canary") || says != "" && result.Count(says) == 0 {
			t.Errorf("guard %s:\n%s", line, result.Output)
		}
	}
	for _, text := range []string{"-var pw:CANARY==", "-var pw:CANARY", "-var 'pw=CANARY", "-var-file pw=CANARY"} {
		w.Env["TF_CLI_ARGS"] = text
		w.Guard("init").Hides("CANARY")
	}
}
