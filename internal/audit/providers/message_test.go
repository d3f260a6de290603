package providers

import (
	"strings"
	"testing"
)

func TestAMessageLosesItsValuesAndKeepsItsLimits(t *testing.T) {
	t.Parallel()
	others, names := []string{"32", "7", "Enabled", "main-network"}, []string{"name", "cidr_block"}
	for _, row := range []struct{ refused, message, want string }{
		{"45", `expected days to be one of [0 7 145], got 45`, `expected days to be one of [0 7 145], got ...`},
		{"45", `expected ratio to be at most (4.500000), got 45.000000`, `expected ratio to be at most (4.500000), got ...`},
		{"1.5", `expected ratio to be at most (1.000000), got 1.500000`, `expected ratio to be at most (1.000000), got ...`},
		{"1" + strings.Repeat("0", 30), `Value 1e+30 is no 64-bit integer`, `Value ... is no 64-bit integer`},
		{"enabled", `value must be one of: ["Enabled" "Off"], got: "enabled"`, `value must be one of: ["Enabled" "Off"], got: "..."`},
		{"Web-1", `"name" cannot be longer than 32 characters: "web-1"`, `"name" cannot be longer than 32 characters: "..."`},
		{"a", `"name" must be a word of 3 letters, got a`, `"name" must be a word of 3 letters, got ...`},
		{"say \"é\"\n", `"name" is "say \"é\"\n"`, `"name" is "..."`},
		{"10.0.0.1/16", `"10.0.0.1/16" is no block; did you mean "10.0.0.0/16"?`, `"..." is no block; did you mean "..."?`},
		{"{x:1}", `invalid character 'x' in the policy's text`, `invalid character '...' in the policy's text`},
		{"", `"name" must match "^[a-z]+$" in main-network`, `"name" must match "^[a-z]+$" in ...`},
	} {
		if got := withoutValues(row.message, []string{row.refused}, others, names); got != row.want {
			t.Errorf("got  %s\nwant %s", got, row.want)
		}
	}
}
