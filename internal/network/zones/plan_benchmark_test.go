package zones

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkPlan(b *testing.B) {
	var many []string
	for i := range maxEntries {
		many = append(many, fmt.Sprintf("zone-%d", i))
	}
	longest := strings.Join(many, ",")

	for name, planned := range map[string]Request{
		"choose from the catalog":  request(size(2), services("eks")),
		"choose live":              request(size(2), services("eks"), instanceTypes("m5.large"), live(ordinary)),
		"refuse the longest lists": request(given(longest), exclude(longest), available(longest)),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				Plan(b.Context(), planned, nil)
			}
		})
	}
}
