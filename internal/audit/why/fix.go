package why

import (
	"fmt"
	"slices"
	"strings"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/graph"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// fixFor says how to keep the order of a hold without its harm. If there is code to paste, the advice ends with the
// sentence that introduces it.
func (t *Tracer) fixFor(of *effect) (advice, fix string) {
	if of.Held == nil {
		return "Use the resource's own attributes in place of the data source. If the data source does not need the " +
			"resource to exist, pass the value through a local value, and remove any depends_on.", ""
	}
	for _, count := range of.counts {
		if data := count.data(); !isIndependent(data) {
			return fmt.Sprintf("No fix is safe until you decide on %s, at %s. If it does not read what the depends_on waits for, "+
				"order the resources in another way, and remove the depends_on. If it does, pass the module the values "+
				"instead, or apply in two steps.", data.Address(), diag.Place(data.Config().Range)), ""
		}
	}

	order := t.Graph().OrderOf(of.Held)
	var staying []eval.Block
	for _, mod := range t.Tree.Modules {
		if mod == of.Held || strings.HasPrefix(mod.Address, of.Held.Address+".") {
			for _, symbol := range mod.Config.Symbols(addrs.Data) {
				if data := (eval.Block{Module: mod, Symbol: symbol}); !isIndependent(data) {
					staying = append(staying, data)
				}
			}
		}
	}
	if of.Held.InPackage() {
		return t.patchInstead(of.Held, order, staying)
	}
	return t.inputInstead(of.Held, order, staying)
}

// entriesOf names what the depends_on of a module's call names, as in "module.a or aws_vpc.b".
func entriesOf(held *module.Module) string { return diag.Choices(entryNames(held)) }

// entryNames returns the entries of the depends_on of a module's call, as an expression can have them.
func entryNames(held *module.Module) []string {
	var names []string
	for _, reference := range held.Call.Arguments["depends_on"].References {
		name := reference.String()
		if called := held.Parent.Child(reference.Name); reference.Output != "" && called != nil &&
			called.Call.Repetition == module.Single && called.Config.Outputs[reference.Output] != nil {
			name += "." + reference.Output
		}
		names = append(names, name)
	}
	return slices.Compact(names)
}

func (t *Tracer) patchInstead(held *module.Module, order graph.Order, staying []eval.Block) (advice, fix string) {
	var targets []string
	if order.HasResources {
		targets = append(targets, held.Address)
	}
	targets = append(targets, lists.Map(staying, eval.Block.Address)...)
	var own []eval.Block
	for _, reader := range order.Readers {
		if reader.Module.InPackage() {
			targets = append(targets, reader.Address())
		} else {
			own = append(own, reader)
		}
	}
	advice = adviseOnReaders(held, own)
	if len(targets) == 0 {
		return advice + "Nothing in the module needs the order, so remove the depends_on.", ""
	}

	if held.Parent.InPackage() {
		return "The depends_on is in a downloaded module. Pass that module the values that its data sources look up, " +
			"or change it with the diff of a guard_patch.", ""
	}

	name := strings.ReplaceAll(strings.ReplaceAll(held.Address, "module.", ""), ".", "_") + "_order"
	lines := []string{
		fmt.Sprintf(`data "guard_patch" %q {`, name), "  targets = " + listLiteral(targets), "  after   = " + listLiteral(order.After), "}",
	}
	if t.Tree.Root.Config.ProviderSources["guard"] == "" {
		advice += "The root module needs guard in its required_providers. "
	}
	return advice + "To keep the order without deferring what need not wait, remove the depends_on, " +
		"add this to the root module, and run guard init:", strings.Join(lines, "\n")
}

// listLiteral writes addresses, which hold nothing that HCL would read as a template.
func listLiteral(addresses []string) string {
	if len(addresses) <= 2 {
		return "[" + strings.Join(diag.Quoted(addresses), ", ") + "]"
	}
	return "[\n    " + strings.Join(diag.Quoted(addresses), ",\n    ") + ",\n  ]"
}

func (t *Tracer) inputInstead(held *module.Module, order graph.Order, staying []eval.Block) (advice, fix string) {
	entries := strings.Join(entryNames(held), ", ")
	inputs := t.Graph().NarrowestInputs(held)
	advice = adviseOnReaders(held, order.Readers)
	if !order.HasResources && len(staying) == 0 {
		return advice + "Nothing in the module needs the order, so remove the depends_on.", ""
	}
	if len(inputs) == 0 || len(staying) > 0 || module.IsJSON(held.Call.Range.Filename) {
		waiting := "its resources"
		if len(staying) > 0 {
			waiting += " and " + list(lists.Map(staying, eval.Block.Address))
		}
		return advice + fmt.Sprintf("To keep the order without deferring the others, give the module a variable named after, "+
			"give %s depends_on = [var.after], and replace this line with after = [%s].", waiting, entries), ""
	}

	var lines []string
	for _, name := range inputs {
		value := held.Config.Variables[name].Arguments["default"].SafeText()
		if given := held.Call.Inputs[name]; given != nil {
			value = given.SafeText()
		}
		if value == "" {
			value = "VALUE"
			advice += fmt.Sprintf("Below, VALUE stands for what %s is now. ", name)
		}
		lines = append(lines, fmt.Sprintf("%s = [%s, %s][0]", name, value, entries))
	}
	return advice + "To keep the order without deferring them, remove the depends_on, and set this in the module block:",
		strings.Join(lines, "\n")
}

// mostReaders bounds the advice. In a chain of modules, each depends_on can have all later resources as its readers.
const mostReaders = 10

// adviseOnReaders is for the user's own resources that wait only through an output of the module.
func adviseOnReaders(held *module.Module, readers []eval.Block) string {
	var advice strings.Builder
	for _, reader := range readers[:min(len(readers), mostReaders)] {
		how := "must be made to wait in another way"
		if reader.Module == held.Parent {
			how = fmt.Sprintf("needs depends_on = [%s] of its own", strings.Join(entryNames(held), ", "))
		}
		fmt.Fprintf(&advice, "%s, at %s, waits only through an output of the module, so it then %s. ",
			reader.Address(), diag.Place(reader.Config().Range), how)
	}
	if others := len(readers) - mostReaders; others > 0 {
		fmt.Fprintf(&advice, "The same holds for %s: change those above, and audit again before you remove the depends_on. ",
			diag.Count(others, "other resource"))
	}
	return advice.String()
}
