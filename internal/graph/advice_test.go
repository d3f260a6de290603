package graph

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
)

// library is the modules that the rows of TestFailures call.
var library = files{
	"net/main.tf": `
variable "x" { default = null }
resource "t" "a" {}
resource "t" "b" { x = t.a.id }
resource "t" "hidden" {}
resource "t" "user" { x = var.x }
data "t" "d" {}
output "a" { value = t.a.id }
output "b" { value = t.b.id }`,
	"app/main.tf": `
variable "wide" { default = {} }
variable "narrow" { default = "CANARY" }
variable "token" { ephemeral = true }
resource "t" "one" { x = [var.wide, var.narrow] }
resource "t" "two" { x = var.wide }
resource "t" "three" { x = [var.wide, var.token] }
resource "t" "alone" {}
resource "t" "login" { x = var.token }
output "one" { value = t.one.id }`,
	"legacy/main.tf":  "provider \"t\" {}\nresource \"t\" \"alone\" {}",
	"nothing/main.tf": "",
}

func TestFailures(t *testing.T) {
	t.Parallel()
	call := func(name, source string, arguments ...string) string {
		return fmt.Sprintf("module %q {\nsource = %q\n%s\n}\n", name, source, strings.Join(arguments, "\n"))
	}
	net, app := call("net", "./net"), call("app", "./app")
	for _, row := range []struct {
		name, root  string
		more        files
		engine      Traits
		dir         string
		first, then string
		// want is in the failures in this order. A text that begins with ! is not in them.
		want []string
	}{
		{name: "narrowest first", root: net + app, first: "module.net.t.a", then: "module.app.t.one", want: []string{
			"module.app.t.one does not wait for module.net.t.a\n", "!also blocks",
			"value      = VALUE\n    depends_on = [module.net.a]", "narrow = guard_anchor.app_narrow.value",
			"VALUE stands for the default of narrow, at app/main.tf line 3", "!CANARY",
		}},
		{
			name: "what is held outside the module counts", root: net + app +
				`resource "t" "out" { x = module.app.one }`, first: "module.net.t.a", then: "module.app.t.one",
			want: []string{"narrow = ", "This also blocks 1 other resource: t.out."},
		},
		{name: "one output and one input for several", root: net + app, first: "module.net.t.a module.net.t.b",
			then: "module.app.t.one module.app.t.two", want: []string{
				"module.app.t.one and 1 other resource do not wait for all of first",
				"  module.app.t.two (for module.net.t.a and 1 more)", "value      = {}\n    depends_on = [module.net.b]",
				"!guard_anchor.app_narrow",
			}},
		{
			name: "two inputs", root: net + app, first: "module.net.t.a", then: "module.app.t.two module.app.t.login",
			want: []string{"token = [VALUE, module.net.a][0]", "wide = guard_anchor.app_wide.value"},
		},
		{name: "only what is missed", root: net + call("app", "./app", "wide = module.net.a"),
			first: "module.net.t.a module.net.t.b", then: "module.app.t.two", want: []string{
				"module.app.t.two does not wait for module.net.t.b\n", "value      = module.net.a\n",
			}},
		{name: "a secret argument", root: net + call("app", "./app", `wide = "CANARY"`), first: "module.net.t.a",
			then: "module.app.t.two", want: []string{
				"wide = [VALUE, module.net.a][0]", "VALUE stands for what wide is set to now",
				"!CANARY", "!guard_anchor",
			}},
		{name: "no narrow input of a download", root: net + call("app", "app"), first: "module.net.t.a",
			then: "module.app.t.two", want: []string{
				"wide = guard_anchor", "run guard patch", `targets = ["module.app.t.two"]`, `after   = ["module.net.t.a"]`,
			}},
		{
			name: "no input of a download", root: net + call("app", "app"), first: "module.net.t.a",
			then: "module.app.t.alone", want: []string{`data "guard_patch" "alone_`},
		},
		{
			name: "a narrow input of a download", root: net + call("app", "app"), first: "module.net.t.a",
			then: "module.app.t.one", want: []string{"!guard_patch"},
		},
		{
			name: "the old name in another module", root: net + app, first: "module.app.t.hidden", then: "module.net.t.b",
			want: []string{`Did you mean "module.app.t.`},
		},
		{
			name: "a renamed resource behind a star", root: net, first: "*t.hiding", then: "module.net.t.a",
			want: []string{`Did you mean "module.net.t.hidden"?`},
		},
		{
			name: "a taken name", root: net + app + `resource "guard_anchor" "app_wide" {}`, first: "module.net.t.a",
			then: "module.app.t.two", want: []string{"guard_anchor.app_wide_2.value"},
		},
		{
			name: "a repeated call", root: net + call("app", "./app", "for_each = {}", "wide = each.value"),
			first: "module.net.t.a", then: "module.app.t.two", want: []string{"wide = [each.value, module.net.a][0]"},
		},
		{
			name: "an old engine", engine: TraitsOf("", "1.5.7"), root: net + app, first: "module.net.t.a",
			then: "module.app.t.two", want: []string{"wide = [{}, module.net.a][0]", "!anchor"},
		},
		{
			name: "a call in JSON", root: net, more: files{"x.tf.json": `{"module": {"app": {"source": "./app"}}}`},
			first: "module.net.t.a", then: "module.app.t.two", want: []string{`"wide": "${[{}, module.net.a][0]}"`},
		},
		{
			name: "no output", root: net + app, first: "module.net.t.hidden", then: "module.app.t.two",
			want: []string{"No output comes after module.net.t.hidden", "depends_on = [module.net]"},
		},
		{name: "no input", root: net + app, first: "module.net.t.a", then: "module.app.t.alone", want: []string{
			"No input of module.app reaches module.app.t.alone.", "provider alias", "whole module (5 resources)",
			`In module "app" at main.tf line 10`, "depends_on = [module.net.a]",
		}},
		{
			name: "no input and no depends_on", root: net + call("old", "./legacy"), first: "module.net.t.a",
			then: "module.old", want: []string{"provider blocks of its own", "!depends_on ="},
		},
		{
			name: "no output without a cycle", root: call("net", "./net", "x = module.app.one") + app,
			first: "module.net.t.hidden", then: "module.app.t.one", want: []string{"without a cycle", "!depends_on ="},
		},
		{
			name: "no input without a cycle", root: app + `resource "t" "r" { x = module.app.one }`, first: "t.r",
			then: "module.app.t.two", want: []string{"reaches module.app.t.two without a cycle", "it would be a cycle"},
		},
		{
			name: "own resources", root: `resource "t" "r" {}` + "\n" + `resource "t" "s" {}`, first: "t.r",
			then: "t.s", want: []string{`In resource "t" "s" at main.tf line 7`, "depends_on = [t.r]"},
		},
		{
			name: "the other way round", root: net, first: "module.net.t.b", then: "module.net.t.a",
			want: []string{"the other way round: module.net.t.b waits for it"},
		},
		{
			name: "inside a local module", root: net, first: "module.net.t.a", then: "module.net.t.hidden",
			want: []string{`In resource "t" "hidden" at net/main.tf line 5`, "depends_on = [t.a]"},
		},
		{
			name: "inside a download", root: call("net", "net"), first: "module.net.t.a", then: "module.net.t.hidden",
			want: []string{"Both sides are inside module.net", `targets = ["module.net.t.hidden"]`, "!depends_on ="},
		},
		{
			name: "a download's own rule", root: call("net", "net"), dir: "net", first: "t.a", then: "t.hidden",
			want: []string{"depends_on = [t.a]"},
		},
		{
			name: "one folder twice", root: net + call("other", "./net"), dir: "net", first: "t.a", then: "t.hidden",
			want: []string{"depends_on = [t.a]", "module.other has the same files as module.net"},
		},
		{
			name: "both sides", root: net, first: "module.net.t.a", then: "module.net.t.a module.net.t.b",
			want: []string{"Both \"first\" and \"then\" match module.net.t.a\n", "!does not wait"},
		},
		{
			name: "a data source", root: net, first: "module.net.data.t.d", then: "module.net.t.a",
			want: []string{"It matches a data source", "unless it refers directly"},
		},
		{
			name: "an empty module", root: net + call("e", "./nothing"), first: "module.e", then: "module.net.t.a",
			want: []string{"module.e has no managed resources"},
		},
		{
			name: "a pattern from the root", root: net, dir: "net", first: "module.net.t.a", then: "t.b",
			want: []string{`in module.net`, `leave out "module.net."`},
		},
		{
			name: "nothing like it", root: net, first: "zzz", then: "module.nte",
			want: []string{"as state list prints it", `Did you mean "module.net"?`},
		},
		{name: "an ephemeral resource", first: "t.r", then: "t.s",
			want: []string{"through an ephemeral resource, at main.tf line 9"}, root: `
resource "t" "r" {}
ephemeral "t" "e" { x = t.r.id }
resource "t" "s" { x = ephemeral.t.e.x }`},
		{
			name: "a provider with and without a host", first: "t.r", then: "module.m",
			want: []string{"one provider to one engine"},
			root: call("m", "./m") + "resource \"t\" \"r\" {}\nprovider \"aws\" { x = t.r.id }",
			more: files{"m/main.tf": "terraform {\nrequired_providers {\n" +
				"aws = { source = \"registry.terraform.io/hashicorp/aws\" }\n}\n}\nresource \"aws_x\" \"s\" {}"},
		},
		{
			name: "a cycle ends", root: "resource \"t\" \"r\" {}\nlocals {\na = local.b\nb = local.a\n}\n" +
				"resource \"t\" \"s\" { x = local.a }", first: "t.r", then: "t.s", want: []string{"t.s does not wait"},
		},
	} {
		t.Run(row.name, func(t *testing.T) {
			tree := files{"main.tf": acctest.RequiredProviders + row.root}
			maps.Copy(tree, library)
			maps.Copy(tree, row.more)
			got := strings.Join(prove(t, load(t, tree.install(t), row.engine),
				Rule{row.dir, strings.Fields(row.first), strings.Fields(row.then)}), "\n")
			rest := got
			for _, want := range row.want {
				var found bool
				if unwanted, is := strings.CutPrefix(want, "!"); is {
					found = !strings.Contains(got, unwanted)
				} else {
					_, rest, found = strings.Cut(rest, want)
				}
				if !found {
					t.Fatalf("want %q in:\n%s", want, got)
				}
			}
		})
	}
}

