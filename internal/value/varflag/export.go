package varflag

import "github.com/zclconf/go-cty/cty"

// Literal writes a wholly known value as HCL on one line, in which every string stays text.
func Literal(value cty.Value) (string, error) { return literal(value) }
