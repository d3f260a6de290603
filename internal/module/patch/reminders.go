package patch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
)

// reminders returns notes on what the user must do after the record has changed.
func reminders(before, after *record.Record) diag.Diagnostics {
	var notes diag.Diagnostics
	if !slices.Equal(ordersOf(before), ordersOf(after)) {
		notes = append(notes, diag.FromText(CodeOrderChanged, diag.Note, "An order was added or removed\n"+
			"State records an order only at an apply. "+
			"If these resources exist already, and no apply has had this order yet, "+
			"apply once before you replace or remove them."))
	}
	if len(after.Generated) > 0 && !slices.Equal(before.Generated, after.Generated) {
		notes = append(notes, diag.FromText(CodeGeneratedFiles, diag.Note,
			"Guard generated files in your own modules\nThey carry an order through:\n  "+
				strings.Join(after.Generated, "\n  ")+"\n\nDo not commit them. Add this line to .gitignore:\n  "+
				record.GeneratedPrefix+"_*.tf"))
	}
	return notes
}

func ordersOf(recorded *record.Record) []string {
	var orders []string
	for _, patch := range recorded.Patches {
		if len(patch.After)+len(patch.RemoveDependsOn) > 0 {
			orders = append(orders, fmt.Sprint(patch.Dir, patch.Targets, patch.After, patch.RemoveDependsOn))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(orders)))
}
