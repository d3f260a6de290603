package terragrunt

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module/source"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
)

// A Source is where a unit's module is. It is zero if that is in the unit's own folder, and has only a place if guard
// cannot tell.
type Source struct {
	At hcl.Range
	// Dir is the folder of a local module.
	Dir string
	// Remote and Version are the source and the version that a module block would have for any other.
	Remote, Version string

	// isGuess is set where Dir is only one of the sources that the unit can have.
	isGuess bool
}

// subdir returns the folder of a remote module in its package, or "".
func (s Source) subdir() string { return source.Written(s.Remote).Subdir() }

func (c *config) source() Source {
	settings := c.single("terraform")
	value := settings.get("source")
	written, isKnown := text(value)
	switch isUnset := value.IsNull() || isKnown && written == ""; {
	case isUnset && c.gap() != nil:
		return Source{At: startOf(c.path)}
	case isUnset:
		return Source{}
	}
	from := Source{At: settings.rangeOf("source")}
	if !isKnown {
		// Many units take a release in production, and the folder beside them otherwise.
		setter := settings.setting("source")
		for _, branch := range branchesOf(setter.Body.Attributes["source"].Expr) {
			if written, isKnown := text(setter.in.scope.Evaluate(branch).Value); isKnown && !from.isGuess {
				from.Dir = c.folderOf(written)
				from.isGuess = from.Dir != ""
			}
		}
		effect := "Its module is not audited."
		if from.isGuess {
			effect = "Only the local module that it can name is audited."
		}
		c.undecidedBy(value, from.At, "the unit's source", effect)
		return from
	}
	from.Dir = c.folderOf(written)
	switch registry, err := url.Parse(written); {
	case from.Dir != "":
	case strings.HasPrefix(written, ".") || filepath.IsAbs(written):
		c.undecided(from.At, "Guard cannot find the unit's source\nThere is no such folder, so its module is not audited.")
	case err == nil && registry.Scheme == "tfr":
		from.Remote, from.Version = strings.Trim(registry.Host+registry.Path, "/."), registry.Query().Get("version")
	default:
		from.Remote = written
	}
	return from
}

// folderOf returns the real path of a local source, or "". A double slash in it only says how much Terragrunt copies.
func (c *config) folderOf(written string) string {
	path, _, _ := strings.Cut(strings.TrimPrefix(written, "file://"), "?")
	if dir := module.Absolute(c.base(), path); c.isFolder(dir) {
		return host.RealPath(c.files, dir)
	}
	return ""
}

// branchesOf returns the results that a conditional expression chooses from.
func branchesOf(expr hclsyntax.Expression) []hclsyntax.Expression {
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return branchesOf(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return branchesOf(expr.Wrapped)
	case *hclsyntax.ConditionalExpr:
		return slices.Concat(branchesOf(expr.TrueResult), branchesOf(expr.FalseResult))
	}
	return []hclsyntax.Expression{expr}
}
