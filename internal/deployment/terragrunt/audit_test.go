package terragrunt_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

const database = `
variable "engine_version" { default = "8" }
variable "size" {
  type    = number
  default = 1
  validation {
    condition     = var.size <= 10
    error_message = "At most 10."
  }
}
`

// audited writes a repository, and demands the marked findings of guard audit -recursive. No value may be printed.
func audited(t *testing.T, files acctest.Files) (*acctest.Workspace, audit.Coverage) {
	t.Helper()
	w := acctest.New(t, "")
	w.Write(".git/HEAD", "ref: refs/heads/main\n")
	return w, wantMarked(t, w, files)
}

func wantMarked(t *testing.T, w *acctest.Workspace, files acctest.Files, options ...string) audit.Coverage {
	t.Helper()
	want := w.WriteMarked(files)
	args := append([]string{"audit", "-recursive"}, options...)
	w.Guard(append(args, "-notes")...).Hides("CANARY", w.Dir)
	result := w.Guard(append(args, "-format=json")...).WantFindings(want)
	return acctest.Decode[struct{ Coverage audit.Coverage }](t, result.Stdout).Coverage
}

func unit(module, rest string) string {
	return "terraform { source = \"../../modules//" + module + "\" }\n" + rest
}

func TestAMisspeltInputIsFoundAndAnInheritedOneIsNot(t *testing.T) {
	t.Parallel()
	w, coverage := audited(t, acctest.Files{
		"modules/db/main.tf": database + `variable "name" {}
variable "disk" {
  type    = object({ max_size = optional(number), iops = optional(number) })
  default = {}
}`,
		"live/terragrunt.hcl": `
terraform { source = "../modules/db" }
inputs = {
  only_for_others = "CANARY"
  name            = "a"
  sise            = 2 <warning undeclared-variable>
  disk = {
    max_sise = 1 <warning dropped-attribute>
    kms_key  = "for another module"
  }
}`,
		"live/a/terragrunt.hcl": unit("db", `include { path = find_in_parent_folders() }
inputs = {
  engine_versiom = "CANARY" <warning undeclared-variable>
  accepted       = 1 # guard:ignore undeclared-variable
}`),
		"live/b/terragrunt.hcl": unit("db", `inputs = { <warning missing-variable>
  disk = { kms_key = "CANARY" } <error dropped-attribute>
}`),
		"live/c/terragrunt.hcl": unit("db", `inputs = {
  naem = "the typo stands for the missing variable" <warning undeclared-variable>
}`),
	})
	if coverage.Deployments != 3 {
		t.Errorf("the included file and the module are no deployments, but there are %d", coverage.Deployments)
	}
	w.Guard("-chdir=live/a", "audit").OK().Shows(`Did you mean "engine_version"?`, "on live/a/terragrunt.hcl line 4")
	w.Guard("audit", "-deployment=live/c").OK().Shows("1 warning")

	// An entry of the baseline is for one unit, though all run the same module.
	w.Guard("audit", "-recursive", "-write-baseline=known").OK()
	w.Write("live/d/terragrunt.hcl", w.Read("live/b/terragrunt.hcl"))
	w.Guard("audit", "-recursive", "-baseline=known").Fails("live/d/terragrunt.hcl line 3").Hides("live/b/")
}

