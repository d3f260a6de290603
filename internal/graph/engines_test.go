package graph

import (
	"flag"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

var seeds = flag.Uint64("seeds", 2, "how many generated trees to try on each engine")

var allEngines = []string{"terraform-1.5.7", "terraform-1.8.5", acctest.ReferenceTerraform, "opentofu-1.9.1",
	acctest.ReferenceTofu}

func onEngines(t *testing.T, names []string, test func(t *testing.T, engine acctest.Engine)) {
	t.Helper()
	t.Parallel()
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, acctest.Pinned(t, name))
		})
	}
}

var instanceKeys = regexp.MustCompile(`\[.*?\]`)

func planPairs(w *acctest.Workspace) map[pair]bool {
	found := map[pair]bool{}
	for then, reached := range w.Graph("-type=plan", " (expand)") {
		for first := range reached {
			found[pair{then, first}] = true
		}
	}
	return found
}

// applyPairs plans, and tells for each two resources that both change whether the apply would order all their instances.
func applyPairs(w *acctest.Workspace) map[pair]bool {
	// An instance without a change is in the graph if it has a condition to check.
	var changing []string
	for _, change := range w.SavedPlan().ResourceChanges {
		if !change.Change.Actions.NoOp() {
			changing = append(changing, strings.ReplaceAll(change.Address, `"`, `\"`))
		}
	}
	reached, ordered := w.Graph("-plan=tfplan", ""), map[pair]bool{}
	for _, then := range changing {
		for _, first := range changing {
			if !inOtherInstance(then, first) {
				blocks := pair{instanceKeys.ReplaceAllString(then, ""), instanceKeys.ReplaceAllString(first, "")}
				soFar, seen := ordered[blocks]
				ordered[blocks] = (soFar || !seen) && reached[then][first]
			}
		}
	}
	return ordered
}

// inOtherInstance reports whether two addresses lie in different instances of one module.
func inOtherInstance(a, b string) bool {
	as, bs := strings.Split(a, "."), strings.Split(b, ".")
	for i := range min(len(as), len(bs)) - 2 {
		if as[i] != bs[i] {
			return instanceKeys.ReplaceAllString(as[i], "") == instanceKeys.ReplaceAllString(bs[i], "")
		}
	}
	return false
}

func wantSamePairs(t *testing.T, got, want map[pair]bool) {
	t.Helper()
	all := maps.Clone(got)
	maps.Copy(all, want)
	for p := range all {
		if got[p] != want[p] {
			t.Errorf("%s waits for %s: guard says %t, the engine's graph %t", p.then, p.first, got[p], want[p])
		}
	}
}

// wantKept demands that the next apply keeps every proved order that it has a chance to break.
func wantKept(t *testing.T, w *acctest.Workspace, proved map[pair]bool) {
	t.Helper()
	tried := 0
	for p, ordered := range applyPairs(w) {
		if proved[p] {
			tried++
			if !ordered {
				t.Errorf("guard proves that %s waits for %s, but the apply does not keep it", p.then, p.first)
			}
		}
	}
	if t.Logf("the apply bears on %d of %d proved pairs", tried, len(proved)); tried == 0 {
		t.Error("nothing was tried")
	}
}

func graphOf(t *testing.T, w *acctest.Workspace) *Graph {
	t.Helper()
	kind := module.Terraform
	if w.Engine.Tofu {
		kind = module.OpenTofu
	}
	return load(t, w.Dir, TraitsOf(kind, w.Engine.Version.String()))
}

func TestConstructsEqualTheEnginesGraph(t *testing.T) {
	onEngines(t, allEngines, func(t *testing.T, engine acctest.Engine) {
		w := acctest.NewOn(t, engine, "")
		w.Copy("internal/graph/testdata/constructs", ".")
		if engine.AtLeast("1.9") {
			w.Copy("internal/graph/testdata/validation", ".")
		}
		if engine.Tofu {
			w.Copy("internal/graph/testdata/tofu", ".")
		}
		w.Init().OK()

		g, want := load(t, w.Dir, Traits{}), planPairs(w)
		got := map[pair]bool{}
		for _, then := range g.managed {
			for _, first := range g.managed {
				if p := (pair{then.address(), first.address()}); len(prove(t, g, p.rule())) == 0 {
					got[p] = true
				}
			}
		}
		wantSamePairs(t, got, want)
		proved, _ := pairs(graphOf(t, w))
		wantKept(t, w, proved)
	})
}

func TestGeneratedTreesAgreeWithTheEngines(t *testing.T) {
	onEngines(t, allEngines, func(t *testing.T, engine acctest.Engine) {
		// Each engine gets trees of its own, so that more are tried in the same time.
		offset := uint64(slices.IndexFunc(allEngines,
			func(name string) bool { return strings.HasSuffix(name, engine.Version.String()) })) * 1000
		for seed := offset; seed < offset+*seeds; seed++ {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				w := acctest.NewOn(t, engine, "")
				generate(seed, 40, engine.AtLeast("1.9")).writeTo(t, w.Dir)
				w.Init().OK()

				proved, drawn := pairs(graphOf(t, w))
				wantSamePairs(t, drawn, planPairs(w))
				wantKept(t, w, proved)
				w.Apply("tfplan").OK()
				w.Write("rev", "1")
				wantKept(t, w, proved)
			})
		}
	})
}

// Each of these is in the graph of the plan, and yet an apply on the named engine does not keep it.
func TestCaveatsAreReal(t *testing.T) {
	const first = "terraform_data.first"
	rows := map[string][]struct {
		pair
		why string
	}{
		"terraform-1.5.7": {
			{pair{"terraform_data.past_unchanged", first}, "Terraform 1.5 drops that"},
		},
		"terraform-1.8.5": {
			{pair{"guard_anchor.past_provider", first}, "from a provider configuration through a resource, at main.tf line"},
		},
		acctest.ReferenceTerraform: {
			{pair{"terraform_data.past_key", "terraform_data.two"}, "picks one instance by its key"},
		},
		acctest.ReferenceTofu: {
			{pair{"terraform_data.past_module", first}, "through a module as a whole"},
			{
				pair{"module.repeated.terraform_data.then", "module.repeated.terraform_data.first"},
				"in a module with count or for_each",
			},
		},
	}
	onEngines(t, slices.Sorted(maps.Keys(rows)), func(t *testing.T, engine acctest.Engine) {
		w := acctest.NewOn(t, engine, "")
		w.Copy("internal/graph/testdata/caveats", ".")
		w.Write("rev", "0")
		w.Apply().OK()
		w.Write("rev", "1")

		g, drawn, applied := graphOf(t, w), planPairs(w), applyPairs(w)
		for _, row := range rows[t.Name()[strings.LastIndex(t.Name(), "/")+1:]] {
			if ordered, bothChange := applied[row.pair]; ordered || !bothChange || !drawn[row.pair] {
				t.Errorf("%v: drawn is %t, both change is %t, ordered is %t", row.pair, drawn[row.pair], bothChange, ordered)
			}
			if failures := strings.Join(prove(t, g, row.rule()), "\n"); !strings.Contains(failures, row.why) {
				t.Errorf("%v: want a failure with %q, got %q", row.pair, row.why, failures)
			}
		}
	})
}
