package values_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

var onCLI = flag.Bool("cli", false, "compare the cases in testdata with GUARD_TEST_CLI, such as a newer release, and not with the references")

// TestTheAuditFailsWhereThePlanDoes runs the archives in testdata. Each section is a small root module with at most one
// mistake, which has a marker. The plan must fail if and only if that is an error.
//
// A section named CASE is that module's main.tf, and CASE/FILE is another of its files. CASE@opentofu is for that engine
// alone. CASE@terraform-1.16 is also planned only from that release on. CASE! has a plan that fails without an error
// from guard, and CASE? is not planned at all.
func TestTheAuditFailsWhereThePlanDoes(t *testing.T) {
	t.Parallel()
	engines := []acctest.Engine{acctest.Pinned(t, acctest.ReferenceTerraform), acctest.Pinned(t, acctest.ReferenceTofu)}
	if *onCLI {
		engines = []acctest.Engine{acctest.CLI(t)}
	}
	archives, _ := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	if len(archives) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range archives {
		archive, err := os.ReadFile(path)
		acctest.Must(t, err)
		for _, engine := range engines {
			name := map[bool]string{false: "terraform", true: "opentofu"}[engine.Tofu]
			t.Run(filepath.Base(path)+"/"+name, func(t *testing.T) {
				t.Parallel()
				compareCases(t, acctest.NewOn(t, engine, ""), name, acctest.Sections(string(archive)))
			})
		}
	}
}

func compareCases(t *testing.T, w *acctest.Workspace, engine string, sections files) {
	t.Helper()
	var want, audited []string
	planned, fails, callsModules := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for section, content := range sections {
		dir, file, _ := strings.Cut(section, "/")
		_, only, _ := strings.Cut(strings.TrimRight(dir, "!?"), "@")
		only, since, _ := strings.Cut(only, "-")
		if only != "" && only != engine {
			continue
		}
		content = strings.ReplaceAll(content, "<BOM>", "\uFEFF")
		want = append(want, w.WriteMarked(files{dir + "/" + cmp.Or(file, "main.tf"): content})...)
		audited = append(audited, dir)
		planned[dir] = !strings.HasSuffix(dir, "?") && w.Engine.AtLeast(cmp.Or(since, "1.0"))
		fails[dir] = fails[dir] || strings.HasSuffix(dir, "!") || strings.Contains(content, "<error ")
		callsModules[dir] = callsModules[dir] || strings.Contains(content, `"./`)
	}
	slices.Sort(audited)
	audited = slices.Compact(audited)
	w.Env["GUARD_ENGINE"] = engine
	w.Guard(append([]string{"audit", "-notes", "-format=json"}, audited...)...).WantFindings(want).Hides("CANARY")
	for _, dir := range slices.DeleteFunc(audited, func(dir string) bool { return !planned[dir] }) {
		var plan acctest.Result
		if callsModules[dir] {
			plan = w.Run("-chdir="+dir, "get", "-no-color")
		}
		if plan.Code == 0 {
			plan = w.Run("-chdir="+dir, "plan", "-no-color")
		}
		// A plan that lacks a provider or a module would fail whatever the case is about.
		if (plan.Code != 0) != fails[dir] || plan.Count("Inconsistent dependency lock")+plan.Count("Module not installed") > 0 {
			t.Errorf("%s: the plan exits with %d:\n%s", dir, plan.Code, plan.Output)
		}
	}
}

func TestAnIgnoredArgumentIsAsTheStateHasIt(t *testing.T) {
	t.Parallel()
	config := func(input string) files {
		return root(data("a", "input = "+input, block("lifecycle", "ignore_changes = [input]")), data("b", block("lifecycle",
			block("precondition", "<warning failed-precondition>condition = terraform_data.a.output != null", `error_message = "No."`),
			block("precondition", "<warning failed-precondition>condition = terraform_data.a.input == 1", `error_message = "No."`))))
	}
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		w := acctest.NewOn(t, acctest.Pinned(t, engine), "")
		w.WriteMarked(config("1"))
		w.Apply().OK()
		want := w.WriteMarked(config("null"))
		w.Guard("audit", "-format=json").OK().WantFindings(want).Shows("ignore_changes")
		w.Plan().NoChanges()
	}
}

