package subnets_test

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/subnets"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/zones"
)

// arguments are written as words, in which "?" is an unknown element and "??" an unknown argument. An empty one is null.
type arguments struct{ cloud, pool, zones, tiers, reserved, existing string }

func text(word string) zones.Value[string] {
	if word == "?" {
		return zones.Unknown[string]()
	}
	return zones.Known(word)
}

func list(words string) zones.List {
	if words == "" || words == "??" {
		return zones.List{Unknown: words == "??"}
	}
	var elements []zones.Value[string]
	for word := range strings.FieldsSeq(words) {
		elements = append(elements, text(word))
	}
	return zones.Known(elements)
}

func pairs[T any](words string, convert func(string) T) zones.Value[map[string]T] {
	if words == "" || words == "??" {
		return zones.Value[map[string]T]{Unknown: words == "??"}
	}
	entries := map[string]T{}
	for word := range strings.FieldsSeq(words) {
		key, value, _ := strings.Cut(word, "=")
		entries[key] = convert(value)
	}
	return zones.Known(entries)
}

func (a arguments) request() subnets.Request {
	cloud := zones.Known(network.AWS)
	if a.cloud == "?" {
		cloud = zones.Unknown[network.Cloud]()
	} else if a.cloud != "" {
		cloud = zones.Known(network.Cloud(a.cloud))
	}
	return subnets.Request{
		Cloud: cloud, Pool: list(a.pool), Zones: list(a.zones), Reserved: list(a.reserved), Existing: pairs(a.existing, text),
		Tiers: pairs(a.tiers, func(word string) zones.Value[int] {
			length, err := strconv.Atoi(word)
			return zones.Value[int]{V: length, Set: err == nil, Unknown: err != nil}
		}),
	}
}

func stateOf(result subnets.Result) subnets.State {
	state := subnets.State{}
	for _, subnet := range result.Subnets {
		state[subnet.Key] = subnet.Range
	}
	return state
}

// describe writes the subnets, the free ranges and the diagnostics.
func describe(result subnets.Result) string {
	var words []string
	for _, subnet := range result.Subnets {
		words = append(words, subnet.Key+"="+strings.Replace(subnet.Range.String(), "invalid Prefix", "?", 1))
	}
	if result.Free.Set {
		words = append(words, fmt.Sprint(result.Free.V))
	}
	return strings.Join(append(words, result.Diagnostics.Messages()...), " ")
}

