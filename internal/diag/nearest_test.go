package diag

import (
	"slices"
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("a", longestName+1)
	for _, row := range []struct {
		name, given string
		candidates  []string
		want        string
	}{
		{"swapped letters", "retires", []string{"timeout", "retries"}, "retries"},
		{"another case", "PROD", []string{"prod", "prot"}, "prod"},
		{"the nearer of two", "subnet_idz", []string{"subnet", "subnet_ids"}, "subnet_ids"},
		{"a tie goes to the first in order", "us-east-1g", []string{"us-east-1b", "us-east-1a"}, "us-east-1a"},
		{"letters, not bytes", "große", []string{"größe"}, "größe"},
		{"nothing near", "colour", []string{"retries"}, ""},
		{"one letter is near no other", "a", []string{"b"}, ""},
		{"no name", "", []string{"a"}, ""},
		{"no candidates", "a", nil, ""},
		{"too long to be a typo", long, []string{long + "b"}, ""},
	} {
		t.Run(row.name, func(t *testing.T) {
			for range 2 {
				if got, found := Nearest(row.given, row.candidates); got != row.want || found != (row.want != "") {
					t.Errorf("got %q and %t from %q, want %q", got, found, row.candidates, row.want)
				}
				slices.Reverse(row.candidates)
			}
		})
	}
}