func TestAModuleThatIsNotInstalledHasTheInstancesOfItsBlock(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/net", "v1", root(output("o", "1")))
	const source = `source = "git::https://git.example.com/acme/net.git?ref=v1"`
	w.WriteMarked(root(block(`module "none"`, source, "for_each = {}"), `variable "names" { default = [] }`,
		data("a", "for_each = module.none", "input = var.names[0]")))
	hosts.Serve(w).Guard("audit", "-skip-uninstalled").OK().Shows("1 root module: 1 note.")
	w.Plan().OK()
}

func TestAVariablesFileInJSONWithAnotherName(t *testing.T) {
	t.Parallel()
	for _, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		w := acctest.NewOn(t, acctest.Pinned(t, engine), "")
		w.ChooseEngine()
		w.WriteMarked(with(with(root(validated("n", "var.n < 4")), "good", ` {"n": 1}`), "bad", `{"n": 9, "x": "CANARY"}`))
		if w.Engine.Tofu {
			w.Plan("-var-file=good").OK()
			w.Guard("audit", "-var-file=good").OK().FindsNothing()
			w.Guard("audit", "-var-file=bad").Fails("failed-validation", "bad line 1").Hides("CANARY")
		} else {
			w.Plan("-var-file=good").Fails()
			w.Guard("audit", "-var-file=good").Fails("ends in .json")
		}
	}
}

func TestVariablesFromTheArgumentsInTheEnvironment(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
	w.WriteMarked(files{
		"main.tf":          validated("n", "var.n < 4") + "\n" + data("a", "count = var.n"),
		"terraform.tfvars": "n = 9", "good.tfvars": "n = 0", "bad.tfvars": "n = 5",
	})
	for _, c := range []struct {
		all, plan, typed string
		fails            bool
	}{
		{plan: "-var-file=good.tfvars"},
		{all: "-var 'n=1'"},
		{all: "-var-file bad.tfvars", plan: "-var=n=1", fails: true},
		{plan: "-var-file=bad.tfvars", typed: "-var=n=1"},
		{plan: "-var 'n=CANARY", fails: true},
	} {
		w.Env["TF_CLI_ARGS"], w.Env["TF_CLI_ARGS_plan"] = c.all, c.plan
		typed := strings.Fields(c.typed)
		audit, plan := w.Guard(append([]string{"audit"}, typed...)...).Hides("CANARY"), w.Run(append([]string{"plan"}, typed...)...)
		if (audit.Code != 0) != c.fails || (plan.Code != 0) != c.fails {
			t.Errorf("%+v:\n%s\n%s", c, audit.Output, plan.Output)
		}
	}
	w.Env["TF_CLI_ARGS"], w.Env["TF_CLI_ARGS_plan"] = "", "-var-file=good.tfvars"
	w.Guard("why", "terraform_data.a").OK().Shows("no instances", "good.tfvars")
	// A declared deployment keeps its own file, which comes later.
	w.Write(".guard.hcl", block("deployment", `roots = ["."]`, `var_files = ["bad.tfvars"]`))
	w.Guard("audit").Fails("bad.tfvars line 1")
}

func TestThePatchesTakeThePlansVariables(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	hosts.Tag("acme/net", "v1", root(data("a")))
	w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), strings.Join([]string{
		`module "net" { source = "git::https://git.example.com/acme/net.git?ref=v1" }`, `variable "keep" { default = false }`,
		block(`data "guard_patch" "this"`, `targets = ["module.net.terraform_data.a"]`, "prevent_destroy = var.keep"),
	}, "\n")))
	w.Write("prod.tfvars", "keep = true")
	w.Env["TF_CLI_ARGS_plan"] = "-var-file=written-later.tfvars"
	w.Guard("init").OK()
	w.Env["TF_CLI_ARGS_plan"] = "-var-file=prod.tfvars"
	w.Guard("patch", "-check").Fails()
	w.Guard("init").OK()
	w.Guard("patch", "-check").OK()
	w.Plan().OK()
}

