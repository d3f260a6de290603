package treegen

import (
	"strings"
)

// The forms below are whole blocks. In each, $N stands for a small number and $B for a bool, both of which can refer to
// the module's values, and $X for a name.
const counted = "resource \"terraform_data\" \"$X\" {\n  count = min(2, $N)\n}\n"

// structures are forms that plan, if their expressions do.
var structures = []string{
	counted + "moved {\n  from = terraform_data.$X_old\n  to = terraform_data.$X\n}\n",
	counted + "moved {\n  from = terraform_data.$X\n  to = terraform_data.$X[0]\n}\n",
	counted + "moved {\n  from = terraform_data.$X[2]\n  to = terraform_data.$X[1]\n}\n",
	"removed {\n  from = terraform_data.$X\n  lifecycle { destroy = false }\n}\n",
	counted + trigger("count = length(terraform_data.$X)", "terraform_data.$X[count.index]"),
	ephemeral + "output \"$X\" {\n  value = $B ? var.$X : \"\"\n  ephemeral = true\n}\n",
}

// wrongStructures are forms that often fail.
var wrongStructures = []string{
	counted + "moved {\n  from = terraform_data.$X[1]\n  to = terraform_data.$X[0]\n}\n",
	counted + "moved {\n  from = terraform_data.$X\n  to = terraform_data.$X_new\n}\n",
	counted + "removed {\n  from = terraform_data.$X\n  lifecycle { destroy = false }\n}\n",
	counted + trigger("", "terraform_data.$X[1]"),
	counted + trigger("count = $B ? 1 : 0", "terraform_data.$X"),
	"resource \"terraform_data\" \"$X\" {\n  count = $N\n  for_each = {}\n}\n",
	"locals { $X = 1 }\nlocals { $X = 2 }\n",
	"output \"$X\" {\n  value = $N\n  sensitve = true\n}\n",
	ephemeral + "output \"$X\" { value = $B ? var.$X : \"\" }\n",
	ephemeral + "resource \"terraform_data\" \"$X\" { input = [var.$X, $N] }\n",
}

const ephemeral = "variable \"$X\" {\n  default = \"e\"\n  ephemeral = true\n}\n"

func trigger(count, address string) string {
	return "resource \"terraform_data\" \"$X_after\" {\n  " + count + "\n  lifecycle { replace_triggered_by = [" + address + "] }\n}\n"
}

// structure returns one of the forms, filled in.
func (s scope) structure() string {
	form := pick(s.Rand, structures)
	if s.IntN(250) < s.mistakeRate {
		form = pick(s.Rand, wrongStructures)
	}
	return strings.NewReplacer("$X", "s", "$N", s.expression(number, 0), "$B", s.expression(truth, 0)).Replace(form)
}
