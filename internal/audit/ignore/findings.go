package ignore

import (
	"slices"
	"strings"
	"sync"

	"github.com/terraformproviderguard/terraform-provider-guard/internal"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

// borrowed are the findings whose codes belong to packages outside the audit.
var borrowed = []diag.Code{
	diag.CodeUndecided, module.CodeNotInstalled, module.CodeUnknownArgument,
	network.CodeCIDROutside, network.CodeCIDROverlap, network.CodeCIDRSize,
	zones.CodeLimitedZone, zones.CodeRepeatedZone, zones.CodeUnknownZone,
}

// notFindings are the codes that the audit's packages declare for their own failures, and for other commands.
var notFindings = []diag.Code{
	"explanation", "invalid-baseline", "invalid-plan", "not-moved", "outdated-baseline", "unknown-address",
}

// findings has the sorted codes of all rules. It takes them from the glossary, so a new rule needs no entry here.
var findings = sync.OnceValue(func() []diag.Code {
	codes := slices.Clone(borrowed)
	definitions, _ := internal.Glossary() // It is embedded, and has a test.
	for _, definition := range definitions {
		if code := diag.Code(definition.Code); strings.HasPrefix(definition.Folder, "audit/") &&
			!slices.Contains(notFindings, code) {
			codes = append(codes, code)
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
})

// IsFinding reports whether a code is that of one of the audit's rules, with or without a plan.
// No other can be silenced.
func IsFinding(code diag.Code) bool { return slices.Contains(findings(), code) }
