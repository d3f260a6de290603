package providers_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the property test")
	cases  = flag.Int("cases", 250, "the number of blocks that the property test breaks")
	oracle = flag.String("oracle", acctest.ReferenceTerraform, "the engine that the property test compares with")
)

// A breaker makes one case: a valid block, with up to two changes that may or may not break it.
type breaker struct {
	*rand.Rand

	name  string
	block *hclwrite.Block
	// beside has other blocks for the case's file, and values its lines of terraform.tfvars.
	beside, values string
}

func pick[T any](b *breaker, choices ...T) T { return choices[b.IntN(len(choices))] }

func raw(code string) hclwrite.Tokens { return hclwrite.Tokens{{Bytes: []byte(code)}} }

func (b *breaker) misspelt(name string) string {
	at := 1 + b.IntN(len(name)-1)
	return name[:at] + pick(b, "", "x") + name[at+1:]
}

// someValue returns a literal, or a variable that has it, or an attribute of another resource.
func (b *breaker) someValue(original string) string {
	value := pick(b, original, original, `""`, `"a"`, `"NOT valid!"`, `"7"`, `"`+strings.Repeat("long", 70)+`"`, "-1", "0", "1.5", "99999", "true",
		"null", "[]", `["a", "a"]`, "[null]", "[[1]]", "{}", `{ a = "b" }`, `{ a = [] }`)
	other := fmt.Sprintf("%s_%d", b.name, len(b.beside))
	switch b.IntN(4) {
	case 0:
		return value
	case 1:
		b.beside += fmt.Sprintf("resource \"random_id\" %q {\n  byte_length = 2\n}\n", other)
		return "random_id." + other + pick(b, ".hex", ".hx", ".keepers", ".byte_length", "", ".hex.a")
	}
	b.beside += fmt.Sprintf("variable %q {\n  sensitive = %t\n}\n", other, b.IntN(4) == 0)
	b.values += other + " = " + value + "\n"
	return "var." + other
}

func (b *breaker) change() {
	body := b.block.Body()
	for len(body.Blocks()) > 0 && b.IntN(2) == 0 {
		inner := pick(b, body.Blocks()...)
		if inner.Type() == "dynamic" || inner.Type() == "lifecycle" {
			break
		}
		if body = inner.Body(); b.IntN(4) == 0 {
			b.changeBlock(inner)
			return
		}
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(body.Attributes())), func(name string) bool { return name == "count" })
	if len(names) == 0 {
		return
	}
	name := pick(b, names...)
	switch labels := b.block.Labels(); b.IntN(12) {
	case 0:
		body.RenameAttribute(name, b.misspelt(name))
	case 1:
		body.RemoveAttribute(name)
	case 2:
		b.block.Body().SetAttributeRaw(pick(b, "id", "arn", "name", "name_prefix", "result", "self_link", "json"), raw(b.someValue(`"a"`)))
	case 3:
		// The prefix names the provider, which must stay one that is installed.
		b.block.SetLabels([]string{labels[0] + pick(b, "s", "_v2"), labels[1]})
	case 4:
		address := strings.TrimPrefix(b.block.Type()+".", "resource.") + strings.Join(labels, ".")
		if b.block.Body().GetAttribute("count") != nil {
			address += pick(b, "[0]", "[*]")
		}
		read := address + "." + pick(b, "id", name, b.misspelt(name), "id.a", name+"[0]")
		b.beside += fmt.Sprintf("locals {\n  %s_%d = %s\n}\n", b.name, len(b.beside), pick(b, read, "try("+read+", null)"))
	case 5:
		if b.block.Type() == "resource" && b.block.Body().FirstMatchingBlock("lifecycle", nil) == nil {
			b.block.Body().AppendNewBlock("lifecycle", nil).Body().SetAttributeRaw("ignore_changes", raw("["+pick(b, name, b.misspelt(name))+"]"))
		}
	default:
		original := strings.TrimSpace(string(body.GetAttribute(name).Expr().BuildTokens(nil).Bytes()))
		if strings.Contains(original, b.name) {
			original = "1"
		}
		body.SetAttributeRaw(name, raw(b.someValue(original)))
	}
}

