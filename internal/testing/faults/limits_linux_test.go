package faults_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// memoryCapKiB bounds the provider's heap and stacks. All the rows run in one process, and one at a time:
// HCL's scanner needs nearly half of the cap for a megabyte of operators, and two rows have that.
const memoryCapKiB = 1 << 20

func nest(open, core, closing string, levels int) string {
	return strings.Repeat(open, levels) + core + strings.Repeat(closing, levels)
}

func gzipBomb(t *testing.T) string {
	t.Helper()
	var member bytes.Buffer
	writer := gzip.NewWriter(&member)
	_, err := writer.Write(bytes.Repeat([]byte("a"), 1<<20))
	acctest.Must(t, err)
	acctest.Must(t, writer.Close())
	return base64.StdEncoding.EncodeToString(bytes.Repeat(member.Bytes(), 2048))
}

func TestEveryLimitUnderACapOnMemory(t *testing.T) {
	t.Parallel()
	const (
		template = "templatestring(TEXT, { self = TEXT })"
		tooLarge = "limit of 32 MiB"
		tooLong  = "limit of 4 MiB"
		tooDeep  = "limit of 256 levels"
		exponent = "exponent"
	)
	padding := strings.Repeat(" ", 4<<20)
	rows := []struct{ name, call, text, want string }{
		{"a gzip bomb", "base64gunzip(TEXT)", gzipBomb(t), tooLarge},
		{"a long template", template, padding + "a", tooLong},
		{"a long type", "conform(1, TEXT)", padding + "number", tooLong},
		{"a long schema", "check_schema(1, TEXT)", padding + "{}", tooLong},
		{"a deep type", "convert(1, TEXT)", nest("list(", "any", ")", 100_000), tooDeep},
		{"a deep type in a rule", "check_type(1, TEXT)", nest("list(", "any", ")", 100_000), tooDeep},
		{"a deep schema", "check_schema(1, TEXT)", nest(`{"not":`, "{}", "}", 100_000), tooDeep},
		{"a deep value", "check_quoting(jsondecode(TEXT))", nest("[", "1", "]", 300), tooDeep},
		{"deep JSON in a template", `templatestring("$${length(jsondecode(a))}", { a = TEXT })`, nest("[", "1", "]", 1_000_000), tooDeep},
		{"a megabyte of operators", template, "${" + strings.Repeat("!", 1<<20) + "true}", tooDeep},
		{"a long sum", template, "${1" + strings.Repeat("+1", 1<<19) + "}", tooDeep},
		{"a huge exponent in a template", template, "a${1e30000000}", exponent},
		{"a huge exponent in a string", `conform(TEXT, "number")`, "1e30000000", exponent},
		{"a huge exponent in a default", "encode_var({}, TEXT)", "object({ a = optional(string, 1e30000000) })", exponent},
		{"endless recursion", template, "${templatestring(self, { self = self })}", "limit"},
		{"endless expansion", template, nest("%{ for i in range(1000) }", strings.Repeat("a", 1<<16), "%{ endfor }", 2), "limit"},
		{"a huge product", template, "${length(setproduct(range(1000), range(1000), range(1000)))}", "limit"},
		{"a huge indent", template, `${indent(2000000000, "a\nb")}`, "limit"},
	}

	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "variable \"folder\" { default = \"texts\" }")
	capProvider(t, w)
	for i, row := range rows {
		w.Write(fmt.Sprintf("texts/%d", i), row.text)
		// The variable puts the call off from validation, which stops at the first errors, to the plan.
		call := strings.ReplaceAll(row.call, "TEXT", fmt.Sprintf(`file("${var.folder}/%d")`, i))
		w.Write(fmt.Sprintf("%d.tf", i), fmt.Sprintf("output \"row_%d\" { value = provider::guard::%s }\n", i, call))
	}

	details := map[string]string{}
	for _, diagnostic := range w.Plan("-json", "-parallelism=1").Fails().Diagnostics() {
		details[diagnostic.Range.Filename] += diagnostic.Detail
	}
	for i, row := range rows {
		if got := details[strconv.Itoa(i)+".tf"]; !strings.Contains(got, row.want) {
			t.Errorf("%s: got %.300q, want an error with %q", row.name, got, row.want)
		}
	}
}