func TestAValueIsBlamedWhereItIsWritten(t *testing.T) {
	t.Parallel()
	w, _ := audited(t, acctest.Files{
		"modules/db/main.tf": database + `resource "terraform_data" "a" { count = var.size }`,
		"live/env.hcl": `locals {
  big   = 11 <error failed-validation>
  words = "CANARY" <error invalid-value>
  none  = 0
}`,
		"live/sizes.yaml": "size: 12 <error failed-validation>",
		"live/exposed/terragrunt.hcl": unit("db", `include "env" {
  path   = find_in_parent_folders("env.hcl")
  expose = true
}
inputs = { size = include.env.locals.big }`),
		"live/read/terragrunt.hcl": unit("db", `locals { env = read_terragrunt_config("../env.hcl") }
inputs = { size = sensitive(local.env.locals.words) }`),
		"live/none/terragrunt.hcl": unit("db", `inputs = { size = read_terragrunt_config("../env.hcl").locals.none }`),
		"live/yaml/terragrunt.hcl": unit("db", `inputs = yamldecode(file("../sizes.yaml"))`),
		"live/flag/terragrunt.hcl": unit("db", `feature "size" { default = 13 } <warning failed-validation>
inputs = { size = feature.size.value }`),
		"live/hook/terragrunt.hcl": `terraform {
  source = "../../modules/db"
  before_hook "write" {
    commands = ["plan"]
    execute  = ["sh", "-c", "echo size = 1 > terraform.tfvars"]
  }
}
inputs = { size = 14 } <warning failed-validation>`,
		"live/.terragrunt-stack/db/terragrunt.hcl":        "terraform { source = \"../../../modules/db\" }\ninputs = { size = values.size }",
		"live/.terragrunt-stack/db/terragrunt.values.hcl": "size = 15 <error failed-validation>",
		"live/catalog/terragrunt.hcl":                     unit("db", "inputs = { size = values.size }"),
	})
	w.Guard("-chdir=live/none", "why", "terraform_data.a").OK().Shows("live/env.hcl line 4")
	w.Guard("why", "terraform_data.a", "-deployment=live/none").OK().Shows("live/env.hcl line 4")
}

func TestInputsTravelAsText(t *testing.T) {
	t.Parallel()
	audited(t, acctest.Files{
		"modules/app/main.tf": `
variable "zones" { default = null }
variable "ports" {
  type    = list(number)
  default = []
}
variable "tier" {}
variable "same" {}`,
		"modules/app/terraform.tfvars": "tier = \"CANARY\"\nsame = 3",
		"live/common.tfvars":           "for_others = 1\nports = [1]",
		"live/a/terragrunt.hcl": unit("app", `inputs = {
  zones = ["CANARY"] <warning invalid-value>
  ports = "80, CANARY" <error invalid-value>
  tier  = "gold" <warning overridden-input>
  same  = 3
}`),
		"live/b/terragrunt.hcl": `terraform {
  source = "../../modules/app"
  extra_arguments "files" {
    commands           = get_terraform_commands_that_need_vars()
    required_var_files = [find_in_parent_folders("common.tfvars")]
    optional_var_files = ["absent.tfvars"]
  }
}
inputs = {
  ports = jsonencode([80]) <warning overridden-input>
  tier  = null
  zones = "CANARY" <warning overridden-input>
}`,
		"live/b/own.auto.tfvars": "zones = \"b\"\nzone = 1 <warning undeclared-variable>",
	})
}

func TestDependenciesGiveTheOutputsOfTheirCode(t *testing.T) {
	t.Parallel()
	w, _ := audited(t, acctest.Files{
		"modules/db/main.tf": database + `variable "vpc" { default = "" }`,
		"modules/net/main.tf": `
variable "size" { type = number }
resource "terraform_data" "vpc" {}
output "vpc_id" { value = terraform_data.vpc.id }
output "settings" { value = { size = var.size } }
output "secret" {
  value     = "CANARY"
  sensitive = true
}`,
		"live/net/terragrunt.hcl": unit("net", `inputs = { size = 11 } <warning failed-validation>
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = "provider \"aws\" { allowed_account_ids = [${get_aws_account_id()}] }"
}`),
		"live/open/terragrunt.hcl": unit("net", `inputs = { size = 1 }
generate "more" {
  path      = "more.tf"
  if_exists = "overwrite"
  contents  = "# More\n${run_cmd("more")}"
}`),
		"live/c/terragrunt.hcl": unit("db", `dependency "open" { config_path = "../open" }
inputs = { vpc = dependency.open.outputs.generated }`),
		"live/a/terragrunt.hcl": unit("db", `dependency "net" {
  config_path  = "../net"
  mock_outputs = { vpc_di = "mock" }
}
inputs = {
  vpc            = dependency.net.outputs.vpc_di <warning unknown-output>
  size           = dependency.net.outputs.settings.size
  engine_version = try(dependency.net.outputs.optional, dependency.net.outputs.secret)
}`),
		"live/b/terragrunt.hcl": unit("db", `dependency "net" {
  config_path  = "../net/terragrunt.hcl"
  skip_outputs = true
  mock_outputs = { only_mocked = 12 } <error failed-validation>
}
inputs = { size = dependency.net.outputs.only_mocked }`),
	})
	w.Guard("audit", "live/a").OK().Shows(`live/net has no output "vpc_di"`, `Did you mean "vpc_id"?`).
		InOrder("live/net/terragrunt.hcl line 2", "output.settings of live/net", "dependency.net.outputs", "validation of var.size")
}

