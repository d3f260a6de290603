package graph

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// files is a configuration by path.
type files map[string]string

func (f files) writeTo(t testing.TB, dir string) {
	t.Helper()
	for name, content := range f {
		acctest.Must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o750))
		acctest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
}

var callPattern = regexp.MustCompile(`module "(\w+)"(?: \{\s*source\s*= |: \{"source": )"(.+?)"`)

// install writes the files and a manifest, as init would. A source that is not local is found in the folder of its name.
func (f files) install(t testing.TB) string {
	t.Helper()
	type entry struct{ Key, Source, Dir string }
	entries := []entry{{Dir: "."}}
	byDir := map[string]string{}
	for name, content := range f {
		byDir[path.Dir(name)] += strings.ReplaceAll(content, `"module": {`, "module ")
	}
	for i := 0; i < len(entries); i++ {
		for _, call := range callPattern.FindAllStringSubmatch(byDir[entries[i].Dir], -1) {
			entries = append(entries, entry{strings.TrimPrefix(entries[i].Key+"."+call[1], "."), call[2],
				path.Join(entries[i].Dir, call[2])})
		}
	}
	manifest, err := json.Marshal(map[string][]entry{"Modules": entries})
	acctest.Must(t, err)

	dir := t.TempDir()
	f.writeTo(t, dir)
	files{".terraform/modules/modules.json": string(manifest)}.writeTo(t, dir)
	return dir
}

func load(t testing.TB, dir string, traits Traits) *Graph {
	t.Helper()
	tree, err := module.Load(dir)
	acctest.Must(t, err)
	return New(tree, traits)
}

func prove(t testing.TB, g *Graph, rule Rule) (messages []string) {
	t.Helper()
	proof, err := g.Prove(rule)
	acctest.Must(t, err)
	for _, failure := range proof.Failures {
		messages = append(messages, failure.Message())
	}
	return messages
}

// A pair says that then waits for first.
type pair struct{ then, first string }

func (p pair) rule() Rule { return Rule{First: []string{p.first}, Then: []string{p.then}} }

// pairs returns what Prove would pass, and what the graph has with its caveats.
func pairs(g *Graph) (proved, drawn map[pair]bool) {
	proved, drawn = map[pair]bool{}, map[pair]bool{}
	for _, then := range g.managed {
		reached := reachDrawn(g.edges, then.start)
		for _, first := range g.managed {
			if reached[first.done] {
				drawn[pair{then.address(), first.address()}] = true
			}
		}
	}
	g.eachBatch(g.managed, g.managed, func(offset int, waits []uint64) {
		for _, then := range g.managed {
			for i, first := range g.managed[offset:min(offset+batchSize, len(g.managed))] {
				if waits[then.start]&(1<<i) != 0 {
					proved[pair{then.address(), first.address()}] = true
				}
			}
		}
	})
	return proved, drawn
}
