package compare_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/install/compare"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestAnUpgradeThatAPlanDoesNotSeePasses(t *testing.T) {
	t.Parallel()
	versions := files{"main.tf": variable("disk", "type = «any¦object({ size = number, zone = optional(string) })»") +
		resource("disk", "input = var.disk.size") + resource("ignoring", "input = «1¦2»", "lifecycle { ignore_changes = [input] }")}
	onBothEngines(t, func(t *testing.T, engine string) {
		w := upgrading(t, engine, "module \"m\" {\nsource = \"acme/m/aws\"\ndisk = { size = 1 }\n}\n", versions.Before(), versions.After(), applied)
		w.Guard("upgrade", "-check", "-affected").OK().Hides("Warning", "could not decide")
		w.Guard("upgrade").OK()
		w.Plan().NoChanges()
	})
}

func TestANarrowedTypeTouchesOnlyWhoMayLoseByIt(t *testing.T) {
	t.Parallel()
	for _, row := range []struct {
		ty, value string
		touches   bool
	}{
		{"object({ a = string })", "{ a = 1, b = null }", false},
		{"object({ a = string })", "{ a = terraform_data.x.id }", false},
		{"map(list(bool))", `{ a = ["true"] }`, false},
		{"set(string)", `["a", "b"]`, false},
		{"number", "null", false},
		{"object({ a = string })", "{ a = 1, b = 2 }", true},
		{"object({ a = string })", "{ a = [] }", true},
		{"object({ a = number })", "{ a = terraform_data.x.id }", true},
		{"object({ a = string })", "data.x_y.z.all", true},
		{"set(string)", `["b", "a"]`, true},
		{"number", `"007"`, true},
	} {
		root := "module \"m\" {\nsource = \"acme/m/aws\"\nv = " + row.value + "\n}\ndata \"x_y\" \"z\" {}\n" + resource("x")
		if got := forCaller(t, root, files{"main.tf": typed("any")}, files{"main.tf": typed(row.ty)}); len(got) > 0 != row.touches {
			t.Errorf("%s for %s: got %q", row.value, row.ty, got)
		}
	}
}

func TestADefaultThatChangesNoInstanceIsFolded(t *testing.T) {
	t.Parallel()
	const shared = "variable \"v\" { default = «1¦2» }\nvariable \"on\" { default = false }\nlocals { v = var.v }\ndata \"x_y\" \"z\" {}\n"
	const off, inner = "count = var.on ? 1 : 0", "module \"inner\" {\nsource = \"./inner\"\n%s\n}\n"
	for blocks, isShown := range map[string]bool{
		"":                                    false,
		resource("a", off, "input = local.v"): false,
		resource("a", "input = var.on ? local.v : 0"):                                   false,
		resource("a", "input = local.v", "lifecycle { ignore_changes = all }"):          false,
		fmt.Sprintf(inner, off+"\nw = local.v"):                                         false,
		output("unread", "local.v"):                                                     false,
		"data \"x_y\" \"q\" {\n" + off + "\nx = var.v\n}\n" + output("p", "data.x_y.q"): false,
		"data \"x_y\" \"q\" { x = var.v }\n" + output("p", "data.x_y.q"):                true,
		resource("a", "input = local.v"):                                                true,
		resource("a", "count = local.v"):                                                true,
		resource("a", "input = data.x_y.z.on ? local.v : 0"):                            true,
		resource("a", "count = data.x_y.z.n", "input = local.v"):                        true,
		fmt.Sprintf(inner, "w = local.v"):                                               true,
		fmt.Sprintf(inner, "for_each = { a = local.v }\nw = each.value"):                true,
		output("p", "local.v"):                                                          true,
		`provider "x" { region = var.v }`:                                               true,
	} {
		versions := files{"main.tf": shared + blocks, "inner/main.tf": variable("w") + resource("b", "input = var.w")}
		found := reportFor(t, callsM+"\n"+output("p", "try(module.m.p, 0)"), versions.Before(), versions.After())
		if got := detailsOf(found, compare.CodeDefaultChanged); got != "" != isShown {
			t.Errorf("with %s\ngot %q", blocks, found.Messages())
		}
	}
}

