package subnets_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/network"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/network/subnets"
)

// A universe is 256 cells, each the size of the smallest subnet. The test's model marks cells one by one, and so
// shares no arithmetic with the allocator.
type universe struct {
	base netip.Addr
	// cellByte is the byte of an address that numbers its cell, and spans the sizes of subnets, in cells.
	cellByte int
	spans    []int
}

type span struct{ first, count int }

func (u universe) length(cells int) int {
	length := 8 * (u.cellByte + 1)
	for ; cells > 1; cells /= 2 {
		length--
	}
	return length
}

func (u universe) prefix(s span) string {
	address := u.base.AsSlice()
	address[u.cellByte] = byte(s.first)
	first, _ := netip.AddrFromSlice(address)
	return netip.PrefixFrom(first, u.length(s.count)).String()
}

func (u universe) span(prefix netip.Prefix) span {
	return span{int(prefix.Addr().AsSlice()[u.cellByte]), 1 << (8*(u.cellByte+1) - prefix.Bits())}
}

// cells counts how many ranges cover each cell.
type cells [256]int

func (c *cells) mark(s span) {
	for i := range s.count {
		c[s.first+i]++
	}
}

func (c *cells) empty(s span) bool { return slices.Max(c[s.first:s.first+s.count]) == 0 }

// A design is a configuration within a universe.
type design struct {
	pool, reserved []span
	zones          []string
	tiers          map[string]int
}

func toggle[T comparable](items []T, item T) []T {
	if i := slices.Index(items, item); i >= 0 {
		return slices.Delete(slices.Clone(items), i, i+1)
	}
	return append(slices.Clone(items), item)
}

func (d design) changed(random *rand.Rand, u universe) design {
	blocks := []span{{0, 64}, {64, 64}, {128, 32}, {160, 16}, {176, 16}, {200, 8}, {224, 32}}
	d.tiers, d.zones, d.pool = maps.Clone(d.tiers), slices.Clone(d.zones), slices.Clone(d.pool)
	for range 1 + random.IntN(3) {
		tier := fmt.Sprint("t", random.IntN(5))
		switch random.IntN(7) {
		case 0, 1:
			d.zones = toggle(d.zones, fmt.Sprint("z", random.IntN(6)))
		case 2:
			random.Shuffle(len(d.zones), func(i, j int) { d.zones[i], d.zones[j] = d.zones[j], d.zones[i] })
			slices.Reverse(d.pool)
		case 3:
			d.tiers[tier] = u.spans[random.IntN(len(u.spans))]
		case 4:
			delete(d.tiers, tier)
		case 5:
			if pool := toggle(d.pool, blocks[random.IntN(len(blocks))]); len(pool) > 0 {
				d.pool = pool
			}
		case 6:
			d.reserved = toggle(d.reserved, span{2 * 17 * random.IntN(7), 2})
		}
	}
	return d
}

// arguments writes the design. Each element and argument passes through hide, which may make it unknown.
func (d design) arguments(u universe, hide func(word, unknown string) string) arguments {
	var pool, reserved, zones, tiers []string
	for _, block := range d.pool {
		pool = append(pool, hide(u.prefix(block), "?"))
	}
	for _, block := range d.reserved {
		reserved = append(reserved, hide(u.prefix(block), "?"))
	}
	for _, zone := range d.zones {
		zones = append(zones, hide(zone, "?"))
	}
	for _, tier := range slices.Sorted(maps.Keys(d.tiers)) {
		tiers = append(tiers, tier+"="+hide(fmt.Sprint(u.length(d.tiers[tier])), "?"))
	}
	whole := func(words []string) string { return hide(strings.Join(words, " "), "??") }
	return arguments{
		cloud: hide("", "?"), pool: whole(pool), reserved: whole(reserved), zones: whole(zones), tiers: whole(tiers), existing: whole(nil),
	}
}

// wanted returns the size of each subnet.
func (d design) wanted() map[string]int {
	wanted := map[string]int{}
	for tier, size := range d.tiers {
		if len(d.zones) == 0 {
			wanted[tier] = size
		}
		for _, zone := range d.zones {
			wanted[tier+"/"+zone] = size
		}
	}
	return wanted
}

func (d design) holds(s span) bool {
	return slices.ContainsFunc(d.pool, func(b span) bool { return b.first <= s.first && s.first+s.count <= b.first+b.count })
}

// hasRoom needs no search. Subnets fit exactly if, for each size, the empty aligned slots of that size have as many
// cells as the subnets of that size and larger.
func (d design) hasRoom(used *cells, sizes []int) bool {
	for _, size := range sizes {
		spare := 0
		for first := 0; first < len(used); first += size {
			if slot := (span{first, size}); d.holds(slot) && used.empty(slot) {
				spare += size
			}
		}
		for _, other := range sizes {
			if other >= size {
				spare -= other
			}
		}
		if spare < 0 {
			return false
		}
	}
	return true
}