func TestGeneratedFilesAndFunctionsThatGuardDoesNotCall(t *testing.T) {
	t.Parallel()
	generate := func(name, contents string) string {
		return "generate \"" + name + "\" {\n  path = \"" + name + "\"\n  if_exists = \"overwrite\"\n  contents = " + contents + "\n}\n"
	}
	w, coverage := audited(t, acctest.Files{
		"modules/app/main.tf": `output "a" { value = [var.region, var.region, var.region] }`,
		"modules/db/main.tf":  database,
		"live/known/terragrunt.hcl": unit("app", generate("variables.tf", `"variable \"region\" {}"`)+
			"inputs = { region = \"a\", regoin = 1 } <warning undeclared-variable>"),
		"live/broken/terragrunt.hcl": unit("db", generate("more.tf", `"locals { a = var.nope }" <error unknown-reference>`)),
		"live/partly/terragrunt.hcl": unit("app", generate("variables.tf", `"variable \"region\" { default = \"${get_aws_account_id()}\" }"`)+`
locals { ran = run_cmd("touch", "ran") }
inputs = { region = local.ran, other = 1 }`),
		"live/secrets/terragrunt.hcl": unit("db", `inputs = merge({ size = 11 }, yamldecode(sops_decrypt_file("secrets.yaml")))`),
		"live/after/terragrunt.hcl": unit("db", `inputs = merge(yamldecode(file("absent.yaml")), {
  size = 12 <error failed-validation>
})`),
		"modules/either/main.tf": `output "a" { value = var.region }`,
		"live/either/terragrunt.hcl": `terraform { source = get_env("STAGE") == "prod" ? "git::https://example.com/a" : "../../modules/either" }` +
			"\n" + generate("variables.tf", `"variable \"region\" { default = 1 }"`),
		"modules/released/main.tf": `output "a" { value = var.region }`,
		"live/released/terragrunt.hcl": `terraform { source = "git::https://example.com/this//modules/released?ref=v1" }` +
			"\n" + generate("variables.tf", `"variable \"region\" { default = 1 }"`),
		"live/account/terragrunt.hcl": unit("db", generate("provider.tf", `"provider \"aws\" { profile = \"#{PROFILE}#\" }"`)+
			"inputs = { sise = 1 } <warning undeclared-variable>"),
		"live/token/terragrunt.hcl":    unit("db", `inputs = { size = "#{SIZE}#" }`),
		"live/unset/terragrunt.hcl":    unit("db", `inputs = { size = get_env("SIZE", 13) }`),
		"live/failing/terragrunt.hcl":  unit("db", `inputs = { size = local.nope }`),
		"live/template/terragrunt.hcl": "{{ if .Enabled }}CANARY",
		"live/remote/terragrunt.hcl":   "terraform { source = \"tfr:///acme/db/aws?version=1.0.0\" }\ninputs = { a = 1 }",
	})
	if want := (audit.Coverage{Deployments: 14, UninstalledModules: 2, Undecided: 9}); coverage != want {
		t.Errorf("the coverage is %+v", coverage)
	}
	if _, err := os.Stat(filepath.Join(w.Dir, "live/partly/ran")); err == nil {
		t.Error("the audit ran a command")
	}
	w.Env["SIZE"] = "14"
	w.Guard("audit", "live/unset").OK().Shows("1 warning", "rests on the environment")
	// Without its unit, the module has one finding for the name.
	w.Guard("audit", "modules/app").Fails("1 error", "used in 2 other places too")
}

