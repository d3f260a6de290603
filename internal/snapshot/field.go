package snapshot

import (
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// A Field is one string, number, bool or nested block in a resource. The zero value is one that is not set.
type Field struct {
	Text               string
	Unknown, Sensitive bool
	// Target is the resource whose ID or name this field will hold, where that is not known. The field is then not
	// unknown, and has no text.
	Target *Resource
}

// IsUnknown returns Unknown, for calls such as slices.ContainsFunc(fields, Field.IsUnknown).
func (f Field) IsUnknown() bool { return f.Unknown }

// IsLookedUp reports whether the field holds what a data source finds. That can be any object, so the field may equal
// another although their identities differ.
func (f Field) IsLookedUp() bool { return f.Target != nil && f.Target.IsData() }

// Shown returns the text for a message. Use it only for a zone, a range or an IP address.
func (f Field) Shown() string {
	if f.Sensitive {
		return "(sensitive value)"
	}
	return f.Text
}

// Identity is equal for two fields that will hold the same ID or name. It is empty for one that is unknown or not set.
func (f Field) Identity() string {
	if f.Target != nil {
		// No real ID begins with this byte.
		return "\x00" + strconv.Itoa(f.Target.ordinal)
	}
	return f.Text
}

// Fields returns what a resource has at a path of names with dots between them, through any lists on the way. For
// subnet_mapping.subnet_id, that is one field for each block. It leaves out nulls and empty strings.
func (r *Resource) Fields(path string) []Field {
	name, rest, _ := strings.Cut(path, ".")
	return appendFields(nil, r.attribute(name), rest, false)
}

func appendFields(found []Field, value cty.Value, path string, sensitive bool) []Field {
	sensitive = sensitive || value.IsMarked()
	value, _ = value.Unmark()
	switch ty := value.Type(); {
	case !value.IsKnown():
		return append(found, Field{Unknown: true})
	case value.IsNull():
	case ty.IsPrimitiveType():
		if text, _ := eval.Text(value); text != "" && (path == "" || ty != cty.String) {
			return append(found, Field{Text: text, Sensitive: sensitive})
		}
	case !ty.IsObjectType() && !ty.IsMapType():
		for _, element := range value.Elements() {
			found = appendFields(found, element, path, sensitive)
		}
	case path == "":
		// A nested block has no text of its own, and this one only shows that it is there.
		return append(found, Field{Text: "{}"})
	default:
		name, rest, _ := strings.Cut(path, ".")
		if inner, exists := value.AsValueMap()[name]; exists {
			return appendFields(found, inner, rest, sensitive)
		}
	}
	return found
}

// Field is Fields for a path with at most one value.
func (r *Resource) Field(path string) Field {
	if found := r.Fields(path); len(found) > 0 {
		return found[0]
	}
	return Field{}
}

// OwnField returns the resource's own ID or name, in the form in which a traced reference to it has it.
func (r *Resource) OwnField(name string) Field {
	if own := r.Field(name); !own.Unknown || r.IsData() && !r.isUnplanned {
		return own
	}
	return Field{Target: r}
}

// Has reports whether the resource's type is known to have a path, if only as null. Of a list, it looks at the first
// element.
func (r *Resource) Has(path string) bool {
	value := r.Value()
	for name := range strings.SplitSeq(path, ".") {
		if value, _ = value.Unmark(); !value.IsNull() && value.Type().IsTupleType() && value.Type().Length() > 0 {
			value = value.Index(cty.Zero)
		}
		if value.IsNull() || !value.Type().IsObjectType() || !value.Type().HasAttribute(name) {
			return false
		}
		value = value.GetAttr(name)
	}
	return true
}
