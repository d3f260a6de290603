package terragrunt_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/deployment"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// oracle is the real Terragrunt in a git repository.
type oracle struct {
	*acctest.Workspace

	t       *testing.T
	program string
}

func newOracle(t *testing.T, files acctest.Files) oracle {
	t.Helper()
	o := oracle{acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTofu), ""), t, acctest.Tool(t, "terragrunt", "terragrunt")}
	o.Env["TG_TF_PATH"], o.Env["TG_NO_AUTO_PROVIDER_CACHE_DIR"], o.Env["TG_NON_INTERACTIVE"] = o.Engine.Path, "true", "true"
	o.Env["STAGE"] = "blue"
	files.WriteTo(t, o.Dir)
	o.Exec("git", "init", "--quiet").OK()
	return o
}

// open returns a unit as guard sees it.
func (o oracle) open(dir string) *deployment.Deployment {
	o.t.Helper()
	options := deployment.Options{Files: host.Overlay(host.Disk, nil, o.Env)}
	opened, err := deployment.NewRepository(o.Dir, nil, options).Open(filepath.Join(o.Dir, dir))
	acctest.Must(o.t, err)
	return opened
}

func (o oracle) wantEqual(dir string, got cty.Value, want json.RawMessage) {
	o.t.Helper()
	got, _ = got.UnmarkDeep()
	encoded, err := ctyjson.SimpleJSONValue{Value: got}.MarshalJSON()
	if err != nil {
		o.t.Errorf("%s: guard has %#v, and Terragrunt %s", dir, got, want)
	} else if !reflect.DeepEqual(acctest.Decode[any](o.t, string(encoded)), acctest.Decode[any](o.t, string(want))) {
		compact, _ := json.Marshal(want)
		o.t.Errorf("%s:\n%s\nguard      %s\nTerragrunt %s", dir, o.Read(dir+"/terragrunt.hcl"), encoded, compact)
	}
}

// wantRendered compares the inputs of units whose module has no variables, so that guard leaves them as they are.
func (o oracle) wantRendered(dirs ...string) {
	o.t.Helper()
	got := map[string]cty.Value{}
	for _, dir := range dirs {
		inputs := map[string]cty.Value{}
		for _, assignment := range o.open(dir).Assignments {
			inputs[assignment.Name] = assignment.Value.Value
		}
		got[dir] = cty.ObjectVal(inputs)
	}
	// With --all, get_original_terragrunt_dir gives the working directory, which it does not in a plan.
	which := "--working-dir=" + dirs[0]
	if len(dirs) > 1 {
		which = "--all"
	}
	o.Exec(o.program, "render", which, "--json", "--write", "--no-color").OK()
	for _, dir := range dirs {
		rendered := acctest.Decode[struct{ Inputs json.RawMessage }](o.t, o.Read(dir+"/terragrunt.rendered.json"))
		o.wantEqual(dir, got[dir], rendered.Inputs)
	}
}

// A generator writes values whose names repeat, so that merges have something to do.
type generator struct {
	*rand.Rand

	// references has the strings that the file can refer to.
	references []string
}

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// value takes its kind from its name, since a deep merge of two kinds is left unknown.
func (g generator) value(name string, depth int) string {
	switch {
	case g.IntN(12) == 0:
		return "null"
	case strings.HasPrefix(name, "map"):
		return g.object(depth + 1)
	case strings.HasPrefix(name, "list"):
		return g.pick("[]", `["a"]`, "[1, "+g.value("text", depth)+"]", `toset(["z", "y"])`, "[{ a = 1 }]")
	}
	return g.pick(append(g.references, `""`, "0", "false", "true", "1.5", `"$${x}"`, `"a-${`+g.pick(g.references...)+`}"`)...)
}

func (g generator) object(depth int) string {
	var attributes []string
	for _, name := range []string{"text1", "text2", "list1", "map1", "map2"} {
		if g.IntN(2) == 0 && (depth < 3 || !strings.HasPrefix(name, "map")) {
			attributes = append(attributes, name+" = "+g.value(name, depth))
		}
	}
	return "{ " + strings.Join(attributes, ", ") + " }"
}

func (g generator) file(name string) string {
	locals := fmt.Sprintf("locals {\n  second = \"${local.first}!\"\n  first = %q\n  env = read_terragrunt_config(find_in_parent_folders(\"env.hcl\"))\n}\n", name)
	g.references = append(g.references, "local.second", "local.env.locals.name", "local.env.inputs.dir", "basename(get_terragrunt_dir())")
	return locals + "inputs = " + g.pick(g.object(0), g.object(0), "merge("+g.object(0)+", "+g.object(0)+", { own = 1 })") + "\n"
}

