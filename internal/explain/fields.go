package explain

import (
	"iter"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A field is all the strings, numbers and bools of an object at one path, whatever their positions in lists and sets.
// Positions are left out because a provider reorders a set, and because one new element shifts the rest of a list.
type field struct {
	configured    []configured
	before, after []string
	// isOpen is set if the plan has an unknown here, which after then lacks.
	isOpen bool
}

// configured is a part of the argument or the nested block with a name.
type configured struct {
	*eval.Value

	name string
	at   hcl.Range
}

// fields returns those that the block sets and that force the replacement, in the order of its arguments.
func (r Replacement) fields(instance *eval.Instance, body *module.Body) []*field {
	var fields []*field
	byPath := map[string]*field{}
	key := func(path []string) string { return strings.Join(path, "\x00") }

	var add func(part configured, path []string)
	add = func(part configured, path []string) {
		if !r.leadsThrough(path) {
			return
		}
		elements, position := part.Elements(), 0
		for inner := range pathsInside(part.Value.Value, path) {
			add(configured{elements[position], part.name, part.at}, inner)
			position++
		}
		if position > 0 {
			return
		}
		if byPath[key(path)] == nil {
			byPath[key(path)] = &field{}
			fields = append(fields, byPath[key(path)])
		}
		byPath[key(path)].configured = append(byPath[key(path)].configured, part)
	}
	instance.WalkBody(body, func(one eval.Evaluated) {
		part := configured{one.Value, one.Name(), one.Argument.Range}
		switch {
		case !one.Repeats:
			add(part, append(slices.Clip(one.Path), one.Argument.Name))
		case len(one.Elements()) == 0:
			add(part, one.Path)
		}
	})

	var visit func(value cty.Value, path []string, isAfter bool)
	visit = func(value cty.Value, path []string, isAfter bool) {
		for inner, element := range pathsInside(value, path) {
			visit(element, inner, isAfter)
		}
		text, isText := eval.Text(value)
		switch at := byPath[key(path)]; {
		case at == nil:
		case !isText:
			at.isOpen = at.isOpen || !value.IsKnown()
		case isAfter:
			at.after = append(at.after, text)
		default:
			at.before = append(at.before, text)
		}
	}
	visit(r.Before, nil, false)
	visit(r.After, nil, true)
	return fields
}

// leadsThrough reports whether a path is on the way to one that forces the replacement, or at or below it.
func (r Replacement) leadsThrough(path []string) bool {
	return slices.ContainsFunc(r.Forcing, func(forcing []string) bool {
		shared := min(len(path), len(forcing))
		return slices.Equal(path[:shared], forcing[:shared])
	})
}

// pathsInside yields the elements of a value with their paths, which grow only by the keys of maps and objects.
func pathsInside(value cty.Value, path []string) iter.Seq2[[]string, cty.Value] {
	return func(yield func([]string, cty.Value) bool) {
		value, _ := value.Unmark()
		if !value.IsKnown() || value.IsNull() || !value.CanIterateElements() {
			return
		}
		for key, element := range value.Elements() {
			inner := path
			if value.Type().IsMapType() || value.Type().IsObjectType() {
				inner = append(slices.Clip(path), key.AsString())
			}
			if !yield(inner, element) {
				return
			}
		}
	}
}

// differences yields each configured part that the object did not have, with the values that can account for that.
func (f *field) differences() iter.Seq2[configured, []*eval.Value] {
	return func(yield func(configured, []*eval.Value) bool) {
		added, removed := f.unmatched()
		// The plan is the judge of what changes, as a provider can store a value in another form than it is given.
		isSame := !f.isOpen && slices.Equal(f.before, f.after)
		for i, part := range added {
			text, isText := eval.Text(part.Value.Value)
			suspects := []*eval.Value{part.Value}
			if isText && len(added) == len(removed) && slices.Contains(f.after, text) {
				suspects = part.Suspects(removed[i])
			}
			if (!isSame || part.IsAfterApply()) && !yield(part, suspects) {
				return
			}
		}
	}
}

// unmatched returns what is left of the configured parts and of the old texts, once equal ones cancel out. Those
// that are in the same position go first.
func (f *field) unmatched() (added []configured, removed []string) {
	var moved []configured
	left := map[string]int{}
	for _, text := range f.before {
		left[text]++
	}
	for i, part := range f.configured {
		if text, isText := eval.Text(part.Value.Value); isText && i < len(f.before) && f.before[i] == text {
			left[text]--
		} else {
			moved = append(moved, part)
		}
	}
	for _, part := range moved {
		if text, isText := eval.Text(part.Value.Value); isText && left[text] > 0 {
			left[text]--
		} else {
			added = append(added, part)
		}
	}
	for _, text := range f.before {
		if left[text] > 0 {
			left[text]--
			removed = append(removed, text)
		}
	}
	return added, removed
}
