package zones

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// This file converts between the attributes of guard_availability_zones and the types of this package. The provider and
// the audit both use it, so they cannot read a block differently.

// Arguments is the type of what a block sets, as the provider's schema has it.
var Arguments = cty.Object(map[string]cty.Type{
	"cloud": cty.String, "region": cty.String, "zones": cty.List(cty.String), "size": cty.Number,
	"prefer": cty.List(cty.String), "exclude": cty.List(cty.String), "services": cty.List(cty.String),
	"instance_types": cty.List(cty.String), "include_local_zones": cty.Bool, "allow_none": cty.Bool,
	"available": cty.DynamicPseudoType, "severity": cty.String,
})

// A Provider is what guard's provider block adds to a request: its aws_region, and Request.Live.
type Provider struct {
	AWSRegion Value[string]
	Live      Value[Lookup]
}

// RequestOf reads an object that has the Arguments. Its error is a diag.Diagnostic.
func RequestOf(arguments cty.Value, provider Provider) (Request, error) {
	request := storedRequestOf(arguments)
	request.Live = provider.Live
	switch {
	case !arguments.GetAttr("region").IsNull():
	case request.Cloud.Unknown:
		request.Region = Unknown[string]()
	case request.Cloud.V == AWS:
		request.Region, request.RegionInherited = provider.AWSRegion, true
	}
	var isValid bool
	if request.Available, isValid = availableOf(arguments.GetAttr("available")); !isValid {
		return request, diag.Fatalf(diag.CodeInvalidArgument, "Invalid available\n"+
			"available must be a list of zone names or IDs, or a map of name to ID, with nothing null or empty in it.").
			OnPath(cty.GetAttrPath("available"))
	}
	return request, nil
}

// storedRequestOf reads the arguments that matter in a state too, which are all but available.
func storedRequestOf(object cty.Value) Request {
	return Request{
		Cloud:             CloudOf(object.GetAttr("cloud")),
		Region:            StringOf[string](object.GetAttr("region")),
		Zones:             ListOf(object.GetAttr("zones")),
		Size:              PositiveOf(object.GetAttr("size")),
		Prefer:            ListOf(object.GetAttr("prefer")),
		Exclude:           ListOf(object.GetAttr("exclude")),
		Services:          ListOf(object.GetAttr("services")),
		InstanceTypes:     ListOf(object.GetAttr("instance_types")),
		IncludeLocalZones: ValueOf(object.GetAttr("include_local_zones"), cty.Value.True),
		AllowNone:         ValueOf(object.GetAttr("allow_none"), cty.Value.True),
	}
}

// availableOf converts available, and reports whether it has a valid shape as far as it is known.
func availableOf(given cty.Value) (available Value[[]AvailableZone], isValid bool) {
	if !given.IsKnown() || given.IsNull() {
		return Value[[]AvailableZone]{Unknown: !given.IsKnown()}, true
	}
	if !given.CanIterateElements() {
		return available, false
	}
	var entries []AvailableZone
	for key, element := range given.Elements() {
		var text string
		if element.Type() == cty.String {
			text = StringOf[string](element).V
		} else if element.Type() == cty.Number && PositiveOf(element).V > 0 {
			text = strconv.Itoa(PositiveOf(element).V) // Azure's zones are often written as numbers.
		}
		switch {
		case text == "" && element.IsKnown():
			return available, false
		case given.Type().IsMapType() || given.Type().IsObjectType():
			entries = append(entries, AvailableZone{Text: key.AsString(), ID: text})
		default:
			entries = append(entries, AvailableZone{Text: text})
		}
	}
	if !given.IsWhollyKnown() {
		return Unknown[[]AvailableZone](), true
	}
	return Known(entries), true
}

// StateOf reads a stored resource. It returns nil for null.
func StateOf(stored cty.Value) *State {
	if stored.IsNull() {
		return nil
	}
	warnsOnly := StringOf[string](stored.GetAttr("severity")).V == diag.Warning.String()
	return &State{
		Request: storedRequestOf(stored),
		Passed:  stored.GetAttr("passed").RawEquals(cty.True) && !warnsOnly,
		Selection: Selection{
			Selected:   ListOf(stored.GetAttr("selected")),
			IDs:        ListOf(stored.GetAttr("ids")),
			Names:      ListOf(stored.GetAttr("names")),
			Unverified: ListOf(stored.GetAttr("unverified")),
			Source:     StringOf[Source](stored.GetAttr("source")),
		},
	}
}

// Exports returns the attributes that the provider computes for a request, apart from passed and failures.
func (s Selection) Exports(request Request) map[string]cty.Value {
	return map[string]cty.Value{
		"cloud": ToString(request.Cloud), "region": ToString(request.Region), "source": ToString(s.Source),
		"selected": ToList(s.Selected), "ids": ToList(s.IDs), "names": ToList(s.Names), "unverified": ToList(s.Unverified),
	}
}
