package builtin

import (
	"encoding/csv"
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

func explainCSV(_ []cty.Value, err error) error {
	if text := err.Error(); strings.HasPrefix(text, "duplicate column name") {
		return errors.New("two columns have the same name")
	}
	if parseError, ok := errors.AsType[*csv.ParseError](err); ok {
		return fmt.Errorf("the text is not valid CSV on line %d: %w", parseError.Line, parseError.Err)
	}
	return err
}
