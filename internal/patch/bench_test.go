package patch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// largeModule has about as many lines as terraform-aws-eks with its submodules, 10,000, for each unit of scale.
func largeModule(scale int) acctest.Files {
	files := acctest.Files{"main.tf": download("m") + orderPatch("module.m.module.*.t.r0", "module.m.t.r1") +
		patchBlock("nested", `targets = ["module.m.*t.r0"]`, `blocks = { "a.b" = { n = 1 } }`, `remove = ["a9"]`) +
		patchBlock("module", `targets = ["module.m"]`, `required_version = ">= 1.6"`, diffArgument),
		"m.patch": diffOf("main.tf", "locals {}\n", "locals { added = 1 }\n")}
	body := func() string {
		var text strings.Builder
		text.WriteString("terraform {\n  required_version = \"< 1\"\n}\n\n")
		for i := range 50 {
			fmt.Fprintf(&text, "variable \"v%d\" {\n  description = \"A setting of the module\"\n  type        = "+
				"map(object({ size = optional(number, 1) }))\n  default     = {}\n}\n\n", i)
			fmt.Fprintf(&text, "resource \"t\" \"r%d\" {\n  count = var.v%[1]d == null ? 0 : 1\n\n", i)
			for argument := range 10 {
				fmt.Fprintf(&text, "  a%d = try(coalesce(var.v%d[\"x\"].size, %[1]d), \"${path.module}/x\")\n", argument, i)
			}
			fmt.Fprintf(&text, "}\n\noutput \"o%d\" {\n  value = try(t.r%[1]d[0].id, null)\n}\n\n", i)
		}
		return text.String()
	}()
	files[installed+"m/main.tf"] = "locals {}\n" + body
	for i := range 8*scale - 1 {
		name := fmt.Sprint("c", i)
		files[installed+"m/main.tf"] += call(name, "./"+name)
		files[installed+"m/"+name+"/main.tf"] = body
	}
	return files
}

// Every file is edited, by an order, nested blocks and a constraint, and one by a diff before those.
func BenchmarkPatch(b *testing.B) {
	for _, scale := range []int{1, 10} {
		b.Run(fmt.Sprintf("%d0000 lines", scale), func(b *testing.B) {
			dir := install(b, largeModule(scale))
			for b.Loop() {
				mustApply(b, dir)
				b.StopTimer()
				mustUndo(b, dir)
				b.StartTimer()
			}
		})
	}
}