func TestInputsAreThoseThatTerragruntRenders(t *testing.T) {
	t.Parallel()
	g := generator{Rand: rand.New(rand.NewPCG(35, 1))}
	files := acctest.Files{
		"module/main.tf":          "",
		"live/env.hcl":            "locals { name = \"prod\" }\ninputs = { dir = basename(get_terragrunt_dir()) }",
		"live/net/main.tf":        "variable \"id\" {}\noutput \"id\" { value = var.id }",
		"live/net/terragrunt.hcl": `inputs = { id = "vpc" }`,
	}
	const shared = 8
	for i := range shared {
		g.references = []string{"path_relative_to_include()", "path_relative_from_include()"}
		files[fmt.Sprintf("shared/%d.hcl", i)] = g.file(fmt.Sprint("shared", i))
	}
	var units []string
	for i := range 30 {
		config := "terraform { source = \"../../module\" }\n"
		g.references = nil
		for j, included := range g.Perm(shared)[:g.IntN(4)] {
			config += fmt.Sprintf("include \"i%d\" {\n  path = \"../../shared/%d.hcl\"\n  expose = true\n  %s\n}\n", j, included,
				g.pick("", `merge_strategy = "shallow"`, `merge_strategy = "no_merge"`, `merge_strategy = "deep"`, `merge_strategy = "deep"`))
			g.references = append(g.references, fmt.Sprintf("include.i%d.locals.second", j), fmt.Sprintf(`path_relative_to_include("i%d")`, j))
		}
		if i%5 == 0 {
			// With no state, Terragrunt takes the mock, which is just what the other unit's code gives.
			config += "dependency \"net\" {\n  config_path = \"../net\"\n  mock_outputs = { id = \"vpc\" }\n" +
				g.pick("", "  skip_outputs = true\n") + "}\n"
			g.references = append(g.references, "dependency.net.outputs.id", `dependency["net"].outputs["id"]`)
		}
		units = append(units, fmt.Sprint("live/unit", i))
		files[units[i]+"/terragrunt.hcl"] = config + strings.Replace(g.file(units[i]), "inputs = ", "inputs = merge({ always = 1 }, ", 1) + ")"
	}
	newOracle(t, files).wantRendered(units...)
}

func TestFunctionsGiveWhatTerragruntsDo(t *testing.T) {
	t.Parallel()
	calls := "[\n" + strings.Join([]string{
		`find_in_parent_folders("marker.txt")`, `find_in_parent_folders("absent", "fallback")`, `try(find_in_parent_folders("absent"), 1)`,
		"path_relative_to_include()", "path_relative_from_include()", "get_parent_terragrunt_dir()", "get_terragrunt_dir()",
		"get_original_terragrunt_dir()", "get_repo_root()", "get_path_from_repo_root()", "get_path_to_repo_root()",
		"get_platform()", `get_env("STAGE")`, `get_env("STAGE", "other")`, "get_terragrunt_source_cli_flag()",
		"get_terraform_commands_that_need_vars()", "get_terraform_commands_that_need_locking()",
		"get_terraform_commands_that_need_input()", "get_terraform_commands_that_need_parallelism()",
		`file("here.txt")`, `templatefile("here.txt", {})`, `fileexists("absent")`, `fileset(".", "*.txt")`,
		`read_tfvars_file("here.tfvars")`, `read_terragrunt_config("here.hcl").locals`, `read_terragrunt_config("absent.hcl", { a = 1 })`,
		`mark_as_read("/a")`, `constraint_check("1.2.3", "~> 1.3")`, `startswith("ab", "a")`, `strcontains("ab", "c")`,
	}, ",\n") + "]"
	files := acctest.Files{
		"marker.txt":                   "",
		"shared/root.hcl":              "inputs = { included = " + calls + " }",
		"other/b/read.hcl":             "locals { all = " + calls + " }",
		"live/a/main.tf":               "",
		"live/a/terragrunt.values.hcl": "size = 2",
		"live/a/terragrunt.hcl": `include {
  path   = "../../shared/root.hcl"
  expose = true
}
feature "on" { default = true }
inputs = {
  exposed = include.inputs.included
  read    = read_terragrunt_config("../../other/b/read.hcl").locals.all
  more    = [values.size, feature.on.value]
  own     = ` + calls + "\n}",
	}
	for _, dir := range []string{"shared", "other/b", "live/a"} {
		files[dir+"/here.txt"], files[dir+"/here.tfvars"] = dir, fmt.Sprintf("dir = %q", dir)
		files[dir+"/here.hcl"] = fmt.Sprintf("locals { dir = %q }", dir)
	}
	newOracle(t, files).wantRendered("live/a")
}

