package faults_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// In these rows, S is the sensitive string CANARY, and g:: is provider::guard::.
var (
	// leakyMessages are rules whose messages are made public, so that the CLI hides none of them.
	leakyMessages = []string{
		`g::check_exactly_one({ a = S, b = [S] })`,
		`g::check_at_most_one({ a = S, b = { c = S } })`,
		`g::check_at_least_one({ a = substr(S, 0, 0) })`,
		`g::check_all_or_none({ a = S, b = "" })`,
		`g::check_type({ size = S, extra = S, names = toset([S]) }, "object({ size = number, names = set(bool) })")`,
		`g::check_quoting([jsonencode(S), "['${S}']", jsonencode(jsonencode({ a = S }))])`,
		`g::check_schema(S, { enum = ["a"] })`,
		`g::check_schema(S, { const = "a", pattern = "^a", maxLength = 1 })`,
		`g::check_schema([S, S], { uniqueItems = true, items = { anyOf = [{ format = "email" }, { format = "ipv4" }, { format = "date" }, { format = "regex", type = "null" }] } })`,
	}
	leakyErrors = []string{
		`g::require(S, false, "No.")`,
		`g::conform({ a = S }, "object({ a = number })")`,
		`g::fill({ a = S, b = S }, "object({ a = bool })")`,
		`g::convert([S], "list(number)")`,
		`g::encode_var(S, "number")`,
		`g::base64gunzip(S)`,
		`g::base64gunzip(base64encode(S))`,
		`g::urldecode("%${S}")`,
		`g::templatestring("$${tonumber(a)}", { a = S })`,
		`g::templatestring("$${a + 1}", { a = S })`,
		`g::templatestring("$${lookup({}, a)}", { a = S })`,
		`g::templatestring("$${{ x = 1 }[a]}", { a = S })`,
		`g::templatestring("$${jsondecode(a)}", { a = S })`,
		`g::templatestring("$${regex(\"(\\\\d${S}\", a)}", { a = S })`,
		`g::templatestring("$${timeadd(a, a)}", { a = S })`,
		`g::templatestring("$${jsonencode({ for x in [a, a] : x => 1 })}", { a = S })`,
		`g::templatestring("${S} $${", {})`,
		`g::assumeequal(S, "${S}!")`,
		`g::assumestringprefix(S, "x${S}")`,
		`g::assumelistlengthmax([S, S], 1)`,
	}
)

const canaryResources = `
variable "secret" {
  default   = "CANARY"
  sensitive = true
}
variable "status" { default = 200 }
provider "guard" {
  mode = "warn"
  aws {
    endpoint = %[2]q
    assume_role {
      role_arn     = "arn:aws:iam::123456789012:role/guard"
      external_id  = S
      session_name = S
    }
  }
}
resource "guard_availability_zones" "this" {
  region = "us-east-1"
  zones  = ["use1-az1"]
}
resource "guard_check" "this" {
  value = { a = S, revision = var.status }
  assert {
    condition     = S != ""
    error_message = "Not ${S}."
  }
  assert {
    condition     = S == ""
    error_message = "It failed."
  }
}
data "guard_check" "this" { value = S }
resource "guard_anchor" "this" {
  value    = [S, var.status]
  triggers = { a = S }
  wait_for {
    http       = "http://user:${S}@%[1]s/path?token=${S}#${S}"
    headers    = { A = S }
    headers_wo = { B = S }
    status     = [var.status]
    timeout    = var.status == 200 ? "1m" : "1s"
  }
}
`

func expandCanary(text string) string {
	return strings.NewReplacer("g::", "provider::guard::", "S", "var.secret").Replace(text)
}

// wantDiscretion demands no canary in the CLI's output or in guard's own lines of the log, and returns those.
func wantDiscretion(t *testing.T, w *acctest.Workspace, result acctest.Result) string {
	t.Helper()
	result.Hides("CANARY")
	var own strings.Builder
	for line := range strings.Lines(w.Read("trace.log")) {
		if strings.Contains(line, "provider.terraform-provider-guard") {
			own.WriteString(line)
			if strings.Contains(line, "CANARY") {
				t.Errorf("guard logged: %s", line)
			}
		}
	}
	w.Write("trace.log", "")
	return own.String()
}

func TestASecretIsInNoOutputAndNoLog(t *testing.T) {
	t.Parallel()
	acctest.OnBothEngines(t, func(t *testing.T, engine acctest.Engine) {
		service := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
		defer service.Close()
		ec2 := acctest.StartFakeEC2(t, acctest.FakeAccount{})

		config := fmt.Sprintf(canaryResources, service.Listener.Addr(), ec2.URL)
		for i, rule := range leakyMessages {
			config += fmt.Sprintf("resource \"guard_check\" \"rule_%d\" { errors = nonsensitive(%s) }\n", i, rule)
		}
		w := acctest.NewOn(t, engine, expandCanary(config))
		w.Env["TF_LOG"], w.Env["TF_LOG_PATH"] = "trace", "trace.log"

		logged := wantDiscretion(t, w, w.Apply().OK().Shows("It failed.", "could not check", "guard_check.rule_8"))
		for _, want := range []string{"Try 1 of " + service.URL + "/path succeeded", "tf_rpc=PlanResourceChange", "@module=sdk.framework"} {
			if !strings.Contains(logged, want) {
				t.Errorf("guard's log has no %s", want)
			}
		}
		wantDiscretion(t, w, w.Apply("-var=status=418").Fails("was not ready"))
		wantDiscretion(t, w, w.Destroy().OK())

		// The loop puts each call off from validation, which stops at the first errors, to the plan.
		var calls strings.Builder
		calls.WriteString("variable \"once\" {\n  type = list(number)\n  default = [1]\n}\n")
		for i, call := range leakyErrors {
			fmt.Fprintf(&calls, "output \"call_%d\" {\n  sensitive = true\n  value = [for _ in var.once : %s]\n}\n", i, call)
		}
		w.Write("calls.tf", expandCanary(calls.String()))
		failed := w.Plan().Fails()
		if failures := failed.Count("Error: "); failures != len(leakyErrors) {
			t.Errorf("%d of %d calls failed:\n%s", failures, len(leakyErrors), failed.Output)
		}
		wantDiscretion(t, w, failed)
	})
}
