package subnets

import (
	"maps"
	"math/big"
	"net/netip"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

// This file converts between the attributes of guard_subnets and the types of this package. The provider and the audit
// both use it, so they cannot read a block differently.

// Arguments is the type of what a block sets, as the provider's schema has it.
var Arguments = cty.Object(map[string]cty.Type{
	"cloud": cty.String, "cidr_blocks": cty.List(cty.String), "zones": cty.List(cty.String),
	"tiers": cty.Map(cty.Number), "reserved": cty.List(cty.String), "existing": cty.Map(cty.String),
})

var subnetType = cty.Object(map[string]cty.Type{
	"tier": cty.String, "zone": cty.String, "cidr_block": cty.String, "usable_addresses": cty.Number,
})

// RequestOf reads an object that has the Arguments.
func RequestOf(arguments cty.Value) Request {
	return Request{
		Cloud:    zones.CloudOf(arguments.GetAttr("cloud")),
		Pool:     zones.ListOf(arguments.GetAttr("cidr_blocks")),
		Zones:    zones.ListOf(arguments.GetAttr("zones")),
		Reserved: zones.ListOf(arguments.GetAttr("reserved")),
		Existing: mapOf(arguments.GetAttr("existing"), zones.StringOf[string]),
		Tiers:    mapOf(arguments.GetAttr("tiers"), zones.PositiveOf),
	}
}

func mapOf[T any](value cty.Value, read func(cty.Value) T) zones.Value[map[string]T] {
	return zones.ValueOf(value, func(whole cty.Value) map[string]T {
		converted := map[string]T{}
		for key, element := range whole.Elements() {
			converted[key.AsString()] = read(element)
		}
		return converted
	})
}

// StateOf reads the ranges of a stored resource, which can be null. One that was edited into something else is an
// error, or its subnet would move.
func StateOf(stored cty.Value) (State, error) {
	if stored.IsNull() {
		return nil, nil
	}
	state := mapOf(stored.GetAttr("subnets"), func(subnet cty.Value) (prefix netip.Prefix) {
		if !subnet.IsNull() {
			prefix, _ = netip.ParsePrefix(zones.StringOf[string](subnet.GetAttr("cidr_block")).V)
		}
		return prefix
	}).V
	for _, key := range slices.Sorted(maps.Keys(state)) {
		if prefix := state[key]; key == "" || !prefix.IsValid() || prefix != prefix.Masked() {
			return nil, diag.Fatalf(diag.CodeFailed, "Subnet %q has no valid range in state. Restore the state, "+
				"or remove the resource from it and list the subnets in existing.", key)
		}
	}
	return state, nil
}

// Exports returns the attributes that the provider computes for a request. The result must have no error.
func (r Result) Exports(request Request) map[string]cty.Value {
	free := zones.List{V: lists.Map(r.Free.V, textOf), Set: r.Free.Set, Unknown: r.Free.Unknown}
	return map[string]cty.Value{
		"cloud": zones.ToString(request.Cloud), "subnets": r.byKey(), "by_tier": r.byTier(request), "free": zones.ToList(free),
	}
}

func (r Result) byKey() cty.Value {
	if !r.KeysKnown {
		return cty.UnknownVal(cty.Map(subnetType))
	}
	byKey := make(map[string]cty.Value, len(r.Subnets))
	for _, subnet := range r.Subnets {
		usable := cty.UnknownVal(cty.Number)
		if subnet.UsableAddresses != nil {
			// With less than the engines' precision, the count of an IPv6 subnet would be rounded on its way to them.
			usable = cty.NumberVal(new(big.Float).SetPrec(512).SetInt(subnet.UsableAddresses))
		}
		byKey[subnet.Key] = cty.ObjectVal(map[string]cty.Value{
			"tier": cty.StringVal(subnet.Tier), "zone": zones.ToString(subnet.Zone),
			"cidr_block": zones.ToString(textOf(subnet.Range)), "usable_addresses": usable,
		})
	}
	return toMap(byKey, subnetType)
}

func (r Result) byTier(request Request) cty.Value {
	if request.Tiers.Unknown {
		return cty.UnknownVal(cty.Map(cty.List(cty.String)))
	}
	ranges := map[string][]zones.Value[string]{}
	for _, subnet := range r.Subnets {
		ranges[subnet.Tier] = append(ranges[subnet.Tier], textOf(subnet.Range))
	}
	byTier := map[string]cty.Value{}
	for tier := range request.Tiers.V {
		byTier[tier] = zones.ToList(zones.List{V: ranges[tier], Set: !request.Zones.Unknown, Unknown: request.Zones.Unknown})
	}
	return toMap(byTier, cty.List(cty.String))
}

func toMap(elements map[string]cty.Value, ty cty.Type) cty.Value {
	if len(elements) == 0 {
		return cty.MapValEmpty(ty)
	}
	return cty.MapVal(elements)
}

// textOf is unknown for the zero range.
func textOf(prefix netip.Prefix) zones.Value[string] {
	if !prefix.IsValid() {
		return zones.Unknown[string]()
	}
	return zones.Known(prefix.String())
}
