// Package providers has each block judged by its provider, for the option -providers.
//
// Every block is judged twice. First as validate sees it, with all variables unknown: what fails there fails in any
// plan, even if the block has no instances. Then each instance is judged with the values that guard has worked out.
package providers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"golang.org/x/sync/errgroup"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/audit/rule"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/explain"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
)

// Bodies asks the providers. It does nothing unless the deployment has them.
var Bodies = &rule.Rule{
	Name:  "bodies",
	Doc:   "A resource, data, ephemeral or provider block does not fit its provider's schema, or the provider refuses it.",
	Reads: rule.AsPatched,
	Runs:  rule.WithoutPlan,
	Check: checkBodies,
}

// mostWaiting bounds the bodies that wait for an answer. It is high, so that the evaluation goes on while a provider starts.
const mostWaiting = 500

func checkBodies(pass *rule.Pass) {
	if !pass.HasProviders() {
		return
	}
	a := &auditor{pass: pass, inherent: map[complaint]bool{}, noted: map[explain.Place]bool{}, unavailable: map[string]bool{}}
	a.asking.SetLimit(mostWaiting)
	blocks := map[*module.Module][]*block{}
	for _, mod := range pass.Tree.Modules {
		blocks[mod] = slices.DeleteFunc(blocksOf(mod), func(b *block) bool { return !a.findSchema(b) })
		for _, b := range blocks[mod] {
			a.begin(&check{block: b, instance: pass.Root.Validating().Of(mod).Instances(b.written).Any(), isInherent: true})
		}
	}
	for scope := range pass.Root.Scopes() {
		for _, b := range blocks[scope.Module] {
			a.beginInstances(scope, b)
		}
	}
	_ = a.asking.Wait() // Each check keeps its own error.
	for _, c := range a.checks {
		a.finish(c)
	}
	for _, mod := range pass.Tree.Modules {
		for _, b := range blocks[mod] {
			if !b.isUnanswered && mod.Config.Resources[b.symbol] != nil {
				pass.Validated++
			}
		}
	}
}

type auditor struct {
	pass   *rule.Pass
	checks []*check
	asking errgroup.Group
	// inherent has what fails with every variable unknown, and so need not be said of each instance again.
	inherent map[complaint]bool
	// noted has the arguments whose unknown values have been looked at, and unavailable the providers that have a warning.
	noted       map[explain.Place]bool
	unavailable map[string]bool
}

// A complaint is one thing that is wrong at one place, in the words that tell it from others there.
type complaint struct {
	block *block
	at    hcl.Range
	words string
}

// A block is one that a provider judges.
type block struct {
	module  *module.Module
	written *module.Block
	// keyword is resource, data, ephemeral or provider. local is the module's name for the provider.
	keyword, local string
	symbol         addrs.Symbol
	subject        plugin.Subject
	// doubt holds for all that is found in the block.
	doubt rule.Doubt

	provider     *plugin.Provider
	schema       *plugin.Block
	isUnanswered bool
}

func (b *block) source() string { return b.module.Config.ProviderSource(b.local) }

func (b *block) isInCheck() bool {
	return b.keyword == "data" && b.module.Config.Resources[b.symbol] == nil
}

var keywords = map[addrs.Kind]string{addrs.Managed: "resource", addrs.Data: "data", addrs.Ephemeral: "ephemeral"}

func blocksOf(mod *module.Module) []*block {
	var blocks []*block
	add := func(symbol addrs.Symbol, resource *module.Resource) {
		blocks = append(blocks, &block{
			module: mod, written: &resource.Block, keyword: keywords[symbol.Kind], local: resource.Provider.Local,
			symbol: symbol, subject: plugin.Subject{Kind: symbol.Kind, Type: symbol.Type()},
		})
	}
	for _, kind := range slices.Sorted(maps.Keys(keywords)) {
		for _, symbol := range mod.Config.Symbols(kind) {
			add(symbol, mod.Config.Resources[symbol])
		}
	}
	inChecks := mod.Config.DataInChecks()
	for _, symbol := range slices.SortedFunc(maps.Keys(inChecks), func(a, b addrs.Symbol) int { return cmp.Compare(a.Name, b.Name) }) {
		add(symbol, inChecks[symbol])
	}
	for _, name := range module.SortedProviders(mod.Config.Providers) {
		b := &block{
			module: mod, written: mod.Config.Providers[name], keyword: "provider", local: name.Local, subject: plugin.ProviderBlock,
			symbol: addrs.Symbol{Kind: plugin.ProviderBlock.Kind, Name: strings.TrimSuffix(name.Local+"."+name.Alias, ".")},
		}
		if !mod.Uses(b.written) {
			b.doubt = rule.UnusedProvider
		}
		// An empty one only stands for a block that is elsewhere, or for the environment.
		if arguments, nested := (&reader{keyword: b.keyword}).contentOf(&b.written.Body, &body{}); len(arguments)+len(nested) > 0 {
			blocks = append(blocks, b)
		}
	}
	return slices.DeleteFunc(blocks, func(b *block) bool { return mod.Config.ComputedSources[b.local] != nil })
}

