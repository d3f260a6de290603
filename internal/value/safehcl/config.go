package safehcl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

// maxConfigDepth is far above limits.MaxDepth, since a module that the engines take has to be readable.
// Text of fewer bytes cannot pass it, which spares most files a second scan.
const maxConfigDepth = 20_000

var errConfigDepth = fmt.Errorf("nested deeper than the limit of %d levels", maxConfigDepth)

// CheckConfig refuses a configuration file that would overflow the parser's stack. It leaves all else to the parser.
func CheckConfig(source []byte, isJSON bool) error {
	if len(source) <= maxConfigDepth {
		return nil
	}
	if !isJSON {
		tokens, _ := hclsyntax.LexConfig(source, "", hcl.InitialPos)
		// At the top of a file, as inside braces, a line break ends an item.
		return checkConfigTokens(append(hclsyntax.Tokens{{Type: hclsyntax.TokenOBrace}}, tokens...))
	}

	decoder := json.NewDecoder(bytes.NewReader(source))
	decoder.UseNumber()
	for depth := 0; depth <= maxConfigDepth; {
		token, err := decoder.Token()
		if err != nil {
			// The parser reads on after a mistake, so every bracket after one counts.
			rest := source[decoder.InputOffset():]
			if depth+bytes.Count(rest, []byte("["))+bytes.Count(rest, []byte("{")) > maxConfigDepth {
				return errors.New("not valid JSON")
			}
			return nil
		}
		switch token {
		case json.Delim('['), json.Delim('{'):
			depth++
		case json.Delim(']'), json.Delim('}'):
			depth--
		}
		if text, _ := token.(string); len(text) > maxConfigDepth {
			tokens, _ := hclsyntax.LexTemplate([]byte(text), "", hcl.InitialPos)
			if err := checkConfigTokens(tokens); err != nil {
				return err
			}
		}
	}
	return errConfigDepth
}

func checkConfigTokens(tokens hclsyntax.Tokens) error {
	switch err := checkTokens(tokens, maxConfigDepth, nil); {
	case errors.Is(err, limits.ErrDepth):
		return errConfigDepth
	case err != nil:
		return fmt.Errorf("written with a number %w", limits.ErrExponent)
	}
	return nil
}
