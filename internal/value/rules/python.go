package rules

import (
	"encoding/json"
	"regexp"
	"strings"
	"sync"
)

var pythonScalar = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[ub]?'(?:[^'\\\n]|\\.)*'|u?"(?:[^"\\\n]|\\.)*"|True|False|None|-?\d+(?:\.\d+)?(?:e[-+]?\d+)?`)
})

// isPythonLiteral reports whether a text is a list or a dict as Python prints it, and is not JSON as well.
// Python's brackets nest as JSON's do, so with each scalar swapped for a JSON string, JSON's parser can check the rest.
func isPythonLiteral(text string) bool {
	if !strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "{") || json.Valid([]byte(text)) {
		return false
	}
	pythonOnly := false
	skeleton := pythonScalar().ReplaceAllStringFunc(text, func(scalar string) string {
		pythonOnly = pythonOnly || strings.Contains(`ub'TFN`, scalar[:1])
		return `""`
	})
	return pythonOnly && json.Valid([]byte(strings.NewReplacer(",)", "]", "(", "[", ")", "]").Replace(skeleton)))
}
