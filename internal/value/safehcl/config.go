package safehcl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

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
	if len(source) <= maxConfigDepth || !isJSON && isPlainlyShallow(source) {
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

// isPlainlyShallow reports whether a file has too few brackets, operators and digits to pass a limit, and no long exponent.
// That spares nearly every real file the lexer, which costs more than half of a parse.
func isPlainlyShallow(source []byte) bool {
	risky := 0
	for i, char := range source {
		if strings.IndexByte(`([{"<>:!?&|+-*/%=0123456789`, char) >= 0 {
			risky++
		}
		if (char == 'e' || char == 'E') && i > 0 && strings.IndexByte(".0123456789", source[i-1]) >= 0 {
			if exponent := source[i+1 : min(i+6, len(source))]; len(exponent) == 5 && len(bytes.TrimLeft(exponent, "+-0123456789")) == 0 {
				return false
			}
		}
	}
	return risky <= maxConfigDepth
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
