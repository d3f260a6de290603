package patch

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/record"
)

// reminders returns notes on what the user must do after the record has changed.
func reminders(before, after *record.Record) diag.Diagnostics {
	var notes diag.Diagnostics
	if blocks := sortedOnce(slices.Concat(newOrders(before, after), newOrders(after, before))); len(blocks) > 0 {
		notes = append(notes, diag.FromText(CodeOrderChanged, diag.Note, "An order was added or removed\n"+
			"This concerns the resources of "+diag.Join(blocks, "and")+". "+
			"If they exist already, apply once before you replace or remove them, "+
			"because the state records an order only at an apply."))
	}
	if len(after.Generated) > 0 && !slices.Equal(before.Generated, after.Generated) {
		notes = append(notes, diag.FromText(CodeGeneratedFiles, diag.Note,
			"Guard generated files in your own modules\nThey carry an order through:\n  "+
				strings.Join(after.Generated, "\n  ")+"\n\nDo not commit them. Add this line to .gitignore:\n  "+
				record.GeneratedPrefix+"_*.tf"))
	}
	outside := slices.DeleteFunc(slices.Clone(after.Generated), func(name string) bool {
		return filepath.IsLocal(name) || slices.Contains(before.Generated, name)
	})
	if len(outside) > 0 {
		notes = append(notes, diag.Warningf(CodeOutsideRoot,
			"Guard generated files outside this root module's folder\n"+
				"Every root module that calls these local modules reads them too:\n  %s\n\n"+
				"They can change a module that is read as a whole, or close a cycle. "+
				"Run guard audit in those root modules, which fails if they do.", strings.Join(outside, "\n  ")))
	}
	return notes
}

// newOrders returns the blocks that have an order in one record which no block has in the other.
func newOrders(one, other *record.Record) (blocks []string) {
	for _, patch := range one.Patches {
		isSame := func(candidate record.Patch) bool {
			return candidate.Dir == patch.Dir && slices.Equal(candidate.Targets, patch.Targets) &&
				slices.Equal(candidate.After, patch.After) &&
				slices.Equal(candidate.RemoveDependsOn, patch.RemoveDependsOn)
		}
		if len(patch.After)+len(patch.RemoveDependsOn) > 0 && !slices.ContainsFunc(other.Patches, isSame) {
			blocks = append(blocks, patch.Block)
		}
	}
	return blocks
}