func TestCycles(t *testing.T) {
	t.Parallel()
	needs := func(other string) string {
		return unit("db", "dependency \"d\" {\n  config_path = \"../"+other+"\"\n}\ninputs = { size = dependency.d.outputs.size }")
	}
	w, _ := audited(t, acctest.Files{
		"modules/db/main.tf":         database + `output "size" { value = var.size }`,
		"live/a/terragrunt.hcl":      strings.Replace(needs("b"), `"../b"`, `"../b" <error unit-cycle>`, 1),
		"live/b/terragrunt.hcl":      needs("c"),
		"live/c/terragrunt.hcl":      needs("a"),
		"live/behind/terragrunt.hcl": needs("a"),
		"live/order/terragrunt.hcl":  unit("db", `dependencies { paths = ["../order"] } <warning unit-cycle>`),
		"live/self/terragrunt.hcl":   unit("db", `include "a" { path = "terragrunt.hcl" } <error unit-cycle>`),
		"live/reads/terragrunt.hcl":  unit("db", `inputs = read_terragrunt_config("../one.hcl").locals`),
		"live/one.hcl":               `locals { size = read_terragrunt_config("two.hcl").locals.size }`,
		"live/two.hcl":               `locals { size = read_terragrunt_config("one.hcl").locals.size } <error unit-cycle>`,
	})
	w.Guard("audit", "live/c").Fails("Units depend on each other").InOrder("live/a/", "live/b/", "live/c/")
}

func TestARemoteSourceIsDownloaded(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("modules", "v1.0.0", acctest.Files{
		"db/main.tf": database + `
module "disk" {
  source = "../disk"
  size   = var.size
}
output "size" { value = var.size }`,
		"disk/main.tf": "variable \"size\" {}\noutput \"class\" { value = [\"small\", \"large\"][var.size] }",
		"bad/main.tf":  `output "a" { value = var.nope }`,
	})
	from := func(module string) string {
		return `terraform { source = "git::https://git.example.com/modules.git//` + module + `?ref=v1.0.0" }`
	}
	w := hosts.Serve(acctest.New(t, ""))
	w.Env["GUARD_CACHE_DIR"] = t.TempDir()
	w.ChooseEngine()
	coverage := wantMarked(t, w, acctest.Files{
		"a/terragrunt.hcl": from("db") + "\ninputs = {\n  size = 2 <error failed-expression>\n  engine_versiom = 1 <warning undeclared-variable>\n}",
		"b/terragrunt.hcl": from("bad") + " <error unknown-reference>",
		"c/terragrunt.hcl": from("db") + `
dependency "a" { config_path = "../a" }
inputs = { size = dependency.a.outputs.sise } <warning unknown-output>`,
	}, "-download")
	if coverage.UninstalledModules != 0 {
		t.Errorf("the coverage is %+v", coverage)
	}
	w.Guard("audit", "b", "-download").Fails("b/.terragrunt-cache/source/bad/main.tf line 1")
	w.Guard("audit", "-recursive").OK().Shows("3 module calls that are not installed (-download)")
}

func TestCollectionsWhosePartsDifferInSize(t *testing.T) {
	t.Parallel()
	audited(t, acctest.Files{
		"modules/net/main.tf": `
resource "terraform_data" "a" {}
output "subnets" { value = tomap({ a = tolist(["x"]), b = tolist(["y", "z"]) }) }
output "tags" { value = toset([tomap({ a = "x" }), tomap({ b = "y" })]) }
output "ids" { value = toset([terraform_data.a.id, "x"]) }`,
		"modules/app/main.tf": `
variable "subnets" { type = map(list(string)) }
variable "tags" { type = list(map(string)) }
variable "ids" {
  type = list(string)
  validation {
    condition     = length(var.ids) == 1
    error_message = "Just one."
  }
}`,
		"live/net/terragrunt.hcl": unit("net", ""),
		"live/a/terragrunt.hcl":   unit("app", `dependency "net" { config_path = "../net" }`+"\ninputs = dependency.net.outputs"),
		"live/b/terragrunt.hcl": unit("app", `inputs = {
  subnets = tomap({ a = tolist([]), b = tolist(["CANARY", null]) })
  tags    = tolist([tomap({ a = ["CANARY"] })]) <error invalid-value>
  ids     = toset(["a"])
}`),
	})
}

func TestVariablesFilesOfAUnit(t *testing.T) {
	t.Parallel()
	w, _ := audited(t, acctest.Files{
		"modules/db/main.tf": database,
		"live/big.tfvars":    "size = 11",
		"live/a/terragrunt.hcl": `terraform {
  source = "../../modules/db"
  extra_arguments "files" {
    commands           = ["plan"]
    optional_var_files = [find_in_parent_folders("absent.tfvars", "")]
  }
}`,
	})
	w.Guard("-chdir=live/a", "audit", "-var-file=../big.tfvars").Fails("failed-validation", "live/big.tfvars line 1")
}

