package engines_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

type reported struct {
	Code, Severity, Summary, Detail, File, Fix string
	Line                                       int
	Trace                                      []struct{ Address, File string }
}

// wantAudit runs the audit, and compares the place, severity and summary of each finding.
func wantAudit(t *testing.T, w *acctest.Workspace, options string, want ...string) []reported {
	t.Helper()
	result := w.Guard(append([]string{"audit", "-format=json"}, strings.Fields(options)...)...)
	found := acctest.Decode[struct{ Diagnostics []reported }](t, result.Stdout).Diagnostics
	var got []string
	for _, d := range found {
		got = append(got, fmt.Sprintf("%s:%d %s: %s", d.File, d.Line, d.Severity, d.Summary))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s: %s", options, diff)
	}
	return found
}

func onTerraform(t *testing.T) *acctest.Workspace {
	t.Helper()
	return acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
}

const both = "-engine terraform@1.8 -engine opentofu@1.9"

func TestAModuleForBothEngines(t *testing.T) {
	t.Parallel()
	w := onTerraform(t)
	w.Write("main.tf", `module "a" { source = "./m" }`+"\n"+`module "b" { source = "./m" }`)
	w.Write("m/main.tf", `output "inside" { value = cidrcontains("10.0.0.0/8", "10.0.0.1") }
output "size" { value = convert("1", number) }
resource "terraform_data" "a" {
  lifecycle { enabled = false }
}`)
	found := wantAudit(t, w, both,
		"m/main.tf:1 error: Terraform 1.8 does not support the function cidrcontains",
		"m/main.tf:2 error: Terraform 1.8 and OpenTofu 1.9 do not support the function convert",
		"m/main.tf:4 error: Terraform 1.8 and OpenTofu 1.9 do not support enabled in lifecycle")
	for i, want := range []string{"provider::guard::cidrcontains", "provider::guard::convert", "OpenTofu 1.11"} {
		if found[i].Code != "engine-unsupported" || !strings.Contains(found[i].Detail, want) {
			t.Errorf("want %s in %+v", want, found[i])
		}
	}

	// Without the option, only the engine in use counts, at its newest. Before init, there is none.
	wantAudit(t, w, "")
	w.Env["GUARD_ENGINE"] = "opentofu"
	wantAudit(t, w, "")
	w.Env["GUARD_ENGINE"] = "terraform"
	wantAudit(t, w, "",
		"m/main.tf:1 error: Terraform does not support the function cidrcontains",
		"m/main.tf:4 error: Terraform does not support enabled in lifecycle")

	w.Write("m/main.tf", `output "a" { value = urldecode("a") } # guard:ignore engine-unsupported`)
	wantAudit(t, w, both)
}

func TestEachEngineIsCheckedInItsOwnFiles(t *testing.T) {
	t.Parallel()
	w := onTerraform(t)
	version := func(constraint string) string {
		return fmt.Sprintf("terraform { required_version = %q }\n", constraint)
	}
	acctest.Files{
		"main.tf":     `output "a" { value = convert("1", number) }`,
		"main.tofu":   `output "a" { value = urldecode("a") }`,
		"versions.tf": version(">= 1.11.3, != 1.15.0"),
	}.WriteTo(t, w.Dir)
	wantAudit(t, w, "-engine terraform@1.15 -engine opentofu@1.11")
	wantAudit(t, w, "-engine terraform@1.15.0 -engine tofu@v1.10",
		"versions.tf:1 error: Terraform 1.15.0 and OpenTofu 1.10 do not meet the required_version of the root module")

	w.Write("override.tf", version("~> 1.15.0"))
	wantAudit(t, w, "-engine terraform@1.15.0 -engine opentofu@1.12")
	w.Write("only.tofu", "language {\n  compatible_with { opentofu = \">= 1.13\" }\n}\n")
	wantAudit(t, w, "-engine opentofu@1.12",
		"only.tofu:2 error: OpenTofu 1.12 does not meet the compatible_with of the root module")
}

func TestTheFixForADownloadedModulePlans(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/network", "v1", acctest.Files{
		"main.tf":       `module "inner" { source = "./inner" }`,
		"inner/main.tf": "output \"a\" { value = try(urldecode(\"a\"), 1) }\noutput \"b\" { value = urldecode(\"b\") }\n",
	})
	const config = `module "network" { source = "git::https://git.example.com/acme/network.git?ref=v1" }
data "guard_audit" "this" {}
`
	w := hosts.Serve(onTerraform(t))
	w.Config(config)
	w.Init().OK()
	found := wantAudit(t, w, "", "main.tf:6 error: Terraform does not support the function urldecode")[0]
	if len(found.Trace) != 2 || found.Trace[1].File != ".terraform/modules/network/inner/main.tf" ||
		!strings.Contains(found.Detail, "1 other place") {
		t.Errorf("got %+v", found)
	}
	w.Plan().Fails("unknown function").Hides("does not support")

	w.Config(config + found.Fix)
	w.Guard("init").OK()
	wantAudit(t, w, "")
	wantAudit(t, w, both)
	w.Plan().OK()
}