func TestPatterns(t *testing.T) {
	t.Parallel()
	const address = "module.eks.module.group.aws_node.this"
	for pattern, want := range map[string]bool{
		address: true, "*": true, "module.eks": true, "module.eks.module.group": true, "module.e*s": true,
		"module.eks.*aws_node.*": true, "*.this": true, "**this*": true,
		"module": false, "module.ek": false, "module.eks.": false, "module.eks.module": false,
		"module.eks.module.group.aws_node": false,
		"aws_node.this":                    false, "*.thi": false, "*this*this": false, "module.ek.": false,
		"module.e?s": false,
	} {
		if got := addrs.NewPattern(pattern).Covers(address); got != want {
			t.Errorf("%s: got %t", pattern, got)
		}
	}
}

// More resources than one batch holds, and more failures than get advice.
func TestEveryFailureIsListed(t *testing.T) {
	t.Parallel()
	tree := chain(24)
	tree["main.tf"] = strings.Replace(tree["main.tf"], "module.a00005.last", "1", 1)
	failures := prove(t, load(t, tree.install(t), Traits{}), Rule{First: []string{"module.a*"}, Then: []string{"module.b*"}})
	all := strings.Join(failures, "\n")
	if len(failures) != 12 || strings.Count(all, "(for module.a00000.aws_thing.r0 and 149 more)") != 12*25 ||
		strings.Count(all, "Fix those") != 2 {
		t.Errorf("got:\n%s", all)
	}
}