func TestWhatTerragruntWouldRefuseIsCounted(t *testing.T) {
	t.Parallel()
	_, coverage := audited(t, acctest.Files{
		"modules/app/main.tf":      `variable "a" { default = 1 }`,
		"live/text/terragrunt.hcl": unit("app", `inputs = "CANARY"`),
		"live/null/terragrunt.hcl": unit("app", `inputs = null`),
		"live/lost/terragrunt.hcl": unit("app", `dependency "net" { config_path = "../CANARY" }`),
	})
	if coverage.Undecided != 2 {
		t.Errorf("the coverage is %+v", coverage)
	}
}

func TestAUnitThatChoosesItsStateSharesNone(t *testing.T) {
	t.Parallel()
	with := func(block, mark string) string {
		return "terraform {\n  source = \"../../modules/db\"\n" + block + "\n}\n" +
			"remote_state {\n  backend = \"s3\"\n  config = { bucket = \"a\", key = \"CANARY\" }" + mark + "\n}"
	}
	block := func(kind, attribute string) string {
		return kind + " \"a\" {\n  commands = [\"init\", \"plan\"]\n  " + attribute + "\n}"
	}
	audited(t, acctest.Files{
		"modules/db/main.tf":           database,
		"live/a/terragrunt.hcl":        with("", ""),
		"live/copy/terragrunt.hcl":     with(block("before_hook", `execute = ["tflint"]`), " <warning shared-state>"),
		"live/hook/terragrunt.hcl":     with(block("before_hook", `execute = ["tofu", "workspace", "select", "b"]`), ""),
		"live/settings/terragrunt.hcl": with(block("extra_arguments", `arguments = ["-backend-config=key=b"]`), ""),
		"live/unset/terragrunt.hcl":    with(block("extra_arguments", `env_vars = { TF_WORKSPACE = get_env("STAGE") }`), ""),
	})
}

func TestOnlyTheFilesThatTerragruntCopiesCount(t *testing.T) {
	t.Parallel()
	with := func(setting string) string {
		return "terraform {\n  source = \"../../modules/db\"\n  " + setting + "\n}\n"
	}
	audited(t, acctest.Files{
		"modules/db/main.tf":              database,
		"modules/db/local.tf":             "",
		"live/hidden/terragrunt.hcl":      with(""),
		"live/hidden/.a.auto.tfvars":      "size = 11",
		"live/included/terragrunt.hcl":    with(`include_in_copy = [".a.*"]`),
		"live/included/.a.auto.tfvars":    "size = 12 <error failed-validation>",
		"live/excluded/terragrunt.hcl":    with(`exclude_from_copy = ["**/*.tfvars"]`),
		"live/excluded/local.auto.tfvars": "size = 13",
		"live/module/terragrunt.hcl":      with(`exclude_from_copy = ["local.tf"]`) + "inputs = { size = 14 } <warning failed-validation>",
	})
}

func TestInputsOfAnUnknownChoiceAreUndecided(t *testing.T) {
	t.Parallel()
	_, coverage := audited(t, acctest.Files{
		"modules/db/main.tf":    database,
		"live/a/terragrunt.hcl": unit("db", `inputs = get_env("STAGE", "") == "" ? { size = 1 } : { size = 12 }`),
	})
	if coverage.Undecided != 1 {
		t.Errorf("the coverage is %+v", coverage)
	}
}

func TestWhatNoUnitRunsIsStillAudited(t *testing.T) {
	t.Parallel()
	_, coverage := audited(t, acctest.Files{
		"modules/db/main.tf":    database,
		"modules/old/main.tf":   `output "a" { value = [1][2] } <error failed-expression>`,
		"live/terragrunt.hcl":   `terraform { source = "../modules/old" }`,
		"live/common.tf":        "output \"a\" { value = var.of_the_module }\noutput \"b\" { value = [1][2] } <error failed-expression>",
		"live/a/terragrunt.hcl": unit("db", "include { path = find_in_parent_folders() }"),
	})
	if want := (audit.Coverage{Deployments: 3, Undecided: 1}); coverage != want {
		t.Errorf("the coverage is %+v", coverage)
	}
}
