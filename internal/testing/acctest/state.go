package acctest

import (
	"encoding/json"
	"reflect"
)

// Output decodes a root output from the state file.
func Output[T any](w *Workspace, name string) T {
	w.t.Helper()
	return Decode[T](w.t, w.outputJSON(name))
}

// WantOutput demands that a root output equals the given JSON.
func (w *Workspace) WantOutput(name, wantJSON string) {
	w.t.Helper()
	if got := w.outputJSON(name); !reflect.DeepEqual(Decode[any](w.t, got), Decode[any](w.t, wantJSON)) {
		w.t.Errorf("output %s is %s, want %s", name, got, wantJSON)
	}
}

func (w *Workspace) outputJSON(name string) string {
	w.t.Helper()
	state := Decode[struct {
		Outputs map[string]struct{ Value json.RawMessage }
	}](w.t, w.Read("terraform.tfstate"))
	output, stored := state.Outputs[name]
	if !stored {
		w.t.Fatalf("the state has no output %s", name)
	}
	return string(output.Value)
}
