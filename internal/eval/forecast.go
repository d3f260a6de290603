package eval

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/subnets"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
)

// A Forecast is what guard's own provider will plan for an instance of guard_availability_zones or guard_subnets. It
// comes from the code that the provider runs.
type Forecast struct {
	network.Forecast

	// Inputs is an object of the arguments. Where the region is left to the provider block, it has the one there.
	Inputs *Value
}

// Forecast returns nil for any other resource, and for a block that the provider's schema would refuse.
func (i *Instance) Forecast(symbol addrs.Symbol) *Forecast {
	if !i.isForeseen && symbol.Kind == addrs.Managed && strings.HasPrefix(symbol.Name, "guard_") {
		// An argument that refers to the resource itself finds no forecast, which ends the cycle.
		i.isForeseen = true
		i.forecast = resourceInstance{i, symbol, i.Scope.Module.Config.Resources[symbol]}.foresee()
	}
	return i.forecast
}

func (r resourceInstance) foresee() *Forecast {
	schema, isForeseeable := map[string]cty.Type{
		"guard_availability_zones": zones.Arguments, "guard_subnets": subnets.Arguments,
	}[r.typeName()]
	if !isForeseeable || !strings.HasSuffix(r.Scope.ProviderSource(r.block.Provider.Local), "/guard") {
		return nil
	}
	inputs := map[string]*Value{}
	for name := range schema.AttributeTypes() {
		inputs[name] = r.configured(name)
	}
	given := objectOf(inputs)
	var forecast *Forecast
	result := r.run(r.block.Range, func(f frame) *Value {
		if !f.spendOnArguments(given) {
			return given
		}
		arguments, fits := asProviderGets(given, schema)
		if cloud := zones.CloudOf(arguments.GetAttr("cloud")); !fits ||
			cloud.Set && !slices.Contains([]network.Cloud{network.AWS, network.GCP, network.Azure}, cloud.V) {
			return given
		}
		if r.typeName() == "guard_subnets" {
			forecast = &Forecast{subnets.Foresee(arguments), given}
		} else {
			forecast = r.foreseeZones(arguments, inputs)
		}
		f.spendOnArguments(computed(cty.ObjectVal(forecast.Exports)))
		return given
	})
	if result.Value != given {
		// It is past a limit, which is then the reason why nothing is known.
		return &Forecast{Inputs: result.Value}
	}
	return forecast
}

// asProviderGets converts a value and takes off its marks. The result is unknown if it does not fit the type.
func asProviderGets(value *Value, ty cty.Type) (converted cty.Value, fits bool) {
	plain, _ := value.UnmarkDeep()
	converted, err := safehcl.Convert(plain, ty)
	if err != nil {
		return cty.UnknownVal(ty), false
	}
	return converted, true
}

// foreseeZones adds what the provider block says.
func (r resourceInstance) foreseeZones(arguments cty.Value, inputs map[string]*Value) *Forecast {
	var provider zones.Provider
	if inputs["region"].IsNull() && !slices.Contains([]network.Cloud{network.GCP, network.Azure}, zones.CloudOf(arguments.GetAttr("cloud")).V) {
		inherited := r.Scope.ProviderSetting(r.block.Provider, "aws_region")
		region, _ := asProviderGets(inherited, cty.String)
		// A run that sets the argument would not read the provider block.
		provider.AWSRegion, inputs["region"] = zones.StringOf[string](region), inherited.as(inherited.Value, inputs["region"])
	}
	if block := r.Scope.Module.Provider(r.block.Provider).Block; block != nil {
		// A dynamic block counts too, as another run's variables can turn it on.
		provider.Live.Unknown = len(block.Blocks("aws")) > 0 || block.Arguments["aws"] != nil
	}
	return &Forecast{zones.Foresee(arguments, provider), objectOf(inputs)}
}

// Part returns the part that the path of a provider's diagnostic leads to, or the last one on the way that exists.
func (v *Value) Part(path cty.Path) *Value {
	value := v
	for _, step := range path {
		at := slot{position: -1}
		switch step := step.(type) {
		case cty.GetAttrStep:
			at.name = step.Name
		case cty.IndexStep:
			at, _, _ = slotOf(value, computed(step.Key))
		}
		if elements := value.Elements(); !at.isNamed() && at.position < len(elements) {
			value = elements[at.position].withMarksOf(value)
		} else if value.has(at) {
			value = value.at(at).withMarksOf(value)
		}
	}
	return value
}

// foreseen returns an attribute that guard's provider computes, or nil for any other and where that cannot be told.
func (r resourceInstance) foreseen(name string) *Value {
	forecast := r.Forecast(r.symbol)
	if forecast == nil || r.block.Arguments[name] != nil && !r.configured(name).IsNull() {
		return nil
	}
	if slices.ContainsFunc(forecast.Diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Fatal }) {
		return unknownBecause(r.cause(Failed, name, "fails"))
	}
	export, isExported := forecast.Exports[name]
	// Two versions that are compared share one state, in which an earlier choice stays.
	if !isExported || forecast.IsChosen && r.Scope.options.Recipes {
		return nil
	}
	inputs := forecast.Inputs
	origin := inputs
	if !export.IsWhollyKnown() && (inputs.IsWhollyKnown() || inputs.IsAfterApply()) {
		// The state or the account can tell a plan more.
		origin = r.decidedByProvider(name)
	}
	given := map[string]*Value{}
	for _, zone := range slices.Concat(r.configured("prefer").Elements(), r.configured("zones").Elements()) {
		if text, isText := textOf(zone.Value); isText {
			given[text] = zone
		}
	}
	value := withHistory(export, given, origin)
	value.guards, value.basis = []*Value{inputs}, OnProvider
	if inputs.ContainsMarked() {
		// The engines do not hide what a provider makes of a secret, and guard does.
		value.Value = value.Mark(disputed)
	}
	return value
}

// withHistory makes each string in an export a copy of the given one with its text, so that a finding about a subnet's
// zone leads to the line that names the zone. Any other part follows from the origin.
func withHistory(export cty.Value, given map[string]*Value, origin *Value) *Value {
	if text, isText := textOf(export); isText && given[text] != nil {
		return given[text].as(export)
	}
	value := computed(export, origin)
	if value.hasParts() {
		parts := computed(export)
		value.find = func(at slot) *Value { return withHistory(parts.at(at).Value, given, origin) }
	}
	return value
}
