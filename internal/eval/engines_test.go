package eval_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/treegen"
)

var (
	batches   = flag.Int("batches", 1, "how many plans of generated trees to compare with each engine")
	firstTree = flag.Uint64("first", 0, "the seed of the first generated tree")
)

// treesPerBatch share one plan, as starting an engine costs more than planning a tree.
const treesPerBatch = 50

// A tally counts what was compared.
type tally struct{ trees, failing, caught, instances, known, afterApply, undecided int }

func TestGeneratedTreesAgreeWithTheEngines(t *testing.T) {
	t.Parallel()
	for _, name := range []string{acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			engine, total := acctest.Pinned(t, name), &tally{}
			for batch := range uint64(*batches) {
				compareBatch(t, acctest.NewOn(t, engine, ""), *firstTree+batch*treesPerBatch, total)
			}
			t.Logf("%+v", *total)
			if total.caught*100 < total.failing*95 || total.failing == 0 || total.known == 0 || total.afterApply == 0 {
				t.Errorf("too few failures are caught, or too little was compared: %+v", *total)
			}
		})
	}
}

func compareBatch(t *testing.T, w *acctest.Workspace, firstSeed uint64, total *tally) {
	t.Helper()
	trees := map[string]acctest.Files{}
	for seed := firstSeed; seed < firstSeed+treesPerBatch; seed++ {
		name := fmt.Sprint("t", seed)
		trees[name] = treegen.Tree(seed, name, seed%2 == 1)
		trees[name].WriteTo(t, w.Dir)
	}
	refused := planWhatPasses(t, w, slices.Sorted(maps.Keys(trees)))
	planned := map[string]*tfjson.Change{}
	for _, change := range acctest.Decode[*tfjson.Plan](t, w.Run("show", "-json", "tfplan").OK().Stdout).ResourceChanges {
		planned[change.Address] = change.Change
	}

	for name := range trees {
		w.Write("main.tf", callsOf([]string{name}))
		tree, err := module.LoadWith(w.Dir, module.Options{Partial: true})
		acctest.Must(t, err)
		found := audit.Run(tree, audit.Request{})
		predictsFailure := found.HasErrors() ||
			slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Code == "unknown-instances" })
		total.trees++
		switch {
		case refused[name] != "":
			total.failing++
			if predictsFailure {
				total.caught++
			} else {
				t.Logf("%s is missed: %s", name, refused[name])
			}
		case predictsFailure:
			t.Errorf("%s plans, and guard reports %+v\n%v", name, found, trees[name])
		default:
			comparison{t, planned, total}.module(eval.Root(tree, eval.Options{}))
		}
	}
	if !t.Failed() && len(planned) > 0 {
		t.Errorf("guard lacks the instances %q", slices.Sorted(maps.Keys(planned)))
	}
}

func callsOf(names []string) string {
	var calls strings.Builder
	for _, name := range names {
		fmt.Fprintf(&calls, "module %q { source = \"./%[1]s\" }\n", name)
	}
	return calls.String()
}

var treeFolder = regexp.MustCompile(`\bt\d+/`)

// planWhatPasses leaves out the trees that fail until the rest plan, and returns an error of each that failed.
func planWhatPasses(t *testing.T, w *acctest.Workspace, names []string) (refused map[string]string) {
	t.Helper()
	refused = map[string]string{}
	// OpenTofu works out some local values while it installs, and refuses a tree there.
	for {
		w.Write("main.tf", callsOf(names))
		_, problem, failed := strings.Cut(w.Run("get", "-no-color").Output, "Error: ")
		if !failed {
			break
		}
		name := strings.TrimSuffix(treeFolder.FindString(problem), "/")
		if !slices.Contains(names, name) {
			t.Fatal(problem)
		}
		refused[name] = problem
		names = slices.DeleteFunc(names, func(other string) bool { return other == name })
	}
	for {
		before, result := len(refused), w.Run("plan", "-json", "-out=tfplan")
		for _, found := range result.Diagnostics() {
			if found.Severity == tfjson.DiagnosticSeverityError && found.Range != nil {
				// A default that fails a validation has no place, and the detail then has that of the rule.
				name := strings.TrimSuffix(treeFolder.FindString(found.Range.Filename+" "+found.Detail), "/")
				refused[name] = fmt.Sprintf("%s:%d %s: %s", found.Range.Filename, found.Range.Start.Line, found.Summary, found.Detail)
			}
		}
		if len(refused) == before {
			result.OK()
			return refused
		}
		names = slices.DeleteFunc(names, func(name string) bool { return refused[name] != "" })
		w.Write("main.tf", callsOf(names))
	}
}

// A comparison removes each instance that it has compared from planned.
type comparison struct {
	t       *testing.T
	planned map[string]*tfjson.Change
	total   *tally
}

func (c comparison) module(scope *eval.Scope) {
	for symbol, block := range scope.Module.Config.Resources {
		for _, instance := range c.instances(scope, symbol, &block.Block) {
			address := scope.AddressOf(symbol.String()) + instance.Key.String()
			change := c.planned[address]
			if change == nil {
				c.t.Errorf("the plan lacks %s", address)
				continue
			}
			delete(c.planned, address)
			c.total.instances++
			after, _ := change.After.(map[string]any)
			unknown, _ := change.AfterUnknown.(map[string]any)
			c.value(address+".input", instance.Argument(block.Arguments["input"]).Value, after["input"], unknown["input"])
		}
	}
	for _, child := range scope.Module.Children {
		for _, instance := range c.instances(scope, addrs.Symbol{Kind: addrs.ModuleCall, Name: child.Call.Name}, &child.Call.Block) {
			c.module(instance.Module(child))
		}
	}
}

func (c comparison) instances(scope *eval.Scope, symbol addrs.Symbol, block *module.Block) []*eval.Instance {
	expansion := scope.Instances(block)
	if !expansion.Known {
		c.t.Errorf("guard does not know the instances of %s: %+v", scope.AddressOf(symbol.String()), expansion.Causes())
	}
	return expansion.Instances
}

// value compares with a plan's JSON, which has no types. isUnknown has the same shape, with true at the unknown parts.
func (c comparison) value(address string, got *eval.Value, planned, isUnknown any) {
	switch {
	case got.IsWhollyKnown():
		c.total.known++
		var decoded any
		encoded, err := ctyjson.SimpleJSONValue{Value: got.Value}.MarshalJSON()
		if err != nil || json.Unmarshal(encoded, &decoded) != nil || !reflect.DeepEqual(decoded, planned) ||
			strings.Contains(fmt.Sprint(isUnknown), "true") {
			c.t.Errorf("%s is %#v, and the plan has %v with the unknown parts %v", address, got.Value, planned, isUnknown)
		}
	case !got.IsKnown() && !got.IsAfterApply():
		c.total.undecided++
	case !got.IsKnown():
		c.total.afterApply++
		if isUnknown != true {
			c.t.Errorf("%s is known only after apply, and the plan has %v", address, planned)
		}
	case isUnknown == true:
		c.t.Errorf("%s is partly known, and the plan has it as unknown", address)
	case !got.Type().IsSetType():
		elements := got.Elements()
		i := 0
		for key := range got.Value.Elements() {
			c.value(fmt.Sprintf("%s[%#v]", address, key), elements[i], partOf(planned, key, i), partOf(isUnknown, key, i))
			i++
		}
	}
}

func partOf(whole any, key cty.Value, index int) any {
	if list, isList := whole.([]any); isList && index < len(list) {
		return list[index]
	}
	if object, isObject := whole.(map[string]any); isObject && key.Type() == cty.String {
		return object[key.AsString()]
	}
	return nil
}
