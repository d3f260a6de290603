package builtin

import (
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

const aTimestamp = "an RFC 3339 timestamp such as 2024-01-31T23:59:00Z"

func timeCmp(args []cty.Value) (cty.Value, error) {
	var times [2]time.Time
	for i, arg := range args {
		var err error
		if times[i], err = time.Parse(time.RFC3339, arg.AsString()); err != nil {
			return cty.NilVal, function.NewArgErrorf(i, "it must be %s", aTimestamp)
		}
	}
	return cty.NumberIntVal(int64(times[0].Compare(times[1]))), nil
}

func explainFormatDate(_ []cty.Value, err error) error {
	if text := err.Error(); strings.HasPrefix(text, "invalid date format verb") || strings.HasPrefix(text, "unterminated literal") {
		return function.NewArgErrorf(0, "it has letters that are no date verb, such as YYYY or hh; put literal text in single quotes")
	}
	return function.NewArgErrorf(1, "it must be %s", aTimestamp)
}