// checkStep compares a plan with the model. It returns the code of the plan's error, or "applied".
func checkStep(t *testing.T, u universe, d design, state subnets.State, result subnets.Result) string {
	t.Helper()
	var reserved, allocated, listedFree cells
	for _, block := range d.reserved {
		reserved.mark(block)
	}
	used, wanted, outcome := reserved, d.wanted(), "applied"
	var newSizes []int
	for _, stored := range state {
		used.mark(u.span(stored))
	}
	survives := func(key string) bool { return state[key].IsValid() && u.span(state[key]).count == wanted[key] }
	for key, size := range wanted {
		switch {
		case !survives(key):
			newSizes = append(newSizes, size)
		case !d.holds(u.span(state[key])):
			outcome = string(network.CodeCIDROutside)
		case !reserved.empty(u.span(state[key])) && outcome == "applied":
			outcome = string(network.CodeCIDROverlap)
		}
	}
	if outcome == "applied" && !d.hasRoom(&used, newSizes) {
		outcome = string(subnets.CodeNoRoom)
	}
	for key := range state {
		if len(d.zones) == 0 && strings.Contains(key, "/") {
			outcome = string(subnets.CodeZonesDropped)
		}
	}
	if failed := result.Diagnostics.HasErrors(); failed != (outcome != "applied") || failed && string(result.Diagnostics[0].Code) != outcome {
		t.Fatalf("want %s, got %s", outcome, describe(result))
	} else if failed {
		return outcome
	}

	if len(result.Subnets) != len(wanted) {
		t.Fatalf("want %d subnets, got %s", len(wanted), describe(result))
	}
	for _, subnet := range result.Subnets {
		at := u.span(subnet.Range)
		switch {
		case at.count != wanted[subnet.Key] || !d.holds(at) || !allocated.empty(at):
			t.Fatalf("%s is of the wrong size, outside the pool or over another: %s", subnet.Key, describe(result))
		case survives(subnet.Key) && subnet.Range != state[subnet.Key]:
			t.Fatalf("%s moved from %s to %s", subnet.Key, state[subnet.Key], subnet.Range)
		case !survives(subnet.Key) && !used.empty(at):
			t.Fatalf("%s got %s, which is reserved or was in use", subnet.Key, subnet.Range)
		}
		allocated.mark(at)
	}
	for _, block := range result.Free.V {
		listedFree.mark(u.span(block))
	}
	for i, count := range listedFree {
		if free := d.holds(span{i, 1}) && allocated[i]+reserved[i] == 0; free != (count == 1) {
			t.Fatalf("cell %d is in %d free ranges: %s", i, count, describe(result))
		}
	}
	return outcome
}

// checkEarlyPlan demands that all that a plan with unknown arguments knows is the same once they are known.
func checkEarlyPlan(t *testing.T, early, final subnets.Result) {
	t.Helper()
	if early.Diagnostics.HasErrors() || final.Diagnostics.HasErrors() {
		if !final.Diagnostics.HasErrors() && early.Diagnostics[0].Code != subnets.CodeSubnetUndecided {
			t.Fatalf("only the early plan fails: %s", describe(early))
		}
		return
	}
	same := (!early.KeysKnown || len(early.Subnets) == len(final.Subnets)) && (early.Free.Unknown || slices.Equal(early.Free.V, final.Free.V))
	for i, subnet := range early.Subnets {
		known := final.Subnets[i]
		same = same && (subnet.Key == "" || subnet.Key == known.Key) && (!subnet.Range.IsValid() || subnet.Range == known.Range) &&
			(subnet.UsableAddresses == nil || subnet.UsableAddresses.Cmp(known.UsableAddresses) == 0)
	}
	if !same {
		t.Fatalf("at plan: %s\nat apply: %s", describe(early), describe(final))
	}
}

func TestRandomHistories(t *testing.T) {
	universes := []universe{
		{netip.MustParseAddr("10.0.0.0"), 2, []int{1, 2, 4, 8, 16, 32}},
		{netip.MustParseAddr("2001:db8::"), 7, []int{1, 16}},
	}
	outcomes := map[string]int{}
	for seed := range uint64(24) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random, u := rand.New(rand.NewPCG(seed, 0)), universes[seed%2]
			current := design{pool: []span{{0, 64}}, tiers: map[string]int{}}
			var state subnets.State
			for range 300 {
				next := current.changed(random, u)
				request := next.arguments(u, func(word, _ string) string { return word }).request()
				result := subnets.Plan(request, state)
				outcome := checkStep(t, u, next, state, result)
				outcomes[outcome]++

				hidden := next.arguments(u, func(word, unknown string) string {
					if random.IntN(12) == 0 {
						return unknown
					}
					return word
				})
				checkEarlyPlan(t, subnets.Plan(hidden.request(), state), result)

				if outcome == "applied" {
					current, state = next, stateOf(result)
					again := subnets.Plan(request, state)
					if len(again.Diagnostics) > 0 || !maps.Equal(stateOf(again), state) || !slices.Equal(again.Free.V, result.Free.V) {
						t.Fatalf("applied: %s\nplanned again: %s", describe(result), describe(again))
					}
				}
			}
		})
	}
	if len(outcomes) != 5 || slices.Min(slices.Collect(maps.Values(outcomes))) < 50 {
		t.Errorf("the histories do not reach each outcome often: %v", outcomes)
	}
}
