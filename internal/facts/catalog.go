package facts

import (
	"bytes"
	"compress/gzip"
	"embed"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// The catalog has one file for each provider, which make catalog writes by asking that provider. It is compressed text.
// The first paragraph is the provider's version, and each other one is a resource type, with a line for each part:
//
//	aws_instance answered legacy
//	ami replaces computed	"string"
//	root_block_device sometimes block computed
//		delete_on_termination updates	"bool"	true
//
// Tabs nest the parts. The words are the effect and the flags, and after further tabs come the type and the default, as JSON.
//
//go:embed catalog/*.txt.gz
var catalogFiles embed.FS

// catalogs maps the address of a provider to its types. A file is opened, and a type is decoded, when it is first needed.
var catalogs = sync.OnceValue(func() map[string]func() map[string]func() *TypeBehaviour {
	byAddress := map[string]func() map[string]func() *TypeBehaviour{}
	for _, file := range must(catalogFiles.ReadDir("catalog")) {
		address := strings.Replace(strings.TrimSuffix(file.Name(), ".txt.gz"), "_", "/", 1)
		byAddress[address] = sync.OnceValue(func() map[string]func() *TypeBehaviour { return openCatalog(file.Name()) })
	}
	return byAddress
})

// Behaviour returns what the catalog knows of a resource type, or nil. The provider is a source address such as
// hashicorp/aws, with or without the host of a registry.
func Behaviour(provider, resourceType string) *TypeBehaviour {
	if decode := typesOf(provider)[resourceType]; decode != nil {
		return decode()
	}
	return nil
}

// CatalogTypes returns the names of a provider's types in the catalog, sorted.
func CatalogTypes(provider string) []string { return slices.Sorted(maps.Keys(typesOf(provider))) }

func typesOf(provider string) map[string]func() *TypeBehaviour {
	provider = strings.ToLower(provider)
	namespace, name := path.Base(path.Dir(provider)), path.Base(provider)
	// OpenTofu's registry has its builds of HashiCorp's providers under both names.
	if namespace == "opentofu" {
		namespace = "hashicorp"
	}
	if name == "google-beta" {
		name = "google"
	}
	if open := catalogs()[namespace+"/"+name]; open != nil {
		return open()
	}
	return nil
}

func openCatalog(name string) map[string]func() *TypeBehaviour {
	text := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(catalogFiles.ReadFile("catalog/" + name)))))))
	paragraphs := strings.Split(strings.TrimSpace(string(text)), "\n\n")
	types := map[string]func() *TypeBehaviour{}
	for _, paragraph := range paragraphs[1:] {
		resourceType := paragraph[:strings.IndexAny(paragraph, " \n")]
		types[resourceType] = sync.OnceValue(func() *TypeBehaviour { return decodeType(paragraphs[0], paragraph) })
	}
	return types
}

// must is for the embedded files, all of which a test decodes.
func must[T any](result T, err error) T {
	if err != nil {
		panic(fmt.Errorf("the embedded catalog is damaged: %w", err))
	}
	return result
}

var (
	effectWords    = []string{"undecided", "updates", "replaces", "sometimes"}
	directionWords = []string{"raised", "lowered", "from-null", "to-null", "otherwise"}
)

func (e Effect) String() string { return effectWords[e] }

// A flag is a word of the catalog, and the field that is true where a line has it.
type flag struct {
	word  string
	field *bool
}

func (t *TypeBehaviour) flags() []flag {
	return []flag{{"answered", &t.IsAnswered}, {"legacy", &t.IsLegacy}}
}

func (p *Part) flags() []flag {
	return []flag{
		{"block", &p.IsBlock}, {"set", &p.IsSet}, {"computed", &p.IsComputed}, {"read-only", &p.IsReadOnly},
		{"write-only", &p.IsWriteOnly}, {"unstable", &p.UnknownAfterUpdate}, {"ignored", &p.IsIgnored},
		{"abridged", &p.IsAbridged},
	}
}

func readFlags(flags []flag, words []string) {
	for _, f := range flags {
		*f.field = slices.Contains(words, f.word)
	}
}

func writeFlags(text *strings.Builder, flags []flag) {
	for _, f := range flags {
		if *f.field {
			text.WriteString(" " + f.word)
		}
	}
}

func decodeType(version, paragraph string) *TypeBehaviour {
	lines := strings.Split(paragraph, "\n")
	t := &TypeBehaviour{ProviderVersion: version}
	readFlags(t.flags(), strings.Fields(lines[0]))
	// parents has the latest part at each depth, after one that stands for the type.
	parents := []*Part{{}}
	for _, line := range lines[1:] {
		depth := len(line) - len(strings.TrimLeft(line, "\t"))
		name, part := decodePart(line[depth:])
		if parents[depth].Parts == nil {
			parents[depth].Parts = map[string]*Part{}
		}
		parents[depth].Parts[name] = part
		parents = append(parents[:depth+1], part)
	}
	t.Parts = parents[0].Parts
	return t
}

func decodePart(line string) (name string, part *Part) {
	fields := strings.SplitN(line, "\t", 3)
	words := strings.Fields(fields[0])
	part = &Part{Effect: Effect(slices.Index(effectWords, words[1]))}
	readFlags(part.flags(), words[2:])
	for _, word := range words[2:] {
		if direction, effect, found := strings.Cut(word, "="); found {
			part.ByDirection[slices.Index(directionWords, direction)] = Effect(slices.Index(effectWords, effect))
		}
	}
	if len(fields) > 1 {
		part.Type = must(ctyjson.UnmarshalType([]byte(fields[1])))
	}
	if len(fields) > 2 {
		part.Default = must(ctyjson.Unmarshal([]byte(fields[2]), part.Type))
	}
	return words[0], part
}

// Text returns the type's paragraph of the catalog.
func (t *TypeBehaviour) Text(resourceType string) string {
	var text strings.Builder
	text.WriteString(resourceType)
	writeFlags(&text, t.flags())
	writeParts(&text, t.Parts, "\n")
	return text.String()
}

func writeParts(text *strings.Builder, parts map[string]*Part, indent string) {
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		part := parts[name]
		fmt.Fprintf(text, "%s%s %s", indent, name, part.Effect)
		for direction, effect := range part.ByDirection {
			if effect != Undecided {
				fmt.Fprintf(text, " %s=%s", directionWords[direction], effect)
			}
		}
		writeFlags(text, part.flags())
		if part.Type != cty.NilType {
			fmt.Fprintf(text, "\t%s", must(ctyjson.MarshalType(part.Type)))
		}
		if part.Default != cty.NilVal {
			fmt.Fprintf(text, "\t%s", must(ctyjson.Marshal(part.Default, part.Type)))
		}
		writeParts(text, part.Parts, indent+"\t")
	}
}
