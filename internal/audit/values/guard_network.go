package values

import (
	"cmp"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

// guardNetwork reports what guard's provider will say of an instance of guard_availability_zones or guard_subnets, and
// does nothing for any other resource.
func (v visit) guardNetwork(symbol addrs.Symbol, block *module.Resource, instance *eval.Instance) {
	forecast := instance.Forecast(symbol)
	if forecast == nil {
		return
	}
	name := symbol.String() + instance.Key.String()
	doubt := v.doubtAbout(forecast.Inputs, instance.Existence())
	for _, planned := range forecast.Diagnostics {
		found := v.foreseen(name, block, forecast, planned)
		found.doubt = cmp.Or(doubt, v.doubtAboutForecast(planned, block, instance))
		v.add(found)
	}
	for _, planned := range forecast.Likely {
		found := v.foreseen(name, block, forecast, planned)
		found.doubt = cmp.Or(doubt, rule.Warning(forecast.Unless))
		v.add(found)
	}

	switch site := v.site(subject{block: name}, block.Range); {
	case forecast.Diagnostics.HasErrors():
	case !forecast.Inputs.IsWhollyKnown():
		v.pass.UndecidedBy(site, forecast.Inputs)
	case forecast.AsksAccount && len(forecast.Likely) == 0:
		const cause = "Its zones agree with guard's catalog. Only a plan asks the AWS account for its own."
		v.pass.Undecided(site.Itself().Apply(diag.Diagnostic{
			Summary: "Guard cannot decide " + site.InWords(), Detail: cause,
			Address: v.scope.Module.Address, Group: diag.Group{Key: cause},
		}))
	}
}

// foreseen turns a diagnostic of the provider into a finding at the line that wrote the value.
func (v visit) foreseen(name string, block *module.Resource, forecast *eval.Forecast, planned diag.Diagnostic) finding {
	site := v.site(subject{block: name}, block.Range)
	blame := site.Itself()
	if len(planned.Path) == 0 && planned.Code == zones.CodeUnknownRegion {
		// The provider has no path for a region that comes from its own block.
		planned.Path = cty.GetAttrPath("region")
	}
	if argument := planned.Argument(); argument != "" {
		site = site.Part(argument, block.RangeOf(argument))
		blame = site.Nearest(forecast.Inputs.Part(planned.Path))
	}
	if len(blame.Trace) == 0 {
		// The provider's words do not name the resource.
		blame.Trace = []diag.Step{site.Step}
	}

	found := diag.Diagnostic{Code: planned.Code, Summary: planned.Summary, Detail: planned.Detail}
	if !planned.Severity.IsError() {
		found.Severity = planned.Severity
	}
	if planned.Code == diag.CodeInvalidArgument {
		// That code is also for guard's own options, and so cannot be silenced.
		found.Code = CodeFailedExpression
	}
	if forecast.Inputs.ContainsMarked() {
		found.Summary, blame.Hidden = "Guard's provider objects to "+site.InWords(), true
		found.Detail = "Its message can quote a sensitive value, so only a plan shows it. " + planned.Code.Definition().Meaning
	}
	// A subnet that gets the same zone is no news.
	found.Supersedes = []string{diag.TopicAt(found.Code, blame.Range)}
	return finding{Diagnostic: found, site: site, blame: blame}
}

// doubtAboutForecast returns why a diagnostic of the provider may not stop a plan, if it may not.
func (v visit) doubtAboutForecast(planned diag.Diagnostic, block *module.Resource, instance *eval.Instance) rule.Doubt {
	needsProviderBlock := planned.Argument() == "instance_types" && planned.Code == zones.CodeZonesNotChecked ||
		planned.Argument() == "region" && planned.Code == diag.CodeInvalidArgument
	if needsProviderBlock && v.scope.Module.Provider(block.Provider).Block == nil {
		return rule.Warning("there is no provider block for guard, and a module that calls this one may have it")
	}
	if planned.Severity != diag.Error {
		return rule.Doubt{}
	}
	switch severity, _ := instance.Argument(block.Arguments["severity"]).Unmark(); {
	case !severity.IsKnown():
		return rule.Warning("the block's severity may be warning")
	case severity.RawEquals(cty.StringVal(diag.Warning.String())):
		return rule.Doubt{AtMost: diag.Warning}
	case v.mayOnlyWarn():
		return rule.Warning("guard's mode may be warn")
	}
	return rule.Doubt{}
}
