package eval

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"hash"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/diag"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/function/builtin"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/module"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/host"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/value/limits"
)

var errNotText = errors.New("the file is not UTF-8 text")

// onFiles calls one of the functions whose first argument is a path.
func (c call) onFiles() *Value {
	paths := make([]string, len(c.args))
	for i, arg := range c.args {
		if i == 1 && c.name == "templatefile" {
			break
		}
		text, err := convert.Convert(arg.plain(), cty.String)
		if err != nil || arg.IsNull() {
			return c.fail(Invalid, c.at, "The call of "+c.name+" fails\nA path must be a string, and not null.", arg.shape())
		}
		if !text.IsKnown() {
			if c.name != "abspath" && c.name != "pathexpand" && c.name != "fileexists" && c.name != "fileset" {
				c.mayFail(c.at, arg)
			}
			return c.operation(disputedBy(cty.DynamicVal, arg), arg)
		}
		paths[i] = text.AsString()
	}
	if strings.HasPrefix(paths[0], "~") {
		return c.undecided("depends on the home folder")
	}

	var result *Value
	switch absolute := module.Absolute(c.scope.tree.WorkDir, paths[0]); c.name {
	case "abspath":
		result = &Value{Value: cty.StringVal(filepath.ToSlash(absolute)), inputs: c.args, basis: OnMachine}
	case "pathexpand":
		result = computed(cty.StringVal(paths[0]), c.args...)
	case "fileexists":
		result = c.fileExists(absolute)
	case "fileset":
		result = c.fileSet(absolute, paths[1])
	default:
		result = c.read(paths[0])
	}
	return c.built(result.withMarksOf(c.args...))
}

func (c call) fileExists(path string) *Value {
	info, err := c.scope.options.Files.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return &Value{Value: cty.False, inputs: c.args, basis: OnMachine}
	case err != nil || !info.Mode().IsRegular():
		return c.undecided("is given something that guard cannot read")
	}
	return computed(cty.True, c.args...)
}

func (c call) fileSet(dir, pattern string) *Value {
	var names []cty.Value
	base, rest := doublestar.SplitPattern(filepath.ToSlash(filepath.Join(dir, pattern)))
	err := doublestar.GlobWalk(host.DirFS(c.scope.options.Files, base), rest, func(match string, _ fs.DirEntry) error {
		path := filepath.Join(base, match)
		if info, err := c.scope.options.Files.Stat(path); err == nil && info.Mode().IsRegular() {
			name, _ := filepath.Rel(dir, path) // Both are absolute.
			names = append(names, cty.StringVal(filepath.ToSlash(name)))
		}
		if !c.spend(stepsPerItem) {
			return fs.SkipAll
		}
		return nil
	})
	switch {
	case err != nil:
		return c.undecided("is given a pattern that guard cannot read")
	case len(names) == 0:
		return &Value{Value: cty.SetValEmpty(cty.String), inputs: c.args, basis: OnMachine}
	}
	return computed(cty.SetVal(names), c.args...)
}

// read calls a function that reads the file at a path.
func (c call) read(path string) *Value {
	content, err := c.scope.readings.file(c.name, module.Absolute(c.scope.tree.WorkDir, path))
	switch {
	case errors.Is(err, module.ErrNoFile) && c.scope.phase != declaring:
		return c.missingFile()
	case errors.Is(err, errNotText):
		return c.fail(Invalid, c.at, "The call of "+c.name+" fails\nThe file is not UTF-8 text. For other data, use filebase64.", c.args[0])
	case limits.Exceeded(err):
		return c.undecided("reads more than guard's limit for files allows")
	case err != nil:
		return c.undecided("reads a missing file, or one that guard cannot read")
	case c.name != "file" && c.name != "templatefile":
		return computed(content, c.args...)
	}

	text := &Value{Value: content, guards: c.args[:1]}
	if c.scope.dialect != nil {
		// The value goes on to a module in another folder.
		path = module.Absolute(c.scope.tree.WorkDir, path)
	}
	if !c.hides(c.args[0]) {
		start := hcl.Range{Filename: filepath.ToSlash(filepath.Clean(path)), Start: hcl.InitialPos, End: hcl.InitialPos}
		text.written, text.step = &start, &Step{Step: diag.Step{Address: "the file", Range: start}, Kind: Read}
	}
	if c.name == "templatefile" {
		return c.render(text, c.args[1])
	}
	return text
}

// missingFile is the failure of a call whose file does not exist. In a dialect, that would make all inputs beside it
// unknown, so there it fails only for try and can to see.
func (c call) missingFile() *Value {
	if c.scope.dialect != nil && !c.isCatching {
		return c.undecided("names a file that does not exist")
	}
	return c.fail(MissingFile, c.at, "The call of "+c.name+" names a file that does not exist\n"+
		"A plan fails unless a step before it writes the file.", c.args[:min(1, len(c.args))]...)
}

// encodeFile returns the result of a function that takes a file's bytes as they are.
func encodeFile(name string, content []byte) (encoded string, isBinary bool) {
	kind, inBase64 := strings.CutPrefix(strings.TrimPrefix(name, "file"), "base64")
	hashes := map[string]func() hash.Hash{"md5": md5.New, "sha1": sha1.New, "sha256": sha256.New, "sha512": sha512.New}
	if newHash := hashes[kind]; newHash != nil {
		sum := newHash()
		sum.Write(content)
		content, isBinary = sum.Sum(nil), true
	}
	if inBase64 {
		return base64.StdEncoding.EncodeToString(content), true
	}
	if isBinary {
		return hex.EncodeToString(content), true
	}
	return "", false
}

// decoded is shared, as many root modules often decode the same file.
var decoded = cache.Cache[reading, cty.Value]{MaxSize: limits.MaxSourceBytes}

// decodeOnce is builtin.Call for a function that decodes a known text.
func decodeOnce(name string, text cty.Value) (cty.Value, error) {
	return decoded.GetSized(reading{name, text.AsString()}, len(text.AsString()), func() (cty.Value, error) {
		return builtin.Call(name, []cty.Value{text})
	})
}