// findSchema reports whether the block has one, and says why if not.
func (a *auditor) findSchema(b *block) bool {
	var err error
	if b.provider, err = a.pass.Provider(b.source()); err == nil {
		b.schema, err = b.provider.Schema(b.subject)
	}
	if err != nil {
		a.warnOfProvider(b, err)
	} else if b.schema == nil {
		a.reportType(b)
	}
	return b.schema != nil
}

func (a *auditor) reportType(b *block) {
	schemas, _ := b.provider.Schemas() // findSchema has got them.
	remedy := cmp.Or(diag.DidYouMean(b.subject.Type, schemas.Types(b.subject.Kind)), "Use a version of the provider that has it.")
	for _, kind := range []addrs.Kind{addrs.Ephemeral, addrs.Data, addrs.Managed} {
		if slices.Contains(schemas.Types(kind), b.subject.Type) {
			remedy = fmt.Sprintf("It has one for %s blocks.", keywords[kind])
		}
	}
	site := a.pass.Site(b.module, b.module.AddressOf(b.symbol), b.written.Range)
	found := diag.Errorf(CodeInvalidResource, "%s has no type %q for %s blocks\n%s", b.source(), b.subject.Type, b.keyword, remedy)
	a.pass.Report(site.Itself().Apply(found).About(site.Address).Of("type", ""), a.pass.DoubtIn(b.module, rule.Doubt{}))
	if b.module.Config.Resources[b.symbol] != nil {
		a.pass.Validated++
	}
}

// warnOfProvider gives one warning for a provider, at the first block that needs it.
func (a *auditor) warnOfProvider(b *block, cause error) {
	source := module.WithoutRegistry(b.source())
	if b.isUnanswered = true; !a.unavailable[source] {
		a.unavailable[source] = true
		found := diag.Warningf(CodeUnavailable, "The provider %s has not checked its resources\nThe cause: %s.", source,
			strings.TrimSuffix(cause.Error(), "."))
		site := a.pass.Site(b.module, b.module.AddressOf(b.symbol), b.written.Range)
		a.pass.Report(site.Itself().Apply(found).Of(source+": "+cause.Error(), source))
	}
}

// A check is one instance of a block, or the block as validate sees it.
type check struct {
	*block

	instance   *eval.Instance
	isInherent bool
	// mayNotExist is set for the instance that stands for any, where guard cannot tell which there are.
	mayNotExist bool

	// body is dropped once the provider has accepted it.
	body    *body
	misfits []misfit
	told    []plugin.Diagnostic
	err     error
}

func (c *check) address() string {
	if c.isInherent {
		return c.module.AddressOf(c.symbol)
	}
	return c.instance.Scope.AddressOf(c.symbol.String() + c.instance.Key.String())
}

func (a *auditor) beginInstances(scope *eval.Scope, b *block) {
	if expansion := scope.Instances(b.written); !expansion.Failed() && !expansion.FollowsFailure() {
		for _, instance := range expansion.Possible() {
			a.begin(&check{block: b, instance: instance, mayNotExist: !expansion.Known || !scope.Exists()})
		}
	}
}

