package treegen

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A kind is the type of a generated expression.
type kind int

const (
	text kind = iota
	number
	truth
	list
	dictionary
	record
	kinds
)

var typeNames = [kinds]string{
	"string", "number", "bool", "list(string)", "map(string)",
	`object({ name = string, size = optional(number, 2), tags = optional(list(string)) })`,
}

// constants are the expressions of each kind that refer to nothing.
var constants = [kinds][]string{
	text:       {`"a"`, `"b"`, `""`, `"web-1"`, `"7"`, `"10.0.0.0/16"`, `"Ünï"`},
	number:     {"0", "1", "2", "3"},
	truth:      {"true", "false"},
	list:       {`["a", "b"]`, `["c"]`, `["b", "", "a"]`, `["x", "x"]`},
	dictionary: {`{ a = "1", b = "2" }`, `{ a = "z" }`, `{ c = "", a = "q" }`},
	record:     {`{ name = "n", size = 1, tags = ["t"] }`, `{ name = "m", size = 3, tags = ["u"] }`},
}

// forms are the ways to build each kind. A capital letter after a dollar sign stands for an expression of one kind.
var forms = [kinds][]string{
	text: {
		`"p-${$T}"`, `"${$T}/${$N}"`, `upper($T)`, `join(",", $L)`, `lookup($D, "b", $T)`, `try($D["b"], $T)`,
		`try($L[2], "none")`, `coalesce($T, "z")`, `format("%s:%d", $T, $N)`, `($B ? $T : $T)`, `$R.name`, `element($L, $N)`,
		`tostring($N)`, `jsonencode($D)`, `replace($T, "a", "b")`, `md5($T)`, `[$T, $T][1]`, `{ k = $T, l = $T }.k`,
		`"%{ for s in $L }${s};%{ endfor }"`, `"%{ if $B }y%{ else }${$T}%{ endif }"`, `one([$T])`, `($B ? $N : $T)`,
		`try($R.tags[0], "untagged")`, `substr($T, 0, 2)`, `merge($D, { a = $T }).a`, `concat([$T], $L)[0]`,
	},
	number: {
		`length($L)`, `length($D)`, `length($T)`, `($N + $N)`, `($N % 2)`, `max($N, $N)`, `($B ? $N : $N)`, `$R.size`,
		`length(toset($L))`, `length([$T, $T])`, `min(3, $N * 2)`, `try(index($L, "a"), 0)`, `length(keys($D))`,
	},
	truth: {
		`($T == $T)`, `($T != "")`, `($T != null)`, `($N > $N)`, `($B && $B)`, `($B || $B)`, `!$B`, `contains($L, $T)`,
		`can($D.b)`, `can(regex("^p", $T))`, `startswith($T, "p-")`, `alltrue([for s in $L : s != ""])`,
		`anytrue([$B, $B])`, `contains(keys($D), "c")`, `can(tonumber($T))`, `($L == $L)`, `endswith($T, "1")`,
	},
	list: {
		`[$T, $T]`, `concat($L, $L)`, `[for s in $L : upper(s)]`, `[for s in $L : s if s != $T]`, `keys($D)`, `values($D)`,
		`flatten([$L, [$L]])`, `distinct($L)`, `compact($L)`, `sort($L)`, `split("-", $T)`, `($B ? $L : $L)`,
		`[for i in range($N) : "i${i}"]`, `[$R, $R][*].name`, `tolist(toset($L))`, `reverse($L)`, `formatlist("%s!", $L)`,
		`coalescelist($L, ["d"])`, `slice(concat($L, ["e"]), 0, 1)`, `[for k, v in $D : "${k}=${v}"]`, `try($L, [])`,
		`tolist(setunion($L, $L))`, `$T[*]`,
	},
	dictionary: {
		`{ a = $T, d = $T }`, `merge($D, $D)`, `{ for k, v in $D : upper(k) => v }`, `{ for i, s in $L : "k${i}" => s }`,
		`{ for k, v in $D : k => v if $B }`, `($B ? $D : $D)`, `zipmap(["a", "e"], [$T, $T])`, `tomap($D)`, `{ ($T) = $T }`,
	},
	record: {`{ name = $T, size = $N, tags = $L }`, `($B ? $R : $R)`, `merge($R, { name = $T })`},
}

// mistakes are forms that often fail.
var mistakes = [kinds][]string{
	text: {
		`$L[$N]`, `$D[$T]`, `$D.b`, `cidrsubnet($T, 8, $N)`, `$R.naem`, `"x${$L}"`, `lookup($D, "c")`, `regex("^w", $T)`,
		`one($L)`, `upper(null)`, `local.undeclared`, `uper($T)`, `$R.tags[1]`, `base64decode($T)`, `($B ? $T : $L)`,
	},
	number:     {`tonumber($T)`, `($T + 1)`, `index($L, "c")`, `($N - 2)`, `sum($L)`, `parseint($T, 10)`},
	truth:      {`tobool($T)`, `($T && $B)`, `($D.c == "" || $B)`, `($B && $L[1] == "b")`},
	list:       {`slice($L, 0, 3)`, `$D`, `[for s in $T : s]`, `concat($L, $T)`, `cidrsubnets($T, 4, 4)`},
	dictionary: {`{ for s in $L : s => s }`, `zipmap($L, $L)`, `merge($D, $L)`, `$L`},
	record:     {`{ size = $N }`, `{ name = $T, size = $T, tags = [] }`},
}

// A scope has the expressions of each kind that can be referred to at some place.
type scope struct {
	*rand.Rand

	names [kinds][]string
	// mistakeRate is how often in a thousand a form is one that often fails.
	mistakeRate int
}

func pick[T any](random *rand.Rand, options []T) T { return options[random.IntN(len(options))] }

func (s scope) with(of kind, names ...string) scope {
	s.names[of] = append(s.names[of][:len(s.names[of]):len(s.names[of])], names...)
	return s
}

func (s scope) expression(of kind, depth int) string {
	if depth == 0 || s.IntN(5) == 0 {
		if len(s.names[of]) > 0 && s.IntN(4) > 0 {
			return pick(s.Rand, s.names[of])
		}
		return pick(s.Rand, constants[of])
	}
	form := pick(s.Rand, forms[of])
	if s.IntN(1000) < s.mistakeRate {
		form = pick(s.Rand, mistakes[of])
	}
	var filled strings.Builder
	for i := 0; i < len(form); i++ {
		if inner := strings.IndexByte("TNBLDR", form[min(i+1, len(form)-1)]); form[i] == '$' && inner >= 0 {
			fmt.Fprintf(&filled, "(%s)", s.expression(kind(inner), depth-1))
			i++
		} else {
			filled.WriteByte(form[i])
		}
	}
	return filled.String()
}