func capProvider(t *testing.T, w *acctest.Workspace) {
	t.Helper()
	capped := filepath.Join(t.TempDir(), "capped")
	acctest.Must(t, os.WriteFile(capped, fmt.Appendf(nil, "#!/bin/sh\nulimit -d %d && exec %q\n", memoryCapKiB, acctest.ProviderBinary(t)), 0o700))
	w.UseProviderBinary(capped)
	delete(w.Env, "GOGC")
}

// cappedGuard runs the command under the cap on memory, at which it would crash.
func cappedGuard(w *acctest.Workspace, args ...string) acctest.Result {
	delete(w.Env, "GOGC")
	script := fmt.Sprintf(`ulimit -d %d && exec "$0" "$@"`, memoryCapKiB)
	return w.Exec("/bin/sh", append([]string{"-c", script, w.GuardPath()}, args...)...)
}

// lastBlock has a mistake in its third instance. It is evaluated after the runaway, which must leave room for it.
const lastBlock = `
module "zz" {
  source = "./last"
  count  = 3
  index  = count.index
}`

const lastModule = `
variable "index" {}
output "name" { value = ["a", "b"][var.index] }`

func TestARunawayIsUndecidedUnderACapOnMemory(t *testing.T) {
	t.Parallel()
	manyFiles := func(count int, content string) acctest.Files {
		files := acctest.Files{}
		for i := range count {
			files[fmt.Sprint("data/", i)] = fmt.Sprintf(content, i)
		}
		return files
	}
	for name, row := range map[string]struct {
		config, want string
		files        acctest.Files
	}{
		"a thousand modules in each of a thousand": {
			config: `module "outer" {
			  source = "./outer"
			  count  = 1000
			}`,
			files: acctest.Files{
				"outer/main.tf": `module "inner" {
				  source = "../inner"
				  count  = 1000
				}`,
				"inner/main.tf": `resource "terraform_data" "a" { input = "a" }`,
			},
			want: "Guard cannot decide the count of module.outer[",
		},
		"a thousand resources in each of a thousand modules": {
			config: `module "outer" {
			  source   = "./outer"
			  for_each = toset([for i in range(1000) : tostring(i)])
			}`,
			files: acctest.Files{"outer/main.tf": `resource "terraform_data" "a" {
			  for_each = toset(split(",", "` + strings.Join(numbers(1000), ",") + `"))
			  input    = each.key
			}`},
			want: "more instances than guard's limit",
		},
		"dynamic blocks in dynamic blocks": {
			config: `locals { all = range(1000) }
			resource "aws_x" "a" {
			  dynamic "rule" {
			    for_each = local.all
			    content {
			      dynamic "port" {
			        for_each = local.all
			        content { number = port.value }
			      }
			    }
			  }
			}`,
			want: "Guard cannot decide the dynamic port",
		},
		"a variables file of 300,000 objects": {
			config: `variable "users" { type = list(object({ name = string })) }`,
			files:  acctest.Files{"terraform.tfvars": "users = [\n" + strings.Repeat("{ name = \"a\" },\n", 300_000) + "]"},
			want:   "Guard cannot tell whether the value of var.users fits",
		},
		"a variables file of 300,000 strings": {
			config: `variable "users" { type = list(string) }`,
			files:  acctest.Files{"terraform.tfvars": "users = [" + strings.Repeat(`"a",`, 300_000) + "]"},
			want:   "Guard cannot tell whether the value of var.users fits",
		},
		"a document of millions of numbers": {
			config: `resource "terraform_data" "a" { count = length(yamldecode(file("a.yaml"))) }`,
			files:  acctest.Files{"a.yaml": strings.Repeat("- 1\n", 2_500_000)},
			want:   "Guard cannot decide the count of terraform_data.a",
		},
		"many large documents": {
			config: `locals { all = [for name in fileset("data", "*") : length(jsondecode(file("data/${name}")))] }
			resource "terraform_data" "a" { count = length(distinct(local.all)) }`,
			files: manyFiles(60, "["+strings.Repeat("1,", 150_000)+"%d]"),
			want:  "Guard cannot decide local.all",
		},
		"one large file in each of many instances": {
			config: `resource "terraform_data" "a" {
			  count = 2000
			  input = file("a.txt")
			}`,
			files: acctest.Files{"a.txt": strings.Repeat("a", 1<<20)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), row.config+lastBlock)
			row.files.WriteTo(t, w.Dir)
			w.Write("last/main.tf", lastModule)
			cappedGuard(w, "audit", "-notes").Fails("Invalid index", "module.zz[2]", row.want)
			cappedGuard(w, "why", "module.zz").OK()
		})
	}
}