// begin evaluates a body, and sends it if it fits the schema. Like the engines, it asks about no other, as the
// provider would only complain of the same again.
func (a *auditor) begin(c *check) {
	r := &reader{owner: c.module.AddressOf(c.symbol), keyword: c.keyword}
	c.body = r.read(c.instance, &c.written.Body, c.schema, "", c.written.Range)
	c.misfits = slices.DeleteFunc(r.misfits, func(found misfit) bool {
		// The real run can have it in the environment, which the provider has not seen here.
		if name := found.path; found.isMissing && c.keyword == "provider" && c.schema.Attributes[name] != nil {
			attribute := c.schema.Attributes[name]
			c.body.settings[name] = &setting{path: name, at: found.at, attribute: attribute, converted: cty.UnknownVal(attribute.Type)}
			return true
		}
		return false
	})
	if a.checks = append(a.checks, c); len(c.misfits) > 0 {
		return
	}
	if !c.isInherent && c.provider != plugin.Builtin {
		a.noteUnknowns(c)
	}
	value := c.body.value(func(s *setting) cty.Value { return s.converted })
	a.asking.Go(func() error {
		if c.told, c.err = c.ask(value); len(c.told) == 0 {
			c.body = nil
		}
		return nil
	})
}

func (c *check) ask(value cty.Value) ([]plugin.Diagnostic, error) {
	encoded, err := c.schema.Encode(value)
	if err != nil {
		// The error can name the keys of a map.
		return nil, fmt.Errorf("guard cannot encode a body of %s for it", c.subject.Type)
	}
	return c.provider.Validate(c.subject, encoded)
}

// noteUnknowns counts the arguments that a plan would know, and so have judged, and guard does not. It takes a plan not
// to know what another resource computes either.
func (a *auditor) noteUnknowns(c *check) {
	isOfPlan := func(cause eval.Cause) bool {
		return cause.Kind != eval.AfterApply && (cause.Address == nil || cause.Address[len(cause.Address)-1].Kind != addrs.Managed)
	}
	for _, s := range c.body.all() {
		if s.attribute == nil || len(s.values) == 0 || s.values[0].IsWhollyKnown() || s.values[0].IsAfterApply() {
			continue
		}
		if site := a.site(c, s.path, s.at); !a.noted[site.Place()] {
			if a.noted[site.Place()] = true; slices.ContainsFunc(s.values[0].Causes(), isOfPlan) {
				a.pass.UndecidedFor(CodeRefused, site, s.values[0])
			}
		}
	}
}

func (a *auditor) site(c *check, path string, at hcl.Range) explain.Site {
	site := a.pass.Site(c.module, c.address(), at)
	if path == "" {
		return site
	}
	return site.Part(path, at)
}

func (a *auditor) finish(c *check) {
	if c.err != nil {
		a.warnOfProvider(c.block, c.err)
	}
	for _, one := range c.misfits {
		if a.isNews(c, one.at, one.text) {
			a.report(c, finding{
				Diagnostic: diag.FromText(CodeInvalidResource, diag.Error, one.text).Of(one.path, ""),
				site:       a.site(c, one.path, one.at), culprit: cmp.Or(one.values...), values: one.values,
			})
		}
	}
	a.reportRefusals(c)
}

// isNews reports whether a complaint is more than what the block has in every instance.
func (a *auditor) isNews(c *check, at hcl.Range, words string) bool {
	said := complaint{c.block, at, words}
	isNews := !a.inherent[said]
	if c.isInherent {
		a.inherent[said] = true
	}
	return isNews
}

// A finding is one mistake in one check.
type finding struct {
	diag.Diagnostic

	site explain.Site
	// culprit, if set, is the value to blame, and values are the others that the finding rests on.
	culprit *eval.Value
	values  []*eval.Value
	doubt   rule.Doubt
}

func (a *auditor) report(c *check, found finding) {
	blame, doubt := found.site.Itself(), cmp.Or(found.doubt, c.doubt)
	if found.culprit != nil {
		blame, found.values = found.site.Value(found.culprit, ""), append(slices.Clip(found.values), found.culprit)
	}
	if c.mayNotExist {
		doubt = cmp.Or(doubt, rule.UnknownInstances)
	}
	doubt = cmp.Or(doubt, rule.DoubtAbout(found.values...), rule.DoubtAbout(c.instance.Existence()))
	d := blame.Apply(found.Diagnostic).About(c.address())
	d.Group = diag.Group{Key: fmt.Sprint(found.site.Range, blame.Range, d.Identity.Rule), Describe: rule.CountInstances}
	// A plan does not go on with a value that has failed a validation.
	d.Topic = rule.TopicOfValue(d.Range)
	a.pass.Report(d.Of(d.Identity.Rule, c.address()), a.pass.DoubtIn(c.module, doubt))
}
