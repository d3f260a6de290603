package audit

import "testing"

// A rule without an occasion would never run, and nothing else would say so.
func TestEveryRuleIsDeclaredInFull(t *testing.T) {
	t.Parallel()
	names := map[string]bool{}
	for i, one := range rules(Request{}) {
		if one.Name == "" || one.Doc == "" || one.Runs == 0 || one.Check == nil {
			t.Errorf("rule %d, %q, lacks a name, a doc, an occasion or a check", i, one.Name)
		}
		if names[one.Name] {
			t.Errorf("two rules are named %q", one.Name)
		}
		names[one.Name] = true
	}
}