// On generated trees, the edits that a failure spells out make its rule pass, and the engine takes them.
func TestAdviceOnGeneratedTrees(t *testing.T) {
	onEngines(t, []string{"terraform-1.5.7", acctest.ReferenceTofu}, func(t *testing.T, engine acctest.Engine) {
		for seed := range (*seeds + 1) / 2 {
			w := acctest.NewOn(t, engine, "")
			generate(seed, 40, false).writeTo(t, w.Dir)
			w.Init().OK()

			random, fixed := rand.New(rand.NewPCG(seed, 1)), 0
			for g, tries := graphOf(t, w), 0; tries < 40; tries++ {
				some := func() (patterns []string) {
					for range 1 + random.IntN(2) {
						patterns = append(patterns, g.managed[random.IntN(len(g.managed))].address())
					}
					return patterns
				}
				rule := Rule{First: some(), Then: some()}
				failures, advised := prove(t, g, rule), 0
				for _, failure := range failures {
					advised += min(1, acctest.FollowAdvice(t, w.Dir, failure))
				}
				if g = graphOf(t, w); advised > 0 && advised == len(failures) {
					fixed++
					if left := prove(t, g, rule); len(left) > 0 {
						t.Fatalf("seed %d: following\n%s\nleaves\n%s", seed, strings.Join(failures, "\n"),
							strings.Join(left, "\n"))
					}
				}
			}
			if t.Logf("seed %d: %d rules fixed", seed, fixed); fixed == 0 {
				t.Error("no rule was fixed")
			}
			proved, _ := pairs(graphOf(t, w))
			wantKept(t, w, proved)
		}
	})
}
