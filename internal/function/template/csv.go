package template

import (
	"encoding/csv"
	"errors"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// csvDecodeCost allows for the names of the columns in every row.
func csvDecodeCost(budget *limits.Budget, args []cty.Value) error {
	text := args[0].AsString()
	rows := float64(strings.Count(text, "\n") + 1)
	if err := budget.Spend(64 + 16*rows + 8*float64(strings.Count(text, ","))); err != nil {
		return err
	}
	reader := csv.NewReader(strings.NewReader(text))
	_, _ = reader.Read()
	return budget.Spend(rows * float64(reader.InputOffset()) / limits.BytesPerStep)
}

func explainCSV(_ []cty.Value, err error) error {
	if text := err.Error(); strings.HasPrefix(text, "duplicate column name") {
		return errors.New("two columns have the same name")
	}
	if parseError, ok := errors.AsType[*csv.ParseError](err); ok {
		return fmt.Errorf("the text is not valid CSV on line %d: %w", parseError.Line, parseError.Err)
	}
	return err
}
