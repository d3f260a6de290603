package providers

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/lists"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
)

// A refusal is one of a provider's diagnostics, with the settings that it is about.
type refusal struct {
	plugin.Diagnostic

	text string
	// holder is the innermost block that the provider's path leads to. meant is the setting there, or nil if the
	// diagnostic has no path or is about something that is not set.
	holder *body
	meant  *setting
	// involved has the setting to blame first, then the others that the text names, as it does for a conflict.
	involved []*setting
	// culprit is the part of the first one's value that is refused, as far as that can be told.
	culprit *eval.Value
	// around has the nested blocks on the way to the holder.
	around []*setting
}

// understand works out what a diagnostic is about.
func understand(root *body, told plugin.Diagnostic) refusal {
	r := refusal{Diagnostic: told, holder: root, text: strings.TrimSpace(told.Summary)}
	if detail := strings.TrimSpace(told.Detail); detail != "" {
		r.text = strings.TrimSuffix(r.text, ".") + ": " + detail
	}
	rest := r.follow(told.Attribute.Cty())
	words := strings.FieldsFunc(r.text, func(letter rune) bool { return !isOfName(letter) })
	isNamed := func(s *setting) bool { return slices.Contains(words, s.name()) }
	isQuoted := func(value *eval.Value) bool {
		text, isText := eval.Text(value.Value)
		return isText && len(occurrences(r.text, text)) > 0
	}
	if r.meant != nil {
		// The protocol has no path to an element of a set, so there only the text tells which block and argument is meant.
		inside := slices.DeleteFunc(r.meant.all(), func(s *setting) bool { return s.attribute == nil || len(s.values) == 0 || !isNamed(s) })
		quoted := slices.IndexFunc(inside, func(s *setting) bool { return slices.ContainsFunc(s.values[0].Leaves(), isQuoted) })
		if r.involved = []*setting{r.meant}; quoted >= 0 || len(inside) == 1 {
			r.involved[0] = inside[max(quoted, 0)]
		}
	}
	for _, b := range slices.Compact([]*body{r.holder, root}) {
		for _, name := range slices.Sorted(maps.Keys(b.settings)) {
			if s := b.settings[name]; isNamed(s) && s != r.meant && !slices.Contains(r.around, s) {
				r.involved = append(r.involved, s)
			}
		}
	}
	if len(r.involved) > 0 && len(r.involved[0].values) > 0 {
		r.culprit = r.involved[0].values[0].Part(rest)
		if leaves := r.culprit.Leaves(); slices.ContainsFunc(leaves, isQuoted) {
			r.culprit = leaves[slices.IndexFunc(leaves, isQuoted)]
		}
	}
	return r
}

// follow sets holder, meant and around, and returns the rest of a path that goes on into the value of an argument.
func (r *refusal) follow(path cty.Path) cty.Path {
	for len(path) > 0 {
		step, _ := path[0].(cty.GetAttrStep)
		if r.meant, path = r.holder.settings[step.Name], path[1:]; r.meant == nil || r.meant.attribute != nil {
			return path
		}
		position := 0
		if r.meant.nested == nil || len(path) == 0 || r.meant.nested.Nesting == plugin.Set {
			return nil
		} else if index, isIndex := path[0].(cty.IndexStep); isIndex && index.Key.Type() == cty.Number {
			number, _ := index.Key.AsBigFloat().Int64()
			position, path = int(number), path[1:]
		}
		if len(path) == 0 || position < 0 || position >= len(r.meant.blocks) {
			return nil
		}
		r.holder, r.around = r.meant.blocks[position], append(r.around, r.meant)
	}
	return nil
}

// concerned returns all settings that the refusal may rest on. That is the whole body if it names none.
func (r refusal) concerned(root *body) []*setting {
	if len(r.involved) == 0 {
		return root.all()
	}
	var all []*setting
	for _, s := range r.involved {
		all = append(all, s.all()...)
	}
	return all
}

// reportRefusals makes one finding of the diagnostics about the same settings. A provider reports a conflict once from
// each side, and a name can be both too long and of the wrong letters.
func (a *auditor) reportRefusals(c *check) {
	groups := map[string][]refusal{}
	// A provider gives them in any order.
	for _, told := range slices.SortedFunc(slices.Values(c.told), func(a, b plugin.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Summary, b.Summary), cmp.Compare(a.Detail, b.Detail))
	}) {
		r := understand(c.body, told)
		places := []string{r.holder.at.String()}
		for _, s := range r.involved {
			places = append(places, s.at.String())
		}
		if slices.Sort(places); a.isNews(c, r.holder.at, told.Attribute.String()+r.text) {
			key := told.Severity + strings.Join(places, " ")
			groups[key] = append(groups[key], r)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		a.report(c, a.describe(c, groups[key]))
	}
}