func TestASecretThatAProviderMakes(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), "")
	w.AddProvider("random")
	w.AddProvider("tls")
	blocks := []string{
		block(`resource "random_password" "a"`, "length = 8"), block(`resource "random_bytes" "a"`, "length = 8"),
		block(`resource "tls_private_key" "a"`, `algorithm = "ED25519"`), block(`ephemeral "random_password" "a"`, "length = 8"),
		output("plain", "[random_password.a.length, tls_private_key.a.public_key_pem, nonsensitive(random_password.a.result)]"),
	}
	secrets := []string{`"x${random_password.a.result}"`, "random_password.a.bcrypt_hash", "random_bytes.a.hex", "random_bytes.a.base64",
		"tls_private_key.a.private_key_pem", "tls_private_key.a.private_key_pem_pkcs8", "[tls_private_key.a.private_key_openssh]"}
	for i, secret := range secrets {
		blocks = append(blocks, output(fmt.Sprint("o", i), "<error failed-expression>"+secret))
	}
	want := w.WriteMarked(root(blocks...))
	w.Guard("audit", "-format=json").WantFindings(want)
	if got := w.Plan().Fails().Count("Error: Output refers to sensitive values"); got != len(secrets) {
		t.Errorf("the plan refuses %d outputs", got)
	}
	want = w.WriteMarked(root(append(blocks[:5], data("a", "<error failed-expression>input = ephemeral.random_password.a.length"),
		block(`resource "random_id" "a"`, "<warning failed-expression>byte_length = ephemeral.random_password.a.length"))...))
	w.Guard("audit", "-format=json").WantFindings(want)
	if got := w.Plan().Fails().Count("Error: Invalid use of ephemeral value"); got != 2 {
		t.Errorf("the plan refuses %d arguments", got)
	}
}

// With -cli and a release that has the setting, the plans are compared too.
func TestAnObjectThatIsForgottenLosesNothing(t *testing.T) {
	t.Parallel()
	password := func(destroy string, lines ...string) string {
		return block(`resource "random_password" "a"`, append(lines, block("lifecycle", "destroy = "+destroy))...)
	}
	w := acctest.NewOn(t, acctest.Engine{}, "")
	w.WriteMarked(files{
		"old/main.tf":      password("false", "count = 1", "length = 8"),
		"forgets/main.tf":  password("false", "for_each = { a = 1 }", "length = 8"),
		"destroys/main.tf": password("true", "for_each = { a = 1 }", "length = 8"),
	})
	w.Guard("diff", "./old", "./forgets").OK().Hides("destroy")
	w.Guard("diff", "./old", "./destroys").Shows("destroy")
	if !*onCLI {
		return
	}
	w = acctest.New(t, "")
	w.AddProvider("random")
	w.ChooseEngine()
	w.Write("main.tf", password("false", "count = 1", "length = 8"))
	w.Apply().OK()
	// Terraform still destroys an object to replace it.
	for config, isLost := range map[string]bool{
		password("false", "count = 0", "length = 8"): false, password("false", "count = 1", "length = 9"): !w.Engine.Tofu,
		password("true", "count = 1", "length = 9"): true,
	} {
		w.Write("main.tf", config)
		w.Plan("-out=tfplan").OK()
		if audit := w.Guard("audit", "-plan=tfplan").OK(); audit.Count("(data-loss)") > 0 != isLost {
			t.Errorf("%s\n%s", config, audit.Output)
		}
	}
}

func TestOnlyTheChosenBranchIsSensitiveOnTerraform15(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Pinned(t, "terraform-1.5.7"), "")
	w.WriteMarked(root(`terraform { required_version = "~> 1.5.0" }`, output("o", `false ? sensitive("a") : "none"`)))
	w.Guard("audit").OK().FindsNothing()
	w.Plan().OK()
}

func TestOnlyANearNameIsSuggested(t *testing.T) {
	t.Parallel()
	w := acctest.NewOn(t, acctest.Engine{}, "")
	w.WriteMarked(root(local("base_domain_name", "1"), local("zone_name", "1"), output("o", "local.layer_name")))
	w.Guard("audit").Fails("local.layer_name is not declared", "Declare it").Hides("Did you mean")
}
