package safehcl

import (
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// WithPath puts the place of an error of Convert before its text, as in "at [0].size: a number is required".
func WithPath(err error) error {
	located, ok := errors.AsType[cty.PathError](err)
	if !ok || len(located.Path) == 0 {
		return err
	}
	var place strings.Builder
	for _, step := range located.Path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			place.WriteString("." + step.Name)
		case cty.IndexStep:
			if step.Key.Type() == cty.String {
				fmt.Fprintf(&place, "[%q]", step.Key.AsString())
			} else {
				fmt.Fprintf(&place, "[%s]", step.Key.AsBigFloat().Text('f', 0))
			}
		}
	}
	return fmt.Errorf("at %s: %w", strings.TrimPrefix(place.String(), "."), err)
}

// inPart places an error in the part of a value that has this index.
func inPart(err error, whole cty.Type, names []string, index int) error {
	switch {
	case !catchable(err):
		// A cty.PathError would hide its cause from limits.Exceeded.
		return err
	case whole.IsObjectType():
		return cty.GetAttrPath(names[index]).NewError(err)
	case whole.IsMapType():
		return cty.IndexStringPath(names[index]).NewError(err)
	}
	return cty.IndexIntPath(index).NewError(err)
}
