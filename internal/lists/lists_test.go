package lists_test

import (
	"fmt"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
)

func Example() {
	names := []string{"b", "A", "a", "B", "b"}
	fmt.Println(lists.Map(names, strings.ToLower))
	fmt.Println(lists.Filter(names, func(name string) bool { return name >= "a" }))
	fmt.Println(lists.GroupBy(names, strings.ToLower))
	names = lists.Distinct(names)
	fmt.Println(names)
	fmt.Println(lists.DistinctBy(names, strings.ToLower))
	// Output:
	// [b a a b b]
	// [b a b]
	// [[b B b] [A a]]
	// [b A a B]
	// [b A]
}
