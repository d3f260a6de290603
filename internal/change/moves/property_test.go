package moves_test

import (
	"flag"
	"maps"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

var batches = flag.Int("batches", 1, "how many applies of generated configurations to edit with each engine")

// scenesPerBatch share one configuration, as starting an engine costs more than planning a scene. They also get in
// each other's way there, as the changes of one pull request do.
const scenesPerBatch = 16

func forEachBatch(t *testing.T, test func(t *testing.T, w *acctest.Workspace, scenes []*scene)) {
	t.Helper()
	for n, engine := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			for batch := range *batches {
				w := acctest.NewOn(t, acctest.Pinned(t, engine), "")
				w.ChooseEngine()
				w.AddProvider("random")
				var scenes []*scene
				for i := range scenesPerBatch {
					scenes = append(scenes, newScene(uint64((2*batch+n)*scenesPerBatch+i)))
				}
				test(t, w, scenes)
			}
		})
	}
}

// writeScenes returns the objects of the configuration, by their addresses.
func writeScenes(t *testing.T, w *acctest.Workspace, scenes []*scene) map[string]owned {
	t.Helper()
	files, objects := acctest.Files{"./main.tf": within}, map[string]owned{}
	for _, s := range scenes {
		s.addTo(files)
		maps.Copy(objects, s.objects())
	}
	files.WriteTo(t, w.Dir)
	w.Init().OK()
	return objects
}

// editAndMove applies the scenes, edits each, and appends what guard moved prints. It fails if any object then
// reaches another owner, and returns the objects that the plan still changes.
func editAndMove(t *testing.T, w *acctest.Workspace, scenes []*scene, edit func(*scene)) map[string]owned {
	t.Helper()
	before := writeScenes(t, w, scenes)
	w.Apply().OK()
	for _, s := range scenes {
		edit(s)
	}
	after := writeScenes(t, w, scenes)
	w.Plan("-out=tfplan").Changes()
	written := appendBlocks(w)

	moved, movedSecrets, changed := 0, 0, map[string]owned{}
	for _, change := range w.SavedPlan().ResourceChanges {
		object, remains := after[change.Address]
		if !remains {
			continue
		}
		if !change.Change.Actions.NoOp() {
			changed[change.Address] = object
		}
		if change.PreviousAddress == "" {
			continue
		}
		if moved++; change.Type == "random_bytes" {
			movedSecrets++
		}
		if was := before[change.PreviousAddress]; was.owner != object.owner || was.owner == "" {
			t.Errorf("%s of %s goes to %s of %s", change.PreviousAddress, was.owner, change.Address, object.owner)
		}
	}
	if movedSecrets == 0 || t.Failed() {
		t.Fatalf("%d objects, %d of them secrets, are moved by:\n%s", moved, movedSecrets, written.Output)
	}
	t.Logf("%d blocks move %d objects, %d of them secrets. %d others change", written.Count("\nmoved {"), moved, movedSecrets, len(changed))
	return changed
}

func TestRandomRefactoringsAreUndone(t *testing.T) {
	t.Parallel()
	forEachBatch(t, func(t *testing.T, w *acctest.Workspace, scenes []*scene) {
		t.Helper()
		for address, object := range editAndMove(t, w, scenes, (*scene).refactor) {
			// Nothing tells twins apart, and the scenes with odd seeds have them.
			if object.scene.seed%2 == 0 {
				t.Errorf("%s is not kept", address)
			}
		}
	})
}

func TestNoObjectReachesAnotherOwner(t *testing.T) {
	t.Parallel()
	forEachBatch(t, func(t *testing.T, w *acctest.Workspace, scenes []*scene) {
		t.Helper()
		editAndMove(t, w, scenes, func(s *scene) {
			s.changeOwners()
			s.refactor()
		})
	})
}
