package patch

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

var seeds = flag.Uint64("seeds", 3, "how many generated trees to try on each engine")

// A generator makes module trees of local and downloaded modules, some of them repeated, in JSON or sharing a folder.
type generator struct {
	*rand.Rand

	hosts *acctest.ModuleHosts
	count int
}

// module writes a module into a package's files. Each part can refer to those before it, so there is no cycle.
func (g *generator) module(files acctest.Files, dir string, depth int, downloaded bool) {
	values := []string{"var.in", "null"}
	pick := func() string { return values[g.IntN(len(values))] }
	var body, source string
	for i := range 2 + g.IntN(3) {
		if depth == 0 || i == 0 || g.IntN(3) == 0 {
			body += fmt.Sprintf("resource \"terraform_data\" \"r%d\" { input = %s }\n", i, pick())
			values = append(values, fmt.Sprintf("terraform_data.r%d.id", i))
			continue
		}
		g.count++
		switch name := fmt.Sprint("m", g.count); {
		case source != "" && g.IntN(2) == 0:
			// This call has the source of the one before.
		case g.IntN(2) == 0:
			source = "./" + name
			g.module(files, path.Join(dir, name), depth-1, downloaded)
		default:
			packed := acctest.Files{}
			g.module(packed, ".", depth-1, true)
			source = g.hosts.Archive(name+".zip", packed)
		}
		repetition := g.IntN(3)
		meta, key := []string{"", "count = 2", `for_each = toset(["a"])`}[repetition], []string{"", "[0]",
			`["a"]`}[repetition]
		if name := fmt.Sprint("c", i); repetition == 0 && g.IntN(2) == 0 {
			files[path.Join(dir, name+".tf.json")] = fmt.Sprintf(`{"module": {%q: {"source": %q, "in": %q}}}`, name,
				source, "${"+pick()+"}")
		} else {
			body += call(name, source, meta, "in = "+pick())
		}
		values = append(values, fmt.Sprintf("module.c%d%s.out", i, key))
		if downloaded && g.IntN(3) == 0 {
			values = append(values, fmt.Sprintf("module.c%d", i))
		}
	}
	files[path.Join(dir, "main.tf")] = body + "variable \"in\" { default = null }\noutput \"out\" { value = " +
		pick() + " }\n"
}

// withEdges returns all that each resource reaches once the edges, from then to first, are added.
func withEdges(reached map[string]map[string]bool, edges [][2]string) map[string]map[string]bool {
	closed := map[string]map[string]bool{}
	for then, firsts := range reached {
		closed[then] = maps.Clone(firsts)
	}
	for _, edge := range edges {
		gained := maps.Clone(closed[edge[1]])
		gained[edge[1]] = true
		for then, firsts := range closed {
			if then == edge[0] || firsts[edge[0]] {
				maps.Copy(firsts, gained)
			}
		}
	}
	return closed
}

func TestGeneratedPatchesAddExactlyTheirEdges(t *testing.T) {
	t.Parallel()
	for offset, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		for seed := uint64(offset); seed < 2**seeds; seed += 2 {
			t.Run(fmt.Sprint(engine, " seed ", seed), func(t *testing.T) {
				t.Parallel()
				tryGeneratedPatches(t, acctest.NewOn(t, acctest.Pinned(t, engine), ""), seed)
			})
		}
	}
}

func tryGeneratedPatches(t *testing.T, w *acctest.Workspace, seed uint64) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), hosts: acctest.NewModuleHosts(t)}
	// Two calls of one download, around a random tree, make sure that there is something to patch.
	packed, files := acctest.Files{}, acctest.Files{"versions.tf": acctest.RequiredProviders}
	g.module(packed, ".", 2, true)
	g.module(files, ".", 2, false)
	files["twice.tf"] = call("one", "./twice") + call("two", "./twice")
	files["twice/main.tf"] = call("p", g.hosts.Archive("p.zip", packed)) + `resource "terraform_data" "own" {}`
	files.WriteTo(t, w.Dir)
	w.Apply().OK()

	graph := func() map[string]map[string]bool { return w.Graph("-type=plan", " (expand)") }
	authored := graph()
	all := slices.Sorted(maps.Keys(authored))
	tree, err := module.Load(w.Dir)
	acctest.Must(t, err)
	var downloaded []string
	for _, mod := range tree.Modules {
		for symbol := range mod.Config.Resources {
			if mod.InPackage() {
				downloaded = append(downloaded, mod.AddressOf(symbol))
			}
		}
	}
	slices.Sort(downloaded)

	for applied := 0; applied < 3; {
		var blocks string
		var edges [][2]string
		for i := range 1 + g.IntN(4) {
			then, first := downloaded[g.IntN(len(downloaded))], all[g.IntN(len(all))]
			if then == first {
				continue
			}
			blocks += patchBlock(fmt.Sprint("p", i), fmt.Sprintf("targets = [%q]", then), fmt.Sprintf("after = [%q]", first))
			edges = append(edges, [2]string{then, first})
			if inSecondCall := strings.NewReplacer("module.one.", "module.two."); g.IntN(2) == 0 &&
				inSecondCall.Replace(then) != inSecondCall.Replace(first) {
				blocks += patchBlock(fmt.Sprint("q", i), fmt.Sprintf("targets = [%q]", inSecondCall.Replace(then)),
					fmt.Sprintf("after = [%q]", inSecondCall.Replace(first)))
				edges = append(edges, [2]string{inSecondCall.Replace(then), inSecondCall.Replace(first)})
			}
		}
		w.Write("patches.tf", blocks)
		before, want := snapshot(t, w.Dir), withEdges(authored, edges)
		if slices.ContainsFunc(all, func(address string) bool { return want[address][address] }) {
			_, found := Apply(t.Context(), Request{WorkDir: w.Dir})
			wantDiagnostic(t, found, CodeCycle)
			wantFiles(t, w.Dir, before, "after a cycle")
			continue
		}

		result, _ := mustApply(t, w.Dir)
		if diff := cmp.Diff(want, graph()); diff != "" {
			t.Fatalf("the engine's graph differs (-want +got):\n%s\n%s\n%s", diff, blocks, result.Diff())
		}
		if applied++; applied == 1 {
			w.Plan().NoChanges().Hides("Warning")
		}
		patched := snapshot(t, w.Dir)
		if again, _ := mustApply(t, w.Dir); again.Changed {
			t.Error("a second run wrote something")
		}
		wantFiles(t, w.Dir, patched, "after a second run")
		mustUndo(t, w.Dir)
		wantFiles(t, w.Dir, before, "after undo")
	}
}
