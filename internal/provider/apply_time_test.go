package provider_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestStrictMode(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
variable "condition" { default = true }
variable "mode" { default = "strict" }
provider "guard" { mode = var.mode }
`+checkBlock("resource", "this", assertBlock("var.condition", `"No good."`, "null")))
	w.Apply().OK()
	for _, override := range []string{"warn", "enforce"} {
		w.Env["GUARD_MODE"] = override
		w.Plan("-var=condition=false").Fails("Error: No good.", "GUARD_MODE is ignored", "-refresh=false").Hides("GUARD_MODE=warn")
	}
	w.Env["GUARD_MODE"] = "strict"
	w.Plan("-var=condition=false", "-var=mode=warn").Fails("Error: No good.", `overrides guard's mode with "strict"`)
	w.Destroy("-var=condition=false", "-refresh=false").OK().Shows("1 destroyed")
}

func TestAPlanSavedInWarnModeAppliesWithoutItIfTheCheckHasNoChange(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
variable "run" {}
resource "terraform_data" "other" { input = var.run }
`+checkBlock("resource", "this", assertBlock("false", `"No good."`, "null")))
	applySaved := func(run string) acctest.Result {
		t.Helper()
		w.Env["GUARD_MODE"] = "warn"
		w.Plan("-var=run="+run, "-out=tfplan").Changes()
		delete(w.Env, "GUARD_MODE")
		return w.Apply("tfplan")
	}
	applySaved("1").Fails("Error: No good.")
	w.Env["GUARD_MODE"] = "warn"
	w.Apply("-var=run=1").OK()
	applySaved("2").OK().Shows("1 changed")
}

func TestAnArgumentWhoseDiffIsSuppressedMayTurnOutNull(t *testing.T) {
	t.Parallel()
	const message, condition = "local.later.text", "local.later.yes"
	anchor := func(name, triggers string) string {
		return fmt.Sprintf("resource \"guard_anchor\" %q {\ntriggers = %s\nwait_for {\nhttp = %q\nheaders = local.later.headers\n}\n}\n",
			name, triggers, startService(t, http.StatusOK).URL)
	}
	w := acctest.New(t, zonesLater(`{ yes = true, text = var.run == "1" ? "Text." : null, headers = var.run == "1" ? tomap({ A = "b" }) : null }`)+"\n"+
		checkBlock("resource", "changing", assertBlock(condition, message, "null"))+
		checkBlock("resource", "quiet", assertBlock("true", message, "null"))+
		anchor("changing", "{ run = var.run }")+anchor("quiet", "null"))
	w.Apply("-var=run=1").OK()
	w.Apply("-var=run=2").OK().Shows("guard_check.changing: Modif", "guard_anchor.changing: Modif").Hides("quiet will be updated")
	w.Apply("-var=run=2").OK()
	w.Plan("-var=run=2").NoChanges()
}

func TestAReplacedDependantIsDestroyedBeforeACheckAtApply(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
variable "run" {}
resource "terraform_data" "later" { input = var.run == "1" }
locals { later = terraform_data.later.output }
resource "terraform_data" "plain" { triggers_replace = [var.run, guard_check.this.value] }
resource "terraform_data" "careful" {
  triggers_replace = [var.run, guard_check.this.value]
  lifecycle { create_before_destroy = true }
}
resource "terraform_data" "gate" {
  input = local.later
  lifecycle {
    precondition {
      condition     = local.later
      error_message = "Native."
    }
  }
}
resource "terraform_data" "native" { triggers_replace = [var.run, terraform_data.gate.id] }
`+checkBlock("resource", "this", assertBlock("local.later", `"No good."`, "null"), "value = 1"))
	w.Apply("-var=run=1").OK()
	w.Apply("-var=run=2").Fails("No good.", "Native.", "plain: Destruction complete", "native: Destruction complete").
		Hides("plain: Creating", "careful: Creating", "careful: Destroying", "careful (deposed")
}

func TestADirectReferenceToAChangingGuardDefersADataSource(t *testing.T) {
	t.Parallel()
	w := acctest.New(t, `
resource "guard_anchor" "this" { value = 1 }
resource "guard_check" "this" { value = 1 }
data "guard_check" "on_anchor" { value = guard_anchor.this.value }
data "guard_check" "on_check" { value = guard_check.this.value }
module "reader" {
  source = "./reader"
  values = [guard_anchor.this.value, guard_check.this.value]
}`)
	w.Module("reader", "variable \"values\" {}\ndata \"guard_check\" \"inside\" { value = var.values }")
	w.Plan().Changes().Shows("on_anchor will be read during apply", "on_check will be read during apply").Hides("inside will be read")
}

func TestAProbeShowsNothingThatTheServerSent(t *testing.T) {
	t.Parallel()
	echo := acctest.StartRawHTTP(t, func(r *http.Request) string { return "GET " + r.RequestURI + " HTTP/1.1\r\n\r\n" })
	w := acctest.New(t, fmt.Sprintf(`
variable "token" { sensitive = true }
resource "guard_anchor" "this" {
  wait_for {
    http     = "%s/?token=${var.token}"
    interval = "100ms"
    timeout  = "2s"
  }
}`, echo))
	w.Env["TF_VAR_token"], w.Env["TF_LOG_PROVIDER"] = "CANARY", "info"
	w.Apply().Fails("Try 1 of", "Last error: the answer is not valid HTTP").Hides("CANARY")
}

func TestAProbeKeepsItsCredentialsThroughARedirect(t *testing.T) {
	t.Parallel()
	server := acctest.StartRawHTTP(t, func(r *http.Request) string {
		if _, password, _ := r.BasicAuth(); password != "pass" {
			return "HTTP/1.1 401 Unauthorized\r\n\r\n"
		} else if r.URL.Path == "/a" {
			return "HTTP/1.1 302 Found\r\nLocation: http://" + r.Host + "/b\r\n\r\n"
		}
		return "HTTP/1.1 204 No Content\r\n\r\n"
	})
	acctest.New(t, fmt.Sprintf("resource \"guard_anchor\" \"this\" {\nwait_for {\nhttp = %q\ntimeout = \"20s\"\n}\n}",
		strings.Replace(server, "//", "//user:pass@", 1)+"/a")).Apply().OK()
}
