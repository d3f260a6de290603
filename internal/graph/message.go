package graph

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
)

// A message is a summary line and paragraphs. The CLI wraps a line unless it is indented.
type message struct{ strings.Builder }

func (m *message) paragraph(format string, args ...any) {
	fmt.Fprintf(&m.Builder, "\n\n"+format, args...)
}

func (m *message) lines(lines ...string) { m.WriteString("\n  " + strings.Join(lines, "\n  ")) }

func (m *message) gap(found gap) {
	subject := found.unordered[0].address() + " does"
	if len(found.unordered) > 1 {
		subject = fmt.Sprintf("%s and %s do", found.unordered[0].address(),
			diag.Count(len(found.unordered)-1, "other resource"))
	}
	fmt.Fprintf(&m.Builder, "%s not wait for %s", subject,
		pick(len(found.first) == 1, found.first[0].address(), "all of first"))
	if len(found.unordered) == 1 && len(found.first) == 1 {
		return
	}

	if len(found.unordered) == 1 {
		m.paragraph("It does not wait for:")
		m.lines(addressesOf(found.first)...)
		return
	}
	m.paragraph("These do not wait:")
	for _, r := range found.unordered {
		missed := r.missed.address() + when(r.count > 1, fmt.Sprintf(" and %d more", r.count-1))
		m.lines(r.address() + when(len(found.first) > 1, " (for "+missed+")"))
	}
}

func describeOverlap(both []*resource) string {
	m := &message{}
	fmt.Fprintf(&m.Builder, `Both "first" and "then" match %s`, nameSome(both))
	m.paragraph("A resource cannot wait for itself. Narrow the patterns, so that only one side has:")
	m.lines(addressesOf(both)...)
	return m.String()
}

// edit writes one argument of a block, in the syntax of the block's file.
func (m *message) edit(header string, at hcl.Range, verb, name, native string, inJSON ...string) {
	m.paragraph("In %s at %s, %s:", header, diag.Place(at), verb)
	if !module.IsJSON(at.Filename) {
		m.lines(name + " = " + native)
		return
	}
	value := strings.Join(diag.Quoted(inJSON), ", ")
	m.lines(fmt.Sprintf("%q: %s", name, pick(name == "depends_on", "["+value+"]", value)))
}

func (m *message) dependsOn(header string, at hcl.Range, after []candidate) {
	m.edit(header, at, "add this to any depends_on that it has", "depends_on", "["+strings.Join(namesOf(after), ", ")+"]", namesOf(after)...)
}

// patch offers a guard_patch block, if all that must wait is in downloaded modules.
func (m *message) patch(base *scope, then, first []*resource) {
	if slices.ContainsFunc(then, func(r *resource) bool { return r.scope.installedBelow(base) == nil }) {
		return
	}
	targets, after := lists.Map(then, base.relativeAddress), lists.Map(first, base.relativeAddress)
	// Several blocks can advise at once, so the name comes from all that the patch does.
	_, target, _ := strings.Cut(then[0].symbol.Name, ".")
	name := fmt.Sprintf("%s_%04x", target, uint16(crc32.ChecksumIEEE(fmt.Append(nil, targets, after))))

	m.paragraph("To make only %s wait, add this to %s and run guard patch:",
		pronoun(then, "this resource", "these resources"), base.name())
	m.lines(fmt.Sprintf(`data "guard_patch" %q {`, name))
	if base.module.Installed.Dir != "." {
		m.lines("  dir     = path.module")
	}
	m.lines("  targets = ["+strings.Join(diag.Quoted(targets), ", ")+"]",
		"  after   = ["+strings.Join(diag.Quoted(after), ", ")+"]", "}")
}

func callHeader(call *module.Call) string { return fmt.Sprintf("module %q", call.Name) }

func resourceHeader(r *resource) string {
	resourceType, name, _ := strings.Cut(r.symbol.Name, ".")
	return fmt.Sprintf("resource %q %q", resourceType, name)
}

func nameSome(resources []*resource) string {
	return diag.Join(diag.AbridgedOf(resources, 1, "", (*resource).address), "and")
}

func pronoun(resources []*resource, one, several string) string {
	return pick(len(resources) == 1, one, several)
}

func when(condition bool, text string) string { return pick(condition, text, "") }

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}
