package provider

import (
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

type zonesModel struct {
	Cloud             types.String  `tfsdk:"cloud"`
	Region            types.String  `tfsdk:"region"`
	Zones             types.List    `tfsdk:"zones"`
	Size              types.Number  `tfsdk:"size"`
	Prefer            types.List    `tfsdk:"prefer"`
	Exclude           types.List    `tfsdk:"exclude"`
	Services          types.List    `tfsdk:"services"`
	InstanceTypes     types.List    `tfsdk:"instance_types"`
	IncludeLocalZones types.Bool    `tfsdk:"include_local_zones"`
	AllowNone         types.Bool    `tfsdk:"allow_none"`
	Available         types.Dynamic `tfsdk:"available"`
	Severity          types.String  `tfsdk:"severity"`

	Selected   types.List   `tfsdk:"selected"`
	IDs        types.List   `tfsdk:"ids"`
	Names      types.List   `tfsdk:"names"`
	Unverified types.List   `tfsdk:"unverified"`
	Source     types.String `tfsdk:"source"`
	Passed     types.Bool   `tfsdk:"passed"`
	Failures   types.List   `tfsdk:"failures"`
}

// request converts all arguments but available.
func (m zonesModel) request() zones.Request {
	request := zones.Request{
		Cloud:             zonesString[zones.Cloud](m.Cloud),
		Region:            zonesString[string](m.Region),
		Zones:             zonesList(m.Zones),
		Size:              zonesValue(m.Size, positiveInt(m.Size.ValueBigFloat())),
		Prefer:            zonesList(m.Prefer),
		Exclude:           zonesList(m.Exclude),
		Services:          zonesList(m.Services),
		InstanceTypes:     zonesList(m.InstanceTypes),
		IncludeLocalZones: zonesValue(m.IncludeLocalZones, m.IncludeLocalZones.ValueBool()),
		AllowNone:         zonesValue(m.AllowNone, m.AllowNone.ValueBool()),
	}
	if m.Cloud.IsNull() {
		request.Cloud = zones.Known(zones.AWS)
	}
	return request
}

func (m zonesModel) state() *zones.State {
	return &zones.State{
		Request: m.request(),
		Passed:  m.Passed.ValueBool() && !warnsOnly(m.Severity),
		Selection: zones.Selection{
			Selected:   zonesList(m.Selected),
			IDs:        zonesList(m.IDs),
			Names:      zonesList(m.Names),
			Unverified: zonesList(m.Unverified),
			Source:     zonesString[zones.Source](m.Source),
		},
	}
}

func zonesValue[T any](value attr.Value, content T) zones.Value[T] {
	if !hasValue(value) {
		return zones.Value[T]{Unknown: value.IsUnknown()}
	}
	return zones.Known(content)
}

func zonesString[T ~string](value types.String) zones.Value[T] {
	return zonesValue(value, T(value.ValueString()))
}

func zonesList(list types.List) zones.List {
	var elements []zones.Value[string]
	for _, element := range list.Elements() {
		text, _ := element.(types.String)
		elements = append(elements, zonesString[string](text))
	}
	return zonesValue(list, elements)
}

// positiveInt returns 0 for anything but a positive whole number.
func positiveInt(number *big.Float) int {
	if number == nil || !number.IsInt() {
		return 0
	}
	whole, _ := number.Int64()
	return int(min(max(whole, 0), math.MaxInt32))
}

// readAvailable converts available, and reports whether it has a valid shape as far as it is known.
func readAvailable(raw tftypes.Value) (available zones.Value[[]zones.AvailableZone], valid bool) {
	valid = true
	text := func(element tftypes.Value) string {
		if number := positiveInt(new(rawAs[big.Float](element))); number > 0 {
			return strconv.Itoa(number) // Azure's zones are often written as numbers.
		}
		valid = valid && (rawAs[string](element) != "" || !element.IsKnown())
		return rawAs[string](element)
	}

	var entries []zones.AvailableZone
	switch {
	case !isSet(raw):
	case isSequence(raw.Type()):
		for _, element := range elementsOf(raw) {
			entries = append(entries, zones.AvailableZone{Text: text(element)})
		}
	case isKeyed(raw.Type()):
		ids := attributesOf(raw)
		for _, name := range slices.Sorted(maps.Keys(ids)) {
			entries = append(entries, zones.AvailableZone{Text: name, ID: text(ids[name])})
		}
	default:
		valid = false
	}
	if !raw.IsFullyKnown() {
		return zones.Unknown[[]zones.AvailableZone](), valid
	}
	return zones.Value[[]zones.AvailableZone]{V: entries, Set: !raw.IsNull()}, valid
}

func stringAttribute[T ~string](value zones.Value[T]) types.String {
	switch {
	case value.Unknown:
		return types.StringUnknown()
	case value.Set:
		return types.StringValue(string(value.V))
	default:
		return types.StringNull()
	}
}

func listAttribute(list zones.List) types.List {
	if list.Unknown {
		return types.ListUnknown(types.StringType)
	} else if !list.Set {
		return types.ListNull(types.StringType)
	}
	elements := make([]attr.Value, len(list.V))
	for i, element := range list.V {
		elements[i] = stringAttribute(element)
	}
	converted, _ := types.ListValue(types.StringType, elements) // Every element is a string.
	return converted
}
