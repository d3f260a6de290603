package addrs_test

import (
	"testing"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
)

func TestParse(t *testing.T) {
	t.Parallel()
	for text, block := range map[string]string{
		`aws_vpc.this`: "aws_vpc.this",
		`module.a["x.y]"].module.b[0].aws_vpc.this[12]`: "module.a.module.b.aws_vpc.this",
		`module.a["b\"$${o}b\n"].data.aws_ami.x["é"]`:   "module.a.data.aws_ami.x",
		`module.a.var.name`:                             "module.a.var.name",
		`output.name`:                                   "output.name",
		`module.a[1]`:                                   "module.a",
	} {
		if got := addrs.Parse(text); got.String() != text || got.Block() != block || addrs.BlockOf(text) != block {
			t.Errorf("%s is read as %s, of the block %s", text, got, got.Block())
		}
	}
	if got := addrs.Parse("resource.aws_vpc.this").String(); got != "aws_vpc.this" {
		t.Errorf("with the prefix resource, got %s", got)
	}
	for _, text := range []string{
		"", "aws_vpc", "data.aws_ami", "aws_vpc.this.id", "aws_vpc.a.aws_vpc.b", "aws_vpc.a[0][1]", "aws_vpc[0].a", "module.a.", "a b",
	} {
		if got := addrs.Parse(text); got != nil {
			t.Errorf("%q is read as %s", text, got)
		}
	}
}

func TestCovers(t *testing.T) {
	t.Parallel()
	inside := addrs.Parse(`module.a["x"].aws_vpc.this[0]`)
	for text, want := range map[string]bool{
		`module.a`: true, `module.a["x"].aws_vpc.this`: true, `module.a["y"]`: false, `module.b`: false, `aws_vpc.this`: false,
	} {
		if got := addrs.Parse(text).Covers(inside); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
}