func TestVariablesAreThoseThatAPlanGets(t *testing.T) {
	t.Parallel()
	var config, inputs, all strings.Builder
	for i, row := range []struct{ ty, value string }{
		{"", `["a", "b"]`}, {"", "{ b = 1, a = true }"}, {"", "3"}, {"", "true"}, {"", `"$${x}"`}, {"", "null"},
		{"any", `toset(["b", "a"])`}, {"any", `{ a = "$${x}", b = null }`}, {"any", `"12"`}, {"any", `jsonencode("a")`},
		{"string", `{ a = [1.5] }`}, {"string", "1"}, {"string", `sensitive("a")`}, {"number", `"2"`}, {"bool", "null"},
		{"list(string)", `jsonencode([1])`}, {"map(number)", `{ a = "1" }`}, {"object({ a = optional(number, 1) })", "{}"},
		{"set(string)", `["b", "a", "b"]`},
	} {
		declared := ""
		if row.ty != "" {
			declared = "type = " + row.ty
		}
		fallback := map[bool]string{true: "true", false: "null"}[row.value == "null"]
		fmt.Fprintf(&config, "variable \"v%d\" {\n%s\ndefault = %s\n}\n", i, declared, fallback)
		fmt.Fprintf(&inputs, "v%d = %s\n", i, row.value)
		fmt.Fprintf(&all, "v%d = var.v%[1]d\n", i)
	}
	// Each of these is set by its own place, and by all that lose to it.
	places := []string{"input", "environment", "env_vars", "tfvars", "nothing", "copied", "generated", "flag", "required"}
	from := func(first int, format string) (lines string) {
		for _, name := range places[first:] {
			lines += fmt.Sprintf(format+"\n", name, places[first])
		}
		return lines
	}
	o := newOracle(t, acctest.Files{
		"module/main.tf":          config.String() + from(0, "variable %[1]q {}") + "output \"all\" {\nvalue = {\n" + all.String() + from(0, "%[1]s = var.%[1]s") + "}\n}",
		"module/terraform.tfvars": from(3, "%s = %q"),
		"module/a.auto.tfvars":    from(0, `%[1]s = "replaced by the unit's file"`),
		"unit/a.auto.tfvars":      from(5, "%s = %q"),
		"unit/required.tfvars":    from(8, "%s = %q"),
		"unit/terragrunt.hcl": `terraform {
  source = "../module"
  extra_arguments "a" {
    commands           = ["plan"]
    required_var_files = ["required.tfvars"]
    arguments          = ["-lock=false", "-var", "flag=flag", "-var=required=flag"]
    env_vars           = {` + "\n" + from(2, "TF_VAR_%s = %q") + `}
  }
  extra_arguments "b" {
    commands  = ["apply"]
    arguments = ["-var=input=apply"]
  }
}
generate "b" {
  path      = "b.auto.tfvars"
  if_exists = "overwrite"
  contents  = <<-E` + "\n" + from(6, "%s = %q") + "E\n}\ninputs = merge({\n" + inputs.String() + from(0, "%s = %q") + "}, { nothing = null })",
	})
	for _, name := range places[1:] {
		o.Env["TF_VAR_"+name] = "environment"
	}
	got := o.open("unit").Root.Output("all").Value
	saved := filepath.Join(o.Dir, "plan")
	o.Exec(o.program, "--working-dir=unit", "plan", "-no-color", "-out="+saved).OK()
	plan := acctest.Decode[struct {
		Changes map[string]struct{ After json.RawMessage } `json:"output_changes"`
	}](t, o.Run("show", "-json", saved).OK().Stdout)
	o.wantEqual("unit", got, plan.Changes["all"].After)
}

func TestAHookAuditsTheWorkingCopyAsARootModule(t *testing.T) {
	t.Parallel()
	o := newOracle(t, acctest.Files{"module/main.tf": database})
	o.Write("unit/terragrunt.hcl", fmt.Sprintf(`terraform {
  source = "../module"
  before_hook "guard" {
    commands = ["plan"]
    execute  = [%q, "audit"]
  }
}
inputs = { size = 11 }`, o.GuardPath()))
	o.Exec(o.program, "--working-dir=unit", "plan", "-no-color").Fails("TF_VAR_size", "1 error")
}
