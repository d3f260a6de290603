package modulelock

import (
	"errors"
	"regexp"
	"strings"
)

// ValidateModulePattern refuses a pattern that could match no module. Its error completes a sentence that begins with the pattern's place.
func ValidateModulePattern(pattern string) error {
	switch {
	case strings.ContainsAny(pattern, "[]"):
		return errors.New("must have no instance keys, as all instances of a module share its source")
	case !strings.HasPrefix(pattern, "module.") && !strings.HasPrefix(pattern, "*"):
		return errors.New("must be the address of a module, such as module.eks.module.kms")
	default:
		return nil
	}
}

func covers(pattern, address string) bool {
	matched, _ := regexp.MatchString("^"+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*")+`(\.|$)`, address)
	return matched
}