func (a *auditor) describe(c *check, group []refusal) finding {
	first := group[0]
	path, at := strings.TrimSuffix(first.holder.path, "."), first.holder.at
	if len(first.involved) > 0 {
		path, at = first.involved[0].path, first.involved[0].at
	}
	found := finding{site: a.site(c, path, at), culprit: first.culprit, values: []*eval.Value{first.holder.context.Existence()}}
	for _, s := range first.concerned(c.body) {
		// Of the refused argument, only the refused part counts.
		if first.culprit == nil || s != first.involved[0] {
			found.values = append(found.values, s.values...)
		}
	}
	var paragraphs []string
	for _, r := range group {
		if text := c.printable(r); !slices.Contains(paragraphs, text) {
			paragraphs = append(paragraphs, text)
		}
	}
	detail := strings.Join(paragraphs, "\n\n")
	if first.IsError() {
		found.Diagnostic = diag.Errorf(CodeRefused, "The provider refuses %s\n%s", found.site.InWords(), detail).Of(path, "")
		found.doubt = c.doubtAbout(group)
	} else if found.Diagnostic = diag.Warningf(CodeDeprecated, "The provider warns of %s\n%s", found.site.InWords(), detail).Of(path, ""); c.module.InPackage() {
		found.doubt = rule.Doubt{AtMost: diag.Note}
	}
	return found
}

// A provider runs in an empty folder, with an empty home, so what it says of files need not hold in a plan.
var (
	// ofMachine matches the settings of a provider block whose validation can look at files.
	ofMachine = regexp.MustCompile(`credentials|file|path|bundle|cert`)
	// ofMissingFile matches the systems' words for a file that is not there, and the usual ones of providers.
	ofMissingFile = regexp.MustCompile(`(?i)no such file|cannot find the (file|path)|(file|path|directory)\b.*\b(not exist|not found)`)
)

// doubtAbout returns why the provider may accept in a plan what it has refused here.
func (c *check) doubtAbout(group []refusal) rule.Doubt {
	meant := group[0].meant
	if c.keyword == "provider" && (meant == nil || len(group[0].involved) > 1 || ofMachine.MatchString(meant.path)) ||
		slices.ContainsFunc(group, func(r refusal) bool { return ofMissingFile.MatchString(r.text) }) {
		return rule.Warning("the provider has run without your environment and your files")
	}
	if c.isInCheck() && !c.isInherent {
		return rule.Warning("a plan only warns of the data source of a check block")
	}
	// An argument that guard does not know can be null in a plan, which settles a conflict with it.
	asNull := func(s *setting) cty.Value {
		if !s.converted.IsKnown() && s.attribute.Optional && len(s.values) > 0 && !s.values[0].IsAfterApply() {
			return cty.NullVal(s.attribute.Type)
		}
		return s.converted
	}
	if c.isInherent || slices.ContainsFunc(group, func(r refusal) bool { return c.saysAgain(r, asNull) }) {
		return rule.Doubt{}
	}
	return rule.Warning("it rests on an argument that guard does not know, and that may be null")
}

// saysAgain reports whether the provider has the same diagnostic for the body with other values for some arguments.
// That costs nothing where they are the same, as the provider remembers its answers.
func (c *check) saysAgain(r refusal, argument func(*setting) cty.Value) bool {
	told, _ := c.ask(c.body.value(argument)) // Without an answer, it has not said it again.
	return slices.ContainsFunc(told, func(other plugin.Diagnostic) bool { return other.Summary == r.Summary && other.Detail == r.Detail })
}

// printable returns the provider's text without the values of the body.
//
// No search finds a secret that a provider has cut, encoded or put in other case. So where the body has one, the text
// is shown only if the provider says the very same when it is not told the secret.
func (c *check) printable(r refusal) string {
	all, meant := c.body.all(), c.body.all()
	if r.meant != nil {
		meant = r.meant.all()
	}
	withoutSecrets := func(s *setting) cty.Value {
		if s.isSecret() {
			return cty.UnknownVal(s.attribute.Type)
		}
		return s.converted
	}
	if slices.ContainsFunc(meant, (*setting).isSecret) && (r.meant != nil || len(r.Attribute.Steps) == 0) || !c.saysAgain(r, withoutSecrets) {
		return "Its message is not shown, as it could quote a sensitive or ephemeral value. A plan shows it."
	}
	names := lists.Map(all, (*setting).name)
	return withoutValues(r.text, textsOf(r.concerned(c.body)), textsOf(all), slices.Concat(names, r.holder.schema.Names()))
}

// textsOf returns the known strings and numbers in some settings.
func textsOf(settings []*setting) (texts []string) {
	for _, s := range settings {
		if s.attribute == nil {
			continue
		}
		for _, part := range cty.DeepValues(s.converted) {
			if text, isText := eval.Text(part); isText && part.Type() != cty.Bool {
				texts = append(texts, text)
			}
		}
	}
	return texts
}