func numbers(count int) []string {
	all := make([]string, count)
	for i := range all {
		all[i] = strconv.Itoa(i)
	}
	return all
}

func TestALargeConfigurationKeepsItsFindings(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), `
variable "tenants" { type = map(object({ queues = number })) }
module "tenant" {
  source   = "./tenant"
  for_each = var.tenants
  queues   = each.value.queues
}`)
	w.Write("tenant/main.tf", `
variable "queues" {}
resource "terraform_data" "queue" {
  count = var.queues
  input = range(10)[count.index]
}`)
	tenants := strings.Join(numbers(4000), " = { queues = 10 }\n") + " = { queues = 10 }\nlast = { queues = 11 }"
	w.Write("terraform.tfvars", "tenants = {\n"+tenants+"\n}")
	cappedGuard(w, "audit", "-notes").Fails("Error: Invalid index", `module.tenant["last"]`).Hides("cannot decide")
}

func TestAnUpgradeOfARunawayIsUndecidedUnderACapOnMemory(t *testing.T) {
	t.Parallel()
	version := func(name string) acctest.Files {
		return acctest.Files{
			"main.tf": `module "inner" {
			  source = "./inner"
			  count  = 1000
			}`,
			"inner/main.tf": `resource "terraform_data" "a" { input = "` + name + `" }`,
		}
	}
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/outer", "v1", version("old"))
	hosts.Tag("acme/outer", "v2", version("new"))
	const config = `module "outer" {
	  source = "git::https://git.example.com/acme/outer.git?ref=v1"
	  count  = 1000
	}`
	w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), config))
	w.Guard("init").OK()
	w.Guard("lock").OK()
	w.Config(strings.Replace(config, "v1", "v2", 1))
	w.ChooseEngine()
	w.Env["PATH"] = filepath.Dir(w.Engine.Path) + string(os.PathListSeparator) + w.Env["PATH"]
	cappedGuard(w, "upgrade", "-check").Shows("more instances than guard's limit")
}

func TestTheAuditInAPlanOfARunawayUnderACapOnMemory(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), `
variable "users" {
  type    = list(string)
  default = []
}
data "guard_audit" "this" { var_files = ["large.tfvars"] }
module "outer" {
  source = "./outer"
  count  = 1000
}`)
	acctest.Files{
		"outer/main.tf": "module \"inner\" {\n source = \"../inner\"\n count = 1000\n}",
		"inner/main.tf": `resource "terraform_data" "a" { input = "a" }`,
		"large.tfvars":  "users = [" + strings.Repeat(`"a",`, 300_000) + "]",
	}.WriteTo(t, w.Dir)
	capProvider(t, w)
	// The target spares the engine the million instances, and not the provider.
	w.Plan("-target=data.guard_audit.this").Shows("Warning: Guard cannot tell whether the value of var.users fits")
}
