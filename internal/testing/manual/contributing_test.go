package manual_test

import (
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTheRuleInContributingIsTheOneInTheSource(t *testing.T) {
	t.Parallel()
	shown := regexp.MustCompile("(?s)This is all of `([^`]+)`:\n\n```go\n(.*?)```").FindStringSubmatch(readFile(t, "CONTRIBUTING.md"))
	if shown == nil {
		t.Fatal("CONTRIBUTING.md shows no rule")
	}
	if diff := cmp.Diff(readFile(t, shown[1]), shown[2]); diff != "" {
		t.Errorf("CONTRIBUTING.md differs from %s (-source +page):\n%s", shown[1], diff)
	}
}
