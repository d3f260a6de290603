package graph

import (
	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/eval"
)

// BlockType is the type of the data blocks that declare rules.
const BlockType = "guard_order"

// RuleOf reads a guard_order block. The rule is incomplete if that adds to the block's problems.
func RuleOf(block *eval.Declared) Rule {
	return Rule{
		Dir:   block.String("dir"),
		First: block.Strings("first", addrs.ValidatePattern),
		Then:  block.Strings("then", addrs.ValidatePattern),
	}
}
