package varflag_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/acctest"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/testing/valuegen"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/safehcl"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/shape"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/varflag"
)

type variable struct {
	name, ty, text string
	// want is the value as JSON.
	want string
}

func generateVariables(t *testing.T, count int) (variables []variable) {
	t.Helper()
	g := valuegen.New(3, 0)
	for len(variables) < count {
		source := g.Type(g.IntN(4))
		ty, err := safehcl.ParseType(source)
		acctest.Must(t, err)
		value, err := shape.Conform(g.Value(ty.Constraint), ty)
		if err != nil || value.IsNull() && ty.Constraint.IsPrimitiveType() {
			continue
		}
		text, err := varflag.Encode(value, ty)
		if err != nil && strings.Contains(source, "(any)") {
			continue // A null beside a list has no text.
		}
		acctest.Must(t, err)
		want, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
		acctest.Must(t, err)
		variables = append(variables, variable{name: fmt.Sprint("v", len(variables)), ty: source, text: text.AsString(), want: string(want)})
	}
	return variables
}

func TestEncodedValuesArriveEqual(t *testing.T) {
	t.Parallel()
	variables := generateVariables(t, 600)
	var config, output strings.Builder
	for _, v := range variables {
		fmt.Fprintf(&config, "variable \"flag_%[1]s\" {\n  type = %[2]s\n}\nvariable \"env_%[1]s\" {\n  type = %[2]s\n}\n", v.name, v.ty)
		fmt.Fprintf(&output, "%[1]s = [jsonencode(var.flag_%[1]s), jsonencode(var.env_%[1]s)]\n", v.name)
	}

	for _, engine := range []string{"terraform-1.5.7", acctest.ReferenceTerraform, acctest.ReferenceTofu} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			w := acctest.NewOn(t, acctest.Pinned(t, engine), "")
			w.Write("main.tf", config.String()+"output \"arrived\" {\n  sensitive = true\n  value = {\n"+output.String()+"}\n}\n")
			var args []string
			for _, v := range variables {
				args = append(args, "-var=flag_"+v.name+"="+v.text)
				w.Env["TF_VAR_env_"+v.name] = v.text
			}
			if result := w.Apply(args...); result.Code != 0 {
				t.Fatalf("%.3000s", result.Output)
			}

			arrived := acctest.Output[map[string][2]string](w, "arrived")
			for _, v := range variables {
				// jsonencode's result is normalized, as every string is.
				if want := cty.NormalizeString(v.want); arrived[v.name] != [2]string{want, want} {
					t.Errorf("%q as %s arrives as %q, want %q", v.text, v.ty, arrived[v.name], want)
				}
			}
		})
	}
}
