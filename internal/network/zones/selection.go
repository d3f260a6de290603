package zones

import "slices"

func unknownSelection() Selection {
	unknown := List{Unknown: true}
	return Selection{Selected: unknown, IDs: unknown, Names: unknown, Unverified: unknown}
}

// selection returns the exports for some picks. No picks at all stand for an unknown selection.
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

// describe returns a selected zone's ID and name, and whether a source has ever listed it as usable.
//
// While the source is unknown, a held zone keeps the ID and the name in state. Unknown ones would replace
// its subnets, whereas the worst that these can do is to make the engine refuse an apply in another account.
func (p *planner) describe(text Value[string]) (id, name Value[string], verified Value[bool]) {
	if text.Unknown {
		return text, text, Unknown[bool]()
	}
	zone, listed := p.identify(text.V)
	_, remembered := p.held.find(text.V)
	verified = Known(listed && usable(zone) || p.held.verified(zone))

	if p.placeUnknown() || p.listing.pending && !remembered {
		parsed, wellFormed := p.catalog.Parse(text.V)
		if zone = parsed; !wellFormed {
			zone.Name = ""
		}
	}
	open := p.placeUnknown() || p.listing.pending
	if p.placeUnknown() || open && !verified.V {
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