func TestPlan(t *testing.T) {
	const pool, two = "10.0.0.0/24", "t/a=10.0.0.0/26 t/b=10.0.0.64/26"
	for name, c := range map[string]struct {
		arguments
		state, want string
		code        diag.Code
	}{
		"largest first, then by tier, then by zone": {
			arguments: arguments{pool: pool, zones: "b a", tiers: "y=28 x=28 z=26"},
			want: "x/b=10.0.0.128/28 x/a=10.0.0.144/28 y/b=10.0.0.160/28 y/a=10.0.0.176/28 z/b=10.0.0.0/26 z/a=10.0.0.64/26 " +
				"[10.0.0.192/26]"},
		"first at the lowest address": {arguments: arguments{pool: "10.1.0.0/28 " + pool, tiers: "t=28"}, want: "t=10.0.0.0/28"},
		"later in the smallest block": {
			arguments: arguments{pool: pool + " 10.1.0.0/28", tiers: "s=25 t=28"}, state: "s=10.0.0.0/25", want: "t=10.1.0.0/28"},
		"adjacent blocks stay apart": {
			arguments: arguments{pool: pool + " 10.0.1.0/24", tiers: "t=23"}, code: subnets.CodeNoRoom,
			want: "512 free addresses, and its largest free block is 10.0.0.0/24"},
		"free has freed ranges but not reserved ones": {
			arguments: arguments{pool: pool, zones: "b", tiers: "t=26", reserved: "10.0.0.128/25 ::/0"}, state: two,
			want: "t/b=10.0.0.64/26 [10.0.0.0/26]"},
		"only a freed range fits": {
			arguments: arguments{pool: "10.0.0.0/25", zones: "b c", tiers: "t=26"}, state: two, code: subnets.CodeNoRoom,
			want: "There would be room in the ranges that this plan frees"},
		"existing and reserved name freed ranges": {
			arguments: arguments{pool: pool, zones: "c", tiers: "t=26", existing: "t/c=10.0.0.64/26", reserved: "10.0.0.0/26"},
			state:     two, want: "t/c=10.0.0.64/26 [10.0.0.128/25]"},
		"a resized subnet moves": {
			arguments: arguments{pool: pool, tiers: "t=25"}, state: "t=10.0.0.0/26", code: subnets.CodeSubnetMoved,
			want: `"t" moves from 10.0.0.0/26 to 10.0.0.128/25`},
		"a resized subnet fits only where it is": {
			arguments: arguments{pool: pool, tiers: "t=24"}, state: "t=10.0.0.0/26", code: subnets.CodeNoRoom,
			want: "give its new range in existing"},
		"a resized subnet grows in place": {
			arguments: arguments{pool: pool, tiers: "t=25", existing: "t=10.0.0.0/25"}, state: "t=10.0.0.0/26",
			code: subnets.CodeSubnetMoved, want: "t=10.0.0.0/25"},
		"the last address":      {arguments: arguments{pool: "ffff:ffff:ffff:fffe::/63", zones: "a b", tiers: "t=64"}, want: "t/b=ffff:ffff:ffff:ffff::/64 []"},
		"a pool of any size":    {arguments: arguments{pool: "10.0.0.0/8", tiers: "t=16"}, want: "t=10.0.0.0/16"},
		"a forbidden range":     {arguments: arguments{cloud: "azure", pool: "168.63.129.0/24", tiers: "t=27"}, code: network.CodeCIDRSize, want: "168.63.129.16/32"},
		"around a forbidden":    {arguments: arguments{cloud: "azure", pool: "168.63.129.0/24", tiers: "t=27", reserved: "168.63.129.16/32"}, want: "t=168.63.129.32/27"},
		"a size between steps":  {arguments: arguments{pool: "2001:db8::/56", tiers: "t=62"}, code: network.CodeCIDRSize, want: "in steps of 4"},
		"a size for no family":  {arguments: arguments{pool: "??", tiers: "t=30"}, code: network.CodeCIDRSize, want: "/16 to /28 for IPv4"},
		"an IPv6 size for IPv4": {arguments: arguments{cloud: "?", pool: pool, tiers: "t=64"}, code: network.CodeCIDRSize, want: "over 32"},
		"two families":          {arguments: arguments{pool: pool + " 2001:db8::/56", tiers: "t=28"}, code: diag.CodeInvalidArgument, want: "mixes"},
		"an overlapping pool":   {arguments: arguments{pool: pool + " 10.0.0.0/8", tiers: "t=28"}, code: network.CodeCIDROverlap, want: "is inside"},
		"host bits":             {arguments: arguments{pool: "10.0.0.1/24", tiers: "t=28"}, code: diag.CodeInvalidArgument, want: "host bits"},
		"IPv4 as IPv6":          {arguments: arguments{pool: "::ffff:10.0.0.0/112", tiers: "t=64"}, code: diag.CodeInvalidArgument, want: "written as IPv6"},
		"a slash in a tier":     {arguments: arguments{pool: pool, tiers: "t/a=28"}, code: diag.CodeInvalidArgument, want: "Invalid tier name"},
		"a repeated zone":       {arguments: arguments{pool: pool, zones: "a a", tiers: "t=28"}, code: zones.CodeRepeatedZone, want: "zones[1]"},
		"too many": {
			arguments: arguments{pool: pool, zones: numbered("z%d", 257), tiers: numbered("t%d=28", 256)},
			code:      diag.CodeInvalidArgument, want: "Too many subnets"},
		"reserved over a survivor": {
			arguments: arguments{pool: pool, zones: "a b", tiers: "t=26", reserved: "10.0.0.64/28"}, state: two,
			code: network.CodeCIDROverlap, want: `"t/b" (10.0.0.64/26)`},
		"existing over a survivor": {
			arguments: arguments{pool: pool, zones: "c a", tiers: "t=26", existing: "t/c=10.0.0.0/26"}, state: two,
			code: network.CodeCIDROverlap, want: `existing["t/c"] overlaps another subnet`},
		"existing for no subnet": {
			arguments: arguments{pool: pool, tiers: "private=26", existing: "privat=10.0.0.0/26"},
			code:      subnets.CodeExistingMismatch, want: `is "private"`},
		"existing against state": {
			arguments: arguments{pool: pool, zones: "a", tiers: "t=26", existing: "t/a=10.0.0.128/26"}, state: two,
			code: subnets.CodeExistingMismatch, want: "The subnet has 10.0.0.0/26"},
		"existing outside": {
			arguments: arguments{pool: pool, tiers: "t=26", existing: "t=10.1.0.0/26"}, code: network.CodeCIDROutside, want: "outside the pool"},
		"existing of another size": {
			arguments: arguments{pool: pool, tiers: "t=26", existing: "t=10.0.0.0/27"}, code: subnets.CodeExistingMismatch, want: "another size"},
		"an unknown pool": {
			arguments: arguments{pool: "??", zones: "b c d", tiers: "t=26", existing: "t/d=10.0.0.0/26"}, state: two,
			want: "t/b=10.0.0.64/26 t/c=? t/d=10.0.0.0/26"},
		"an unknown zone":   {arguments: arguments{pool: pool, zones: "? b", tiers: "t=26"}, state: two, code: zones.CodeZonesUndecided, want: "=? t/b=10.0.0.64/26"},
		"an unknown length": {arguments: arguments{pool: pool, zones: "a", tiers: "t=?"}, state: two, code: subnets.CodeSubnetUndecided, want: `for "t/a".`},
		"unknown tiers":     {arguments: arguments{pool: pool, zones: "a", tiers: "??"}, state: two, code: subnets.CodeSubnetUndecided, want: "tiers is unknown"},
		"an unknown entry": {
			arguments: arguments{pool: pool, zones: "a", tiers: "t=26", existing: "t/a=?"}, state: two,
			code: subnets.CodeSubnetUndecided, want: "existing is unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			result := subnets.Plan(c.request(), pairs(c.state, netip.MustParsePrefix).V)
			// Most rows leave out the zones, to be short.
			result.Diagnostics = slices.DeleteFunc(result.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == subnets.CodeNoZones })
			var code diag.Code
			if len(result.Diagnostics) > 0 {
				code = result.Diagnostics[0].Code
			}
			if got := describe(result); !strings.Contains(got, c.want) || code != c.code || len(result.Diagnostics) > 1 {
				t.Errorf("got %q: %s\nwant %q: %s", code, got, c.code, c.want)
			}
		})
	}
}

func numbered(format string, count int) string {
	words := make([]string, count)
	for i := range words {
		words[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(words, " ")
}

func BenchmarkPlan(b *testing.B) {
	many := arguments{pool: "10.0.0.0/8", zones: numbered("z%d", 64), tiers: numbered("s%d=28", 32) + " " + numbered("l%d=22", 32)}
	half := many
	half.zones = numbered("z%d", 32)
	for _, c := range []struct {
		name string
		arguments
		state subnets.State
	}{
		{"4096 new subnets", many, nil},
		{"4096 subnets, half in state", many, stateOf(subnets.Plan(half.request(), nil))},
		{"256 subnets in an IPv6 56", arguments{pool: "2001:db8::/56", zones: numbered("z%d", 16), tiers: numbered("t%d=64", 16)}, nil},
		{"256 subnets in an IPv6 32", arguments{pool: "2001:db8::/32", zones: numbered("z%d", 16), tiers: numbered("t%d=64", 16)}, nil},
	} {
		b.Run(c.name, func(b *testing.B) {
			request := c.request()
			for b.Loop() {
				if result := subnets.Plan(request, c.state); !result.Free.Set {
					b.Fatal(result.Diagnostics)
				}
			}
		})
	}
}
