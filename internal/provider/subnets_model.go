package provider

import (
	"maps"
	"math/big"
	"net/netip"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/subnets"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

type subnetsModel struct {
	Cloud      types.String `tfsdk:"cloud"`
	CIDRBlocks types.List   `tfsdk:"cidr_blocks"`
	Zones      types.List   `tfsdk:"zones"`
	Tiers      types.Map    `tfsdk:"tiers"`
	Reserved   types.List   `tfsdk:"reserved"`
	Existing   types.Map    `tfsdk:"existing"`

	Subnets types.Map  `tfsdk:"subnets"`
	ByTier  types.Map  `tfsdk:"by_tier"`
	Free    types.List `tfsdk:"free"`
}

func subnetType() types.ObjectType {
	return types.ObjectType{AttrTypes: map[string]attr.Type{
		"tier": types.StringType, "zone": types.StringType, "cidr_block": types.StringType, "usable_addresses": types.NumberType,
	}}
}

func rangesType() types.ListType { return types.ListType{ElemType: types.StringType} }

func (m subnetsModel) request() subnets.Request {
	return subnets.Request{
		Cloud:    zonesString[network.Cloud](m.Cloud),
		Pool:     zonesList(m.CIDRBlocks),
		Zones:    zonesList(m.Zones),
		Reserved: zonesList(m.Reserved),
		Existing: convertMap(m.Existing, zonesString[string]),
		Tiers: convertMap(m.Tiers, func(length types.Number) zones.Value[int] {
			return zonesValue(length, positiveInt(length.ValueBigFloat()))
		}),
	}
}

func convertMap[From attr.Value, To any](value types.Map, convert func(From) To) zones.Value[map[string]To] {
	converted := map[string]To{}
	for key, element := range value.Elements() {
		typed, _ := element.(From)
		converted[key] = convert(typed)
	}
	return zonesValue(value, converted)
}

// state reads the stored ranges. One that was edited into something else is an error, or its subnet would move.
func (m subnetsModel) state() (subnets.State, error) {
	stored := convertMap(m.Subnets, func(subnet types.Object) netip.Prefix {
		text, _ := subnet.Attributes()["cidr_block"].(types.String)
		prefix, _ := netip.ParsePrefix(text.ValueString())
		return prefix
	}).V
	for _, key := range slices.Sorted(maps.Keys(stored)) {
		if prefix := stored[key]; key == "" || !prefix.IsValid() || prefix != prefix.Masked() {
			return nil, diag.Fatalf(diag.CodeFailed, "Subnet %q has no valid range in state. Restore the state, "+
				"or remove the resource from it and list the subnets in existing.", key)
		}
	}
	return stored, nil
}

func subnetsAttribute(result subnets.Result) types.Map {
	element := subnetType()
	if !result.KeysKnown {
		return types.MapUnknown(element)
	}
	byKey := make(map[string]attr.Value, len(result.Subnets))
	for _, subnet := range result.Subnets {
		usable := types.NumberUnknown()
		if subnet.UsableAddresses != nil {
			// With less than the engines' precision, the count of an IPv6 subnet would be rounded on its way to them.
			usable = types.NumberValue(new(big.Float).SetPrec(512).SetInt(subnet.UsableAddresses))
		}
		byKey[subnet.Key] = types.ObjectValueMust(element.AttrTypes, map[string]attr.Value{
			"tier":             types.StringValue(subnet.Tier),
			"zone":             stringAttribute(subnet.Zone),
			"cidr_block":       rangeAttribute(subnet.Range),
			"usable_addresses": usable,
		})
	}
	return types.MapValueMust(element, byKey)
}

func (m subnetsModel) byTier(result subnets.Result) types.Map {
	if m.Tiers.IsUnknown() {
		return types.MapUnknown(rangesType())
	}
	ranges := map[string][]attr.Value{}
	for _, subnet := range result.Subnets {
		ranges[subnet.Tier] = append(ranges[subnet.Tier], rangeAttribute(subnet.Range))
	}
	lists := map[string]attr.Value{}
	for tier := range m.Tiers.Elements() {
		lists[tier] = types.ListUnknown(types.StringType)
		if !m.Zones.IsUnknown() {
			lists[tier] = types.ListValueMust(types.StringType, ranges[tier])
		}
	}
	return types.MapValueMust(rangesType(), lists)
}

func freeAttribute(result subnets.Result) types.List {
	if result.Free.Unknown {
		return types.ListUnknown(types.StringType)
	}
	blocks := make([]attr.Value, len(result.Free.V))
	for i, block := range result.Free.V {
		blocks[i] = rangeAttribute(block)
	}
	return types.ListValueMust(types.StringType, blocks)
}

func rangeAttribute(prefix netip.Prefix) types.String {
	if !prefix.IsValid() {
		return types.StringUnknown()
	}
	return types.StringValue(prefix.String())
}
