package zones

import (
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
)

// element returns the path of one element of a list argument.
func element(argument string, index int) cty.Path { return cty.GetAttrPath(argument).IndexInt(index) }

// pathText writes the path of an argument or of one of its elements, such as zones[1].
func pathText(path cty.Path) (text string) {
	for _, step := range path {
		switch step := step.(type) {
		case cty.GetAttrStep:
			text += step.Name
		case cty.IndexStep:
			text += "[" + step.Key.AsBigFloat().String() + "]"
		}
	}
	return text
}

// A reporter collects diagnostics. Each detail is a line, and empty ones are left out.
type reporter struct {
	diagnostics diag.Diagnostics
}

func (r *reporter) report(severity diag.Severity, code diag.Code, at cty.Path, summary string, details ...string) {
	detail := strings.Join(slices.DeleteFunc(details, func(line string) bool { return line == "" }), "\n")
	r.diagnostics = append(r.diagnostics, diag.Diagnostic{Code: code, Severity: severity, Summary: summary, Detail: detail, Path: at})
}

func (r *reporter) fail(code diag.Code, at cty.Path, summary string, details ...string) {
	r.report(diag.Error, code, at, summary, details...)
}

func (r *reporter) warn(code diag.Code, at cty.Path, summary string, details ...string) {
	r.report(diag.Warning, code, at, summary, details...)
}

func (r *reporter) invalid(at cty.Path, summary string, details ...string) {
	r.report(diag.Fatal, diag.CodeInvalidArgument, at, summary, details...)
}

// quote shows a zone, a region or an instance type, none of which is a secret, and truncates a long one.
func quote(text string) string {
	const longest = 80
	if len(text) > longest {
		return fmt.Sprintf("%.*q...", longest, text)
	}
	return fmt.Sprintf("%q", text)
}

// enumerate joins texts. Its limit leaves room for all regions of a cloud.
func enumerate(texts []string) string {
	return strings.Join(diag.Abridged(texts, 64, ""), ", ")
}
