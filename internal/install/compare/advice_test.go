package compare_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/install/compare"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

func TestEveryPlaceThatReadsAnOutputCounts(t *testing.T) {
	t.Parallel()
	hosts := acctest.NewModuleHosts(t)
	w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, acctest.ReferenceTofu), ""))
	w.ChooseEngine()
	var outputs string
	for _, name := range []string{"input", "validated", "imported", "passed_on", "tested", "unread"} {
		outputs += output(name, "1")
	}
	hosts.Release("acme/m/aws", "1.0.0", hosts.Archive("1.zip", files{
		"main.tf": outputs + variable("disk", "default = { size = 1, type = \"ssd\" }"), "UPGRADE-3.0.md": "",
	}))
	hosts.Release("acme/m/aws", "5.0.0", hosts.URL+"/archives/1.zip")
	files{
		"main.tf": `module "m" { source = "acme/m/aws" }
module "app" {
  source = "./app"
  id     = module.m.input
  all    = module.m
}
variable "v" {
  default = 1
  validation {
    condition     = var.v == module.m.validated
    error_message = "No."
  }
}
import {
  to = terraform_data.x
  id = module.m.imported
}
resource "terraform_data" "x" {}`,
		"app/main.tf":           variable("id") + variable("all") + output("o", "var.all.passed_on"),
		"tests/main.tftest.hcl": "run \"r\" {\nassert {\ncondition = module.m.tested == 1\nerror_message = \"No.\"\n}\n}\n",
	}.WriteTo(t, w.Dir)
	w.Guard("upgrade").OK()

	hosts.Release("acme/m/aws", "6.1.0", hosts.Archive("2.zip", files{
		"main.tf":             variable("disk", "default = { size = 2, type = \"ssd\" }") + resource("disk", "count = var.disk.size"),
		"docs/UPGRADE-3.0.md": "", "docs/UPGRADE-4.0.md": "", "docs/UPGRADE-5.0.md": "", "docs/UPGRADE-6.0.md": "",
		"docs/UPGRADE-7.0.md": "",
	}))
	w.Guard("upgrade").OK().InOrder(
		"need no action from you: 1 output-removed.", "Read docs/UPGRADE-6.0.md in the new version",
		`Output "imported" was removed on main.tf line 16`, `Output "input" was removed on main.tf line 4`,
		`Output "passed_on" was removed on main.tf line 5`, `Output "tested" was removed on tests/main.tftest.hcl line 3`,
		`Output "validated" was removed on main.tf line 10`, `The default of "disk.size" changed from 1 to 2`).
		Hides(`has no output "input"`)
}

func TestAMoveIsAdvisedOnlyWhereItKeepsEveryInstance(t *testing.T) {
	t.Parallel()
	keyed := "module \"inner\" {\nsource = \"./modules/inner\"\nfor_each = {}\n}\n"
	for name, row := range map[string]struct {
		before, after files
		advised       bool
	}{
		"same keys":   {files{"main.tf": resource("old", "count = 2")}, files{"main.tf": resource("new", "count = 2")}, true},
		"other keys":  {files{"main.tf": resource("old", "count = 2")}, files{"main.tf": resource("new", "for_each = {}")}, false},
		"gains count": {files{"main.tf": resource("old")}, files{"main.tf": resource("new", "count = 1")}, false},
		"in a module with keys": {
			files{"main.tf": keyed, "modules/inner/main.tf": resource("old")},
			files{"main.tf": keyed, "modules/inner/main.tf": resource("new")}, false,
		},
		"to where another block moves": {
			files{"main.tf": resource("old")},
			files{"main.tf": resource("new") + moved("terraform_data.older", "terraform_data.new")}, false,
		},
	} {
		found := compareFolders(t, row.before, row.after).Diagnostics(compare.Options{})[1]
		if !strings.Contains(found.Summary, "likely renamed") || strings.Contains(found.Detail, "move it from") != row.advised {
			t.Errorf("%s: %s", name, found.Message())
		}
	}
}

func TestChangedKeysOfADefault(t *testing.T) {
	t.Parallel()
	long := `note = "` + strings.Repeat("n", 100) + `"`
	version := func(settings string) files {
		return files{"main.tf": variable("v", "default = { "+long+", "+settings+" }") +
			variable("hidden", "sensitive = true", "default = { CANARY = { "+settings+" } }")}
	}
	found := compareFolders(t,
		version(`disk = { size = 1 }, "a b" = true, password = "CANARY"`), version(`disk = { size = 2 }, password = "CANARY2"`),
	).Diagnostics(compare.Options{})
	want(t, []string{found[1].Summary, found[2].Summary, strings.Split(found[2].Detail, "\n\n")[0]},
		`The default of "hidden" changed`, `The default of "v" changed in 3 places`,
		"  v[\"a b\"] from true to null\n  v.disk.size from 1 to 2\n  v.password")
}

func TestGuidesThatTheOldFolderHadAreNotNamed(t *testing.T) {
	t.Parallel()
	for _, after := range []files{{"UPGRADE-4.0.md": ""}, {"docs/UPGRADE-3.0.md": "", "docs/UPGRADE-4.0.md": ""}} {
		after["main.tf"], after["MIGRATING.md"] = "", ""
		report := compareFolders(t, files{"main.tf": variable("v"), "UPGRADE-4.0.md": "", "MIGRATING.md": ""}, after)
		want(t, []string{report.Diagnostics(compare.Options{})[0].Detail}, "Read MIGRATING.md in the new version.")
	}
}

func renamedInBulk(count int, prefix string) files {
	var config strings.Builder
	for i := range count {
		name := fmt.Sprintf("%s_app_item_%d", prefix, i)
		config.WriteString(variable(name, fmt.Sprintf(`description = "The setting number %d"`, i), "default = 1"))
		config.WriteString(resource(name, "input = var."+name) + output(name, "terraform_data."+name+".id"))
	}
	return files{"main.tf": config.String()}
}

func TestRenamesAreFoundAmongMany(t *testing.T) {
	t.Parallel()
	found := compareFolders(t, renamedInBulk(200, "old"), renamedInBulk(200, "new")).Diagnostics(compare.Options{})[1:]
	for _, d := range found {
		from, to, _ := strings.Cut(d.Summary, " was removed, likely renamed to ")
		if from = from[strings.LastIndex(from, " ")+1:]; strings.Replace(from, "old", "new", 1) != to {
			t.Fatal(d.Summary)
		}
	}
	if len(found) != 600 {
		t.Errorf("got %d changes", len(found))
	}
}

func BenchmarkRenames(b *testing.B) {
	for _, count := range []int{200, 2000} {
		dir := b.TempDir()
		renamedInBulk(count, "old").WriteTo(b, dir+"/old")
		renamedInBulk(count, "new").WriteTo(b, dir+"/new")
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				_, err := compare.Folders(dir, "old", "new")
				acctest.Must(b, err)
			}
		})
	}
}