func TestTheCallsOfOnePackageShareTheirFindings(t *testing.T) {
	t.Parallel()
	versions := files{"main.tf": variable("users") + variable("size", "default = «1¦2»") + variable("idle", "default = «1¦2»") +
		"«" + output("gone", "1") + "¦»" + resource("off", "count = 0", "input = var.idle") + resource("disk", "input = var.size") +
		resource("user", `for_each = { for user in var.users : «user¦"user-${user}"» => user }`, "input = each.value")}
	var root string
	for _, name := range []string{"a", "b", "c", "d"} {
		root += fmt.Sprintf("module %q {\nsource = \"acme/m/aws\"\nusers = [\"%[1]s1\", \"%[1]s2\"]\n}\n", name)
	}
	w := upgrading(t, acctest.ReferenceTofu, root, versions.Before(), versions.After(), applied)
	report := w.Guard("upgrade", "-check", "-affected").Fails(
		"module.a changes from version 1.0.0 to 1.1.0, like module.b, module.c and module.d", "1 default-changed, 1 output-removed",
		"module.d, on main.tf line 13", `module.d.terraform_data.user["d1"] and 1 other instance will be destroyed, on main.tf line 13`,
	).Hides("idle")
	if report.Count("Error:") != 1 || report.Count("Warning:") != 2 || report.Count("Note:") != 1 {
		t.Errorf("want one finding for each cause, got:\n%s", report.Output)
	}
	if got := w.Guard("upgrade", "-check", "-format=json").Count(`The default of \"idle\" changed`); got != 4 {
		t.Errorf("JSON has %d calls", got)
	}
	w.Write("moved.tf", strings.Join(regexp.MustCompile(`(?s)moved \{.*?\}`).FindAllString(report.Output, -1), "\n"))
	w.Guard("upgrade").OK()
	w.Plan().Shows("0 to add, 4 to change, 0 to destroy")
}

func TestTheAdviceOnAMoveNamesWhatItCannotSave(t *testing.T) {
	t.Parallel()
	const keysMatch, otherKeys, otherName = "whose keys match", "move each instance whose key changes", "No move saves"
	for body, wanted := range map[string][]string{
		`name = "a"`:                       nil,
		"for_each = var.all":               {keysMatch},
		"for_each = «var.all¦local.keyed»": {keysMatch, otherKeys},
		`name = «"a"¦"b"»`:                 {otherName},
	} {
		versions := files{"main.tf": "resource \"aws_iam_role\" «\"old\"¦\"new\"» {\n" + body + "\n}"}
		got := detailsOf(compareFolders(t, versions.Before(), versions.After()).Diagnostics(compare.Options{}), compare.CodeResourceRemoved)
		want(t, regexp.MustCompile(keysMatch+"|"+otherKeys+"|"+otherName).FindAllString(got, -1), wanted...)
	}
	for _, block := range []string{`"this"`, `«"old"¦"new"»`} {
		for name, changes := range map[string]bool{"each.key": true, "each.value": false} {
			versions := files{"main.tf": "resource \"aws_iam_role\" " + block + " {\nfor_each = { «a¦b» = \"x\" }\npath = «\"/a/\"¦\"/b/\"»\nname = " + name + "\n}"}
			got := detailsOf(reportFor(t, callsM, versions.Before(), versions.After()), compare.CodeInstanceRemoved)
			if strings.Contains(got, "have another name too. "+otherName) != changes {
				t.Errorf("%s with the name %s: %s", block, name, got)
			}
		}
	}
}

// The advice of guard diff has the addresses inside the module, so the new version takes the block.
func TestTheMoveThatADiffAdvisesKeepsTheKeysThatMatch(t *testing.T) {
	t.Parallel()
	versions := files{"main.tf": "resource \"terraform_data\" «\"old\"¦\"new\"» { for_each = { a = 1, «b¦c» = 1 } }\n"}
	got := detailsOf(compareFolders(t, versions.Before(), versions.After()).Diagnostics(compare.Options{}), compare.CodeResourceRemoved)
	move := regexp.MustCompile(`move it from (\S+) to (\S+), .* keys match`).FindStringSubmatch(got)
	if move == nil {
		t.Fatal(got)
	}
	w := acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTerraform), versions.Before()["main.tf"])
	w.Apply().OK()
	w.Config(versions.After()["main.tf"] + moved(move[1], move[2]))
	w.Plan().Shows(`new["b"] will be destroyed`, "1 to add, 0 to change, 1 to destroy")
	w.Write("moved.tf", moved(move[2]+`["b"]`, move[2]+`["c"]`))
	w.Plan().Shows("0 to add, 0 to change, 0 to destroy")
}
