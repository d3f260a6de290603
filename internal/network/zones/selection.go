package zones

import "slices"

func unknownSelection() Selection {
	unknown := List{Unknown: true}
	return Selection{Selected: unknown, IDs: unknown, Names: unknown, Unverified: unknown, Source: Unknown[Source]()}
}

// selection returns the exports for some picks. An empty list of picks stands for an unknown selection.
func (p *planner) selection(picks []pick) Selection {
	if len(picks) == 0 {
		return unknownSelection()
	}
	var selected, ids, names []Value[string]
	unverified := Known([]Value[string]{})
	for _, pick := range picks {
		id, name, verified := p.describe(pick.text)
		selected, ids, names = append(selected, pick.text), append(ids, id), append(names, name)
		switch {
		case verified.Unknown || unverified.Unknown:
			unverified = List{Unknown: true}
		case !verified.V:
			unverified.V = append(unverified.V, pick.text)
		}
	}
	return Selection{Selected: Known(selected), IDs: collapse(ids), Names: collapse(names), Unverified: unverified}
}

// describe returns a selected zone's ID and name, and whether the source has ever listed it as usable.
//
// While the source is unknown, a zone in state keeps its stored ID and name, because unknown ones would replace
// its subnets. If the source then maps the zone differently, the engine stops the apply and asks for a new plan.
func (p *planner) describe(text Value[string]) (id, name Value[string], verified Value[bool]) {
	if text.Unknown {
		return text, text, Unknown[bool]()
	}
	zone, listed := p.identify(text.V)
	_, remembered := p.stored.find(text.V)
	verified = Known(listed && usable(zone) || p.stored.verified(zone))

	if p.locationUnknown() || p.listing.pending && !remembered {
		parsed, wellFormed := p.catalog.Parse(text.V)
		if zone = parsed; !wellFormed {
			zone.Name = ""
		}
	}
	open := p.locationUnknown() || p.listing.pending
	if p.locationUnknown() || open && !verified.V {
		verified = Unknown[bool]()
	}
	export := func(text string) Value[string] {
		return Value[string]{V: text, Set: text != "", Unknown: text == "" && open}
	}
	return export(zone.ID), export(zone.Name), verified
}

// collapse makes a list that has no element set null or unknown as a whole.
func collapse(elements []Value[string]) List {
	if slices.ContainsFunc(elements, func(element Value[string]) bool { return element.Set }) {
		return Known(elements)
	}
	return List{Unknown: !whollyKnown(Known(elements))}
}
