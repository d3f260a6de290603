package moves_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

var batches = flag.Int("batches", 1, "how many applies of generated configurations to refactor with each engine")

// scenesPerBatch share one configuration, as starting an engine costs more than planning a scene.
const scenesPerBatch = 16

// A block is a module call, or a resource. It has an instance for each item, or one if there are none.
type block struct {
	name     string
	isModule bool
	// in is nil for a block of the root module.
	in    *block
	items []string
	isMap bool
	// input is the text that tells a resource from others, or makes it a twin.
	input string
	// follower names a resource with as many instances, which differ only in what they refer to. It can be empty.
	follower string
}

// isPlain reports whether the module has one instance, so that a block can move into it and stay the same.
func (b *block) isPlain() bool { return b == nil || b.items == nil && b.in.isPlain() }

func (b *block) isIn(outer *block) bool { return b != nil && (b == outer || b.in.isIn(outer)) }

// A scene is some blocks whose names begin with its seed. Those of every other seed have twins.
type scene struct {
	*rand.Rand

	seed   uint64
	names  int
	blocks []*block
}

func (s *scene) name() string {
	s.names++
	return fmt.Sprintf("s%d_%d", s.seed, s.names)
}

func (s *scene) anyModule(fits func(*block) bool) *block {
	choices := []*block{nil}
	for _, b := range s.blocks {
		if b.isModule && fits(b) {
			choices = append(choices, b)
		}
	}
	return choices[s.IntN(len(choices))]
}

func newScene(seed uint64) *scene {
	s := &scene{Rand: rand.New(rand.NewPCG(seed, 0)), seed: seed}
	for i := range 6 {
		b := &block{name: s.name(), isModule: i < 2, in: s.anyModule(func(*block) bool { return true }), isMap: s.IntN(4) == 0}
		if s.IntN(2) == 0 {
			b.items = []string{"x", "y"}[:1+s.IntN(2)]
		}
		if b.input = fmt.Sprintf(`"${var.within}/%s/ITEM"`, b.name); !b.isModule && seed%2 == 1 && s.IntN(2) == 0 {
			b.input = fmt.Sprintf(`"twin-%d"`, seed)
		}
		if !b.isModule && s.IntN(3) == 0 {
			b.follower = s.name()
		}
		s.blocks = append(s.blocks, b)
	}
	return s
}

func (s *scene) refactor() {
	for range 1 + s.IntN(5) {
		switch b := s.blocks[s.IntN(len(s.blocks))]; s.IntN(3) {
		case 0:
			if b.name = s.name(); b.follower != "" {
				b.follower = s.name()
			}
		case 1:
			b.isMap = !b.isMap
		default:
			if b.in.isPlain() {
				b.in = s.anyModule(func(to *block) bool { return to.isPlain() && !to.isIn(b) })
			}
		}
	}
}

func folderOf(mod *block) string {
	if mod == nil {
		return "."
	}
	return folderOf(mod.in) + "/" + mod.name
}

func (s *scene) addTo(all acctest.Files) {
	for _, b := range s.blocks {
		repetition, item, key := "", "", ""
		if list := `["` + strings.Join(b.items, `", "`) + `"]`; b.items != nil && b.isMap {
			repetition, item, key = "for_each = toset("+list+")", "${each.key}", "[each.key]"
		} else if b.items != nil {
			repetition, item, key = fmt.Sprint("count = ", len(b.items)), "${"+list+"[count.index]}", "[count.index]"
		}
		input, file := strings.Replace(b.input, "ITEM", item, 1), folderOf(b.in)+"/main.tf"
		if !b.isModule {
			all[file] += resource(b.name, repetition, "input = "+input)
		} else {
			if b.items == nil {
				input = "var.within"
			}
			all[file] += fmt.Sprintf("module %q {\nsource = \"./%[1]s\"\n%s\nwithin = %s\n}\n", b.name, repetition, input)
			all[folderOf(b)+"/main.tf"] += within
		}
		if b.follower != "" {
			all[file] += resource(b.follower, repetition, "triggers_replace = terraform_data."+b.name+key+".id")
		}
	}
}

const within = "variable \"within\" { default = \"\" }\n"

func writeScenes(t *testing.T, w *acctest.Workspace, scenes []*scene) {
	t.Helper()
	all := acctest.Files{"./main.tf": within}
	for _, s := range scenes {
		s.addTo(all)
	}
	all.WriteTo(t, w.Dir)
	w.Init().OK()
}

func TestRandomRefactoringsAreUndone(t *testing.T) {
	t.Parallel()
	for n, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			for batch := range *batches {
				refactorBatch(t, acctest.NewOn(t, acctest.Pinned(t, engine), ""), uint64((2*batch+n)*scenesPerBatch))
			}
		})
	}
}

func refactorBatch(t *testing.T, w *acctest.Workspace, firstSeed uint64) {
	t.Helper()
	w.ChooseEngine()
	var scenes []*scene
	for seed := firstSeed; seed < firstSeed+scenesPerBatch; seed++ {
		scenes = append(scenes, newScene(seed))
	}
	writeScenes(t, w, scenes)
	w.Apply().OK()
	for _, s := range scenes {
		s.refactor()
	}
	writeScenes(t, w, scenes)
	w.Plan("-out=tfplan").Changes()
	written := appendBlocks(w)

	moved := 0
	hasTwins := regexp.MustCompile(`s\d*[13579]_`)
	for _, change := range w.SavedPlan().ResourceChanges {
		before, _ := change.Change.Before.(map[string]any)
		after, _ := change.Change.After.(map[string]any)
		differs := func(name string) bool { return after[name] != nil && !reflect.DeepEqual(before[name], after[name]) }
		if change.PreviousAddress != "" {
			moved++
		}
		if change.PreviousAddress != "" && slices.ContainsFunc([]string{"input", "triggers_replace"}, differs) {
			t.Errorf("%s is paired with %s", change.PreviousAddress, change.Address)
		}
		if !change.Change.Actions.NoOp() && !hasTwins.MatchString(change.Address) {
			t.Errorf("%s has the actions %v", change.Address, change.Change.Actions)
		}
	}
	if moved == 0 || t.Failed() {
		t.Fatalf("%d objects are moved by:\n%s", moved, written.Output)
	}
	t.Logf("%d blocks move %d objects", written.Count("moved {"), moved)
}
