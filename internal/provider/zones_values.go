package provider

import (
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

// zonesRequest reads the arguments of guard_availability_zones, all but available, from its configuration or its state.
func zonesRequest(attributes map[string]tftypes.Value) zones.Request {
	request := zones.Request{
		Cloud:             zonesValue(attributes["cloud"], func(raw tftypes.Value) zones.Cloud { return zones.Cloud(rawAs[string](raw)) }),
		Region:            zonesValue(attributes["region"], rawAs[string]),
		Zones:             zonesList(attributes["zones"]),
		Size:              zonesValue(attributes["size"], zonesSize),
		Prefer:            zonesList(attributes["prefer"]),
		Exclude:           zonesList(attributes["exclude"]),
		Services:          zonesList(attributes["services"]),
		InstanceTypes:     zonesList(attributes["instance_types"]),
		IncludeLocalZones: zonesValue(attributes["include_local_zones"], rawAs[bool]),
	}
	if attributes["cloud"].IsNull() {
		request.Cloud = zones.Known(zones.AWS)
	}
	return request
}

// zonesState returns nil where there is no state, as also in the second plan of a -replace.
func zonesState(state tftypes.Value) *zones.State {
	if state.IsNull() {
		return nil
	}
	stored := attributesOf(state)
	return &zones.State{Request: zonesRequest(stored), Selection: zones.Selection{
		Selected:   zonesList(stored["selected"]),
		IDs:        zonesList(stored["ids"]),
		Names:      zonesList(stored["names"]),
		Unverified: zonesList(stored["unverified"]),
	}}
}

func zonesValue[T any](raw tftypes.Value, read func(tftypes.Value) T) zones.Value[T] {
	if !isSet(raw) {
		return zones.Value[T]{Unknown: !raw.IsKnown()}
	}
	return zones.Known(read(raw))
}

func zonesList(raw tftypes.Value) zones.List {
	return zonesValue(raw, func(list tftypes.Value) (elements []zones.Value[string]) {
		for _, element := range elementsOf(list) {
			elements = append(elements, zonesValue(element, rawAs[string]))
		}
		return elements
	})
}

// zonesSize reads what is no whole number as 0, which is refused in turn.
func zonesSize(raw tftypes.Value) int {
	var number big.Float
	if err := raw.As(&number); err != nil || !number.IsInt() {
		return 0
	}
	size, _ := number.Int64()
	return int(min(max(size, 0), math.MaxInt32))
}

// zonesOffers reads available, and reports whether it has a valid shape as far as it is known.
func zonesOffers(raw tftypes.Value) (offers zones.Value[[]zones.Offer], valid bool) {
	valid = true
	text := func(element tftypes.Value) string {
		switch {
		case !element.IsKnown():
		case element.Type().Is(tftypes.String) && rawAs[string](element) != "":
			return rawAs[string](element)
		case element.Type().Is(tftypes.Number) && zonesSize(element) > 0: // Azure's zones are often written as numbers.
			return strconv.Itoa(zonesSize(element))
		default:
			valid = false
		}
		return ""
	}

	offers = zonesValue(raw, func(raw tftypes.Value) (read []zones.Offer) {
		switch {
		case isSequence(raw.Type()):
			for _, element := range elementsOf(raw) {
				read = append(read, zones.Offer{Text: text(element)})
			}
		case isKeyed(raw.Type()):
			ids := attributesOf(raw)
			for _, name := range slices.Sorted(maps.Keys(ids)) {
				read = append(read, zones.Offer{Text: name, ID: text(ids[name])})
			}
		default:
			valid = false
		}
		return read
	})
	if !raw.IsFullyKnown() {
		offers = zones.Unknown[[]zones.Offer]()
	}
	return offers, valid
}

func zonesRawString[T ~string](value zones.Value[T]) tftypes.Value {
	return zonesRaw(tftypes.String, value, string(value.V))
}

func zonesRawList(list zones.List) tftypes.Value {
	elements := make([]tftypes.Value, len(list.V))
	for i, element := range list.V {
		elements[i] = zonesRawString(element)
	}
	return zonesRaw(tftypes.List{ElementType: tftypes.String}, list, elements)
}

func zonesRaw[T any, C string | []tftypes.Value](ty tftypes.Type, value zones.Value[T], content C) tftypes.Value {
	switch {
	case value.Unknown:
		return tftypes.NewValue(ty, tftypes.UnknownValue)
	case value.Set:
		return tftypes.NewValue(ty, content)
	default:
		return tftypes.NewValue(ty, nil)
	}
}
