package shape_test

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/safehcl"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/shape"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/valuegen"
)

// asVariable is what the engines do to a variable's value, with the libraries that they use.
func asVariable(value cty.Value, ty safehcl.Type) (converted cty.Value, ok bool) {
	defer func() { _ = recover() }() // cty panics on some values that it cannot unify.
	if ty.Defaults != nil {
		value = ty.Defaults.Apply(value)
	}
	converted, err := convert.Convert(value, ty.Constraint)
	return converted, err == nil
}

// The generator gives this name to undeclared attributes, and to nothing else.
func countUndeclared(value cty.Value) (count int) {
	for path := range cty.DeepValues(value) {
		if len(path) == 0 {
			continue
		}
		if last := path[len(path)-1:]; last.Equals(cty.GetAttrPath("szie")) || last.Equals(cty.IndexStringPath("szie")) {
			count++
		}
	}
	return count
}

func TestCheckFindsNothingExactlyWhenAValueConvertsWhole(t *testing.T) {
	t.Parallel()
	g := valuegen.New(1, 0.08)
	var fitting, refused, dropping int
	for range 30_000 {
		source := g.Type(3)
		ty, err := safehcl.ParseType(source)
		if err != nil {
			t.Fatal(err)
		}
		value := g.Value(ty.Constraint)
		if value.IsNull() {
			continue
		}
		want, converts := asVariable(value, ty)
		fits := converts && countUndeclared(value) == 0
		switch {
		case fits:
			fitting++
		case converts:
			dropping++
		default:
			refused++
		}

		messages := shape.Check(value, ty).Messages()
		got, err := shape.Conform(value, ty)
		if fits != (len(messages) == 0) || fits != (err == nil) {
			t.Fatalf("%#v\nas %s: fits is %t, but Check finds %q and Conform %v", value, source, fits, messages, err)
		}
		if !fits {
			continue
		}
		if same := got.GoString() == want.GoString(); !same && want.Type().Equals(want.Type().WithoutOptionalAttributesDeep()) {
			t.Fatalf("%#v\nas %s\nConform gives %#v\nand a variable %#v", value, source, got, want)
		}
		if filled, err := shape.Fill(value, ty); err != nil || !filled.RawEquals(got) {
			t.Fatalf("%#v\nas %s\nFill gives %#v, %v\nand Conform %#v", value, source, filled, err, got)
		}
	}
	if min(fitting, refused, dropping) < 300 {
		t.Errorf("too few of one kind: %d fit, %d are refused and %d lose an attribute", fitting, refused, dropping)
	}
}
