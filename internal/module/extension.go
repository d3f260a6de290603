package module

import (
	"slices"
	"strings"
)

// A FileKind is what the engines take a file for, by its name.
type FileKind int

// The kinds of file. Each has a native syntax and one in JSON.
const (
	OtherKind FileKind = iota
	ConfigKind
	TestKind
	VariablesKind
)

// An extension is the end of a name that tells its kind.
type extension struct {
	text string
	kind FileKind
	// hides is set where only OpenTofu reads the file. It then skips the one with the same stem and this extension.
	hides string
}

var extensions = []extension{
	{".tf", ConfigKind, ""}, {".tf.json", ConfigKind, ""},
	{".tofu", ConfigKind, ".tf"}, {".tofu.json", ConfigKind, ".tf.json"},
	{".tftest.hcl", TestKind, ""}, {".tftest.json", TestKind, ""},
	{".tofutest.hcl", TestKind, ".tftest.hcl"}, {".tofutest.json", TestKind, ".tftest.json"},
	{".tfvars", VariablesKind, ""}, {".tfvars.json", VariablesKind, ""},
}

// splitExtension returns the whole name and the zero extension for a file of no kind.
func splitExtension(name string) (stem string, found extension) {
	for _, candidate := range extensions {
		if stem, has := strings.CutSuffix(name, candidate.text); has {
			return stem, candidate
		}
	}
	return name, extension{}
}

// KindOf returns what either engine takes a file for. The name can be a path.
func KindOf(name string) FileKind {
	_, found := splitExtension(name)
	return found.kind
}

// ReadBy returns those of the names that an engine reads as files of a kind, in their order.
func ReadBy(as Engine, kind FileKind, names []string) []string {
	hidden := map[string]bool{}
	for _, name := range names {
		stem, found := splitExtension(name)
		if found.hides != "" && as == OpenTofu {
			hidden[stem+found.hides] = true
		} else if found.hides != "" {
			hidden[name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return hidden[name] || KindOf(name) != kind
	})
}

// AutomaticVariables returns those of a root module's sorted file names that the engines read unasked, in their order.
func AutomaticVariables(names []string) []string {
	var fixed, automatic []string
	for _, name := range ReadBy(Terraform, VariablesKind, names) {
		if stem, _ := splitExtension(name); stem == "terraform" {
			fixed = append(fixed, name)
		} else if strings.HasSuffix(stem, ".auto") {
			automatic = append(automatic, name)
		}
	}
	return append(fixed, automatic...)
}