func TestTheFixForADownloadedConstraintPlans(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/network", "v1", acctest.Files{"main.tf": `terraform { required_version = "< 1.10" }`})
	const config = `module "network" { source = "git::https://git.example.com/acme/network.git?ref=v1" }` + "\n"
	const options = "-engine terraform@1.15 -engine opentofu@1.9"
	w := hosts.Serve(onTerraform(t))
	w.Config(config)
	w.Init().Fails("Unsupported Terraform Core version")
	found := wantAudit(t, w, options,
		"main.tf:6 error: Terraform 1.15 does not meet the required_version of module.network")

	w.Config(config + found[0].Fix)
	w.Guard("init").OK()
	wantAudit(t, w, options)
	w.Plan().OK()
}

func TestAPolyfillThatOpenTofuDoesNotNeedStillCoversTerraform(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/network", "v1", acctest.Files{"main.tf": `output "a" { value = urldecode("a") }`})
	w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTofu), `
module "network" { source = "git::https://git.example.com/acme/network.git?ref=v1" }
data "guard_patch" "this" {
  targets  = ["module.network"]
  polyfill = true
}`))
	w.ChooseEngine()
	w.Guard("init").OK()
	wantAudit(t, w, both)
	wantAudit(t, w, "-engine terraform@1.7", "main.tf:7 error: Terraform 1.7 does not support the function urldecode")
}

func TestWrongUseOfTheOption(t *testing.T) {
	t.Parallel()
	w := onTerraform(t)
	for options, want := range map[string]string{
		"-engine terraform":                        "such as terraform@1.8",
		"-engine terraform@1.8,opentofu@1.9":       "such as terraform@1.8",
		"-engine terraform@99999999999999999999.1": "such as terraform@1.8",
		"-engine opentofu@1.5":                     "OpenTofu 1.6 or later",
		"-engine terraform@1.8 -plan -":            "cannot be used with -plan",
	} {
		if result := w.Guard(append([]string{"audit"}, strings.Fields(options)...)...).Shows(want); result.Code != 2 {
			t.Errorf("%s: exit code %d", options, result.Code)
		}
	}
}

func TestAnOlderReleaseEvaluatesBothSides(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, "terraform-1.8.5"), "")
	w.Write("main.tf", `variable "on" {}
variable "list" { sensitive = true }
locals {
  a = var.on && var.list[0] == 1
  b = length(var.list) > 0 && var.list[0] == 1
}`)
	w.Write("off.tfvars", "on = false\nlist = []")
	w.Write("on.tfvars", "on = true\nlist = [1]")
	const summary = ": Terraform 1.8 does not support && and || that stop early"
	wantAudit(t, w, "-engine terraform@1.8 -var-file off.tfvars", "main.tf:4 error"+summary, "main.tf:5 error"+summary)
	w.Plan("-var-file=off.tfvars").Fails("main.tf line 4", "main.tf line 5")
	wantAudit(t, w, "-engine terraform@1.8 -var-file on.tfvars", "main.tf:5 warning"+summary)
	w.Plan("-var-file=on.tfvars").OK()
	wantAudit(t, w, "-engine terraform@1.12 -var-file off.tfvars")
}

func TestAReleaseNewerThanTheTableGetsNoError(t *testing.T) {
	t.Parallel()
	w := onTerraform(t)
	w.Write("main.tf", `output "a" { value = urldecode("a") }`)
	wantAudit(t, w, "-engine terraform@1.17", "main.tf:1 error: Terraform 1.17 does not support the function urldecode")
	wantAudit(t, w, "-engine terraform@1.18", "main.tf:1 warning: Terraform 1.18 does not support the function urldecode")
	w.ChooseEngine()
	w.Write("versions.tf", `terraform { required_version = "~> 1.18" }`)
	wantAudit(t, w, "", "main.tf:1 warning: Terraform does not support the function urldecode")
}

func TestAPolyfillRewritesEveryTemplateThatTheAuditReports(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/text", "v1", acctest.Files{"main.tf": `locals {
  t = jsonencode({ a = "x" })
  a = templatestring(jsondecode(local.t).a, {})
  b = templatestring(split(",", local.t)[length([])], {})
  c = templatestring((local.t), {})
}`})
	const config = `module "text" { source = "git::https://git.example.com/acme/text.git?ref=v1" }` + "\n"
	w := hosts.Serve(onTerraform(t))
	w.Config(config)
	w.Plan().Fails("main.tf line 3", "main.tf line 4", "main.tf line 5")
	found := wantAudit(t, w, "", "main.tf:6 warning: Terraform does not support templatestring of anything but a reference")
	w.Config(config + found[0].Fix)
	w.Guard("init").OK()
	wantAudit(t, w, "")
	w.Plan().OK()
}

func TestTheLockBesideALibraryOfOpenTofu(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	w.Write("main.tf", `symbols "lib" { source = "git::https://git.example.com/acme/lib.git" }`)
	w.Write(".terraform/modules/modules.json",
		`{"Modules": [{"Key": "symbols:lib", "Source": "git::https://git.example.com/acme/lib.git", "Dir": ".terraform/modules/symbols:lib"}]}`)
	w.Guard("lock").OK().Shows("does not cover the library lib")
	w.Guard("lock", "-check").OK()
}