// changeBlock renames a nested block, or makes it a dynamic one with none, one or two elements.
func (b *breaker) changeBlock(block *hclwrite.Block) {
	if b.IntN(4) == 0 {
		block.SetType(b.misspelt(block.Type()))
		return
	}
	content := block.Body().BuildTokens(nil).Bytes()
	block.SetLabels([]string{block.Type()})
	block.SetType("dynamic")
	for name := range block.Body().Attributes() {
		block.Body().RemoveAttribute(name)
	}
	for _, inner := range block.Body().Blocks() {
		block.Body().RemoveBlock(inner)
	}
	block.Body().SetAttributeRaw("for_each", raw(b.someValue(pick(b, "[]", "[1]", "[1, 2]"))))
	block.Body().AppendUnstructuredTokens(raw("content {\n" + string(content) + "}\n"))
}

var caseName = regexp.MustCompile(`case\d+`)

// TestBrokenBlocksFailAsInTheEngine puts each case in a file of its own, and all of them in one root module.
func TestBrokenBlocksFailAsInTheEngine(t *testing.T) {
	t.Parallel()
	w, valid := acctest.NewOn(t, acctest.Pinned(t, *oracle), ""), archive(t, "valid.txtar")
	test, values := "run \"plan\" { command = plan }\n", map[string]string{}
	for _, provider := range []string{"aws", "azurerm", "google", "random", "time", "tls"} {
		w.AddProvider(provider)
		test += fmt.Sprintf("mock_provider %q {}\n", provider)
	}
	w.Write("plan.tftest.hcl", test)
	written := map[string]string{}
	for i := range *cases {
		b := &breaker{Rand: rand.New(rand.NewPCG(*seed, uint64(i))), name: fmt.Sprint("case", i)}
		file, _ := hclwrite.ParseConfig([]byte(strings.Replace(valid[pick(b, slices.Sorted(maps.Keys(valid))...)], `"x"`, `"`+b.name+`"`, 1)), "", hcl.InitialPos)
		if b.block = file.Body().Blocks()[0]; b.IntN(3) == 0 {
			b.block.Body().SetAttributeRaw("count", raw(pick(b, "0", "1", "2")))
		}
		for range 1 + b.IntN(2) {
			b.change()
		}
		w.Write(b.name+".tf", string(file.Bytes())+b.beside)
		written[b.name], values[b.name] = string(file.Bytes())+b.beside+b.values, b.values
	}
	writeValues := func() { w.Write("terraform.tfvars", strings.Join(slices.Collect(maps.Values(values)), "")) }
	writeValues()
	w.Init().OK()

	byGuard, byValidate, byPlan := map[string]string{}, map[string]string{}, map[string]string{}
	for _, found := range errorsOfValidate(t, w) {
		byValidate[caseName.FindString(found.Range.Filename)] = found.Summary + "\n" + found.Detail
	}
	// A plan validates first, so the cases that fail there have to go.
	remove := func(name string) {
		delete(values, name)
		acctest.Must(t, os.Remove(filepath.Join(w.Dir, name+".tf")))
	}
	// All uses of one wrong name are one finding, so the audit shows the next of them only once the first has gone.
	for left := 0; left != len(values); writeValues() {
		left = len(values)
		for _, found := range w.Guard("audit", "-providers", "-format=json").Shows(`"unvalidated_resources": 0`).Findings() {
			name := caseName.FindString(fmt.Sprint(found.File, found.Trace))
			if found.Severity == "error" && byGuard[name] == "" {
				if byGuard[name] = found.Summary + "\n" + found.Detail; byValidate[name] != "" {
					remove(name)
				}
			}
		}
	}
	for name, message := range byValidate {
		if byGuard[name] == "" {
			t.Errorf("guard misses an error of validate: %s\n%s", message, written[name])
			remove(name)
		}
	}
	writeValues()
	for _, found := range errorsOfPlan(t, w) {
		byPlan[caseName.FindString(found.Range.Filename+found.Address)] = found.Summary + "\n" + found.Detail
	}
	for name, message := range byGuard {
		if byValidate[name]+byPlan[name] == "" {
			t.Errorf("a plan passes where guard has an error: %s\n%s", message, written[name])
		}
	}
	for name, message := range byPlan {
		if byGuard[name] == "" {
			t.Logf("only the plan finds: %s\n%s", message, written[name])
		}
	}
	t.Logf("of %d cases, validate refuses %d, a plan %d more, and guard %d", *cases, len(byValidate), len(byPlan), len(byGuard))
	if least := *cases / 10; min(len(byValidate), len(byPlan), *cases-len(byGuard)) < least {
		t.Errorf("each outcome needs %d cases", least)
	}
}
