package module

import (
	"crypto/sha256"
	"sync"
	"weak"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
)

// syntaxInUse finds the syntax of a file that is still in memory from another load. One command often loads the same
// modules several times: as authored and as patched, before and after a change, or as the downloads of many root modules.
// The pointers are weak, so unlike SharedFiles this keeps no syntax in memory.
var syntaxInUse = cache.Cache[syntaxKey, *weakSyntax]{MaxSize: 20_000}

// A syntaxKey has all that the syntax of a file depends on. The name is part of every range in it.
type syntaxKey struct {
	name    string
	content [sha256.Size]byte
}

type weakSyntax struct {
	// parsing lets a second load wait for the result of the first.
	parsing sync.Mutex
	body    weak.Pointer[hclsyntax.Body]
}

// parseUnlessInUse is ParseFile for a caller that does not change the syntax.
func parseUnlessInUse(name string, content []byte) (*File, error) {
	syntax, _ := syntaxInUse.GetSized(syntaxKey{name, sha256.Sum256(content)}, 1,
		func() (*weakSyntax, error) { return new(weakSyntax), nil })
	syntax.parsing.Lock()
	defer syntax.parsing.Unlock()
	if body := syntax.body.Value(); body != nil {
		f := unparsedFile(name, content, false)
		f.Body = body
		return f, nil
	}
	f, err := ParseFile(name, content)
	if err == nil && !f.JSON {
		syntax.body = weak.Make(f.Body.(*hclsyntax.Body))
	}
	return f, err
}
