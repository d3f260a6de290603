package compare_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// Each row is a package of its own. The report must name exactly the instances that the engine's plan destroys.
func TestTheReportNamesWhatTheEnginesDestroy(t *testing.T) {
	t.Parallel()
	const a, b, inBox = "terraform_data.a", "terraform_data.b", "module.box.terraform_data.a"
	const count, forEach = "count = 1", "for_each = { k = 1 }"
	calling := func(name string, arguments ...string) string {
		return fmt.Sprintf("module %q {\nsource = \"../box\"\n%s\n}\n", name, strings.Join(arguments, "\n"))
	}
	removed := func(from, lifecycle string) string {
		return fmt.Sprintf("removed {\nfrom = %s\n%s\n}\n", from, lifecycle)
	}
	rows := map[string][2]string{
		"removed_bare":        {resource("a"), removed(a, "")},
		"removed_destroying":  {resource("a"), removed(a, "lifecycle { destroy = true }")},
		"removed_forgetting":  {resource("a", count), removed(a, "lifecycle { destroy = false }")},
		"removed_module":      {calling("box"), removed("module.box", "lifecycle { destroy = true }")},
		"moved_and_forgotten": {resource("a"), moved(a, b) + removed(b, "lifecycle { destroy = false }")},
		"into_box":            {resource("a"), calling("box") + moved(a, inBox)},
		"into_keyed_box":      {resource("a"), calling("box", forEach) + moved(a, inBox)},
		"into_counted_box":    {resource("a"), calling("box", count) + moved(a, inBox)},
		"into_box_by_key":     {resource("a"), calling("box", forEach) + moved(a, `module.box["k"].terraform_data.a`)},
		"into_box_by_index":   {resource("a"), calling("box", forEach) + moved(a, "module.box[0].terraform_data.a")},
		"out_of_keyed_box":    {calling("box", forEach), resource("a") + moved(inBox, a)},
		"out_of_box_by_key":   {calling("box", forEach), resource("a") + moved(`module.box["k"].terraform_data.a`, a)},
		"renamed_counted":     {resource("a", count), resource("b", count) + moved(a, b)},
		"renamed_rekeyed":     {resource("a", count), resource("b", forEach) + moved(a, b)},
		"renamed_gains_count": {resource("a"), resource("b", count) + moved(a, b)},
		"renamed_drops_count": {resource("a", count), resource("b") + moved(a, b)},
		"renamed_by_key":      {resource("a", count), resource("b", forEach) + moved(a+"[0]", b+`["k"]`)},
		"gains_count":         {resource("a"), resource("a", count)},
		"drops_count":         {resource("a", count), resource("a")},
		"rekeyed":             {resource("a", count), resource("a", forEach)},
		"rekeyed_by_key":      {resource("a", count), resource("a", forEach) + moved(a+"[0]", a+`["k"]`)},
		"rekeyed_by_old_move": {resource("a", forEach), resource("a", count) + moved(a, a+"[0]")},
		"box_gains_count":     {calling("box"), calling("box", count)},
		"box_drops_count":     {calling("box", count), calling("box")},
		"box_counted_by_move": {calling("box"), calling("box", count) + moved("module.box", "module.box[0]")},
		"box_renamed":         {calling("box", forEach), calling("crate", forEach) + moved("module.box", "module.crate")},
		"box_rekeyed_and_moved_in": {
			calling("box", "count = 2"),
			"module \"box\" {\nsource = \"../new_box\"\nfor_each = { k = 1, l = 1 }\n}\n" +
				moved("module.box[0]", `module.box["k"]`) + moved("module.box[1]", `module.box["l"]`),
		},
		"fewer":                {resource("a", "count = 3"), resource("a", count)},
		"other_keys":           {resource("a", forEach), resource("a", "for_each = { l = 1 }")},
		"one_of_two_moved":     {resource("a", "count = 2"), resource("a", forEach) + moved(a+"[0]", a+`["k"]`)},
		"moved_to_no_key":      {resource("a", count), resource("a", forEach) + moved(a+"[0]", a+`["l"]`)},
		"moved_to_one_in_use":  {resource("a", "count = 3"), resource("a", "count = 2") + moved(a+"[2]", a+"[1]")},
		"named_so_not_implied": {resource("a", "count = 2"), resource("a") + resource("b") + moved(a+"[1]", b)},
		"out_and_box_renamed":  {calling("box"), calling("crate") + resource("b") + moved(inBox, b) + moved("module.box", "module.crate")},
		"switched_off":         {resource("a", "count = 0"), ""},
		"box_renamed_rekeyed":  {calling("box"), calling("crate", forEach) + moved("module.box", "module.crate")},
	}
	onBothEngines(t, func(t *testing.T, engine string) {
		hosts := acctest.NewModuleHosts(t)
		w := hosts.Serve(acctest.NewOn(t, acctest.Pinned(t, engine), ""))
		w.ChooseEngine()
		publish := func(version int) {
			content := files{"box/main.tf": resource("a"), "new_box/main.tf": resource("b") + moved(a, b)}
			for name, versions := range rows {
				content["main.tf"] += fmt.Sprintf("module %q { source = \"./%[1]s\" }\n", name)
				content[name+"/main.tf"] = versions[version]
			}
			hosts.Release("acme/all/aws", fmt.Sprint(version+1, ".0.0"), hosts.Archive(fmt.Sprint(version, ".zip"), content))
		}
		w.Write("main.tf", `module "m" { source = "acme/all/aws" }`)
		publish(0)
		w.Apply().OK()
		publish(1)
		report := w.Guard("upgrade").OK().Shows(
			"module.into_keyed_box.terraform_data.a is moved to an address that does not exist",
			"The moved block in main.tf line 5 leads to module.m.module.into_keyed_box.module.box.terraform_data.a, "+
				"but module.m.module.into_keyed_box.module.box has for_each",
			"The removed block in main.tf line 1 does not set destroy = false")

		var destroyed, reported []string
		for _, change := range w.SavedPlan().ResourceChanges {
			if change.Change.Actions.Delete() {
				destroyed = append(destroyed, cmp.Or(change.PreviousAddress, change.Address))
			}
		}
		for _, match := range regexp.MustCompile(`(?m)^(?:Warning: (\S+) will be destroyed|  (module\.m\.\S+))$`).FindAllStringSubmatch(report.Output, -1) {
			reported = append(reported, match[1]+match[2])
		}
		want(t, slices.Sorted(slices.Values(reported)), slices.Sorted(slices.Values(destroyed))...)
		report.Shows(fmt.Sprintf("An apply would destroy %d instances.", len(destroyed)))
	})
}
