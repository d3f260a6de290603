package main

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/plugin"
)

// Samples are the values to try for an attribute, or for its elements, as text. They begin as a guess from its name,
// and improve with each complaint of the provider.
type samples struct {
	texts []string
	// tried has the first text of each earlier guess, so that none comes back.
	tried []string
}

// A format is a kind of string. It is guessed from the name of an attribute, or from the words of a complaint.
type format struct {
	name, complaint *regexp.Regexp
	texts           []string
}

func formatOf(name, complaint string, texts ...string) format {
	return format{regexp.MustCompile(`(^|_)(` + name + `)s?$`), regexp.MustCompile(`(?i)\b(` + complaint + `)\b`), texts}
}

// No sample names a host other than this machine, in case a provider follows it.
var formats = []format{
	formatOf("arn", "arn", "arn:aws:iam::123456789012:role/first", "arn:aws:iam::123456789012:role/second"),
	formatOf("container_definition", "container definitions", `[{"name":"a","image":"first"}]`, `[{"name":"a","image":"second"}]`),
	formatOf("policy|json|document", "json|yaml",
		`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"*"}]}`,
		`{"Version":"2012-10-17","Statement":[{"Effect":"Deny","Action":"s3:PutObject","Resource":"*"}]}`),
	formatOf("schema", "json", `[{"name":"first","type":"STRING"}]`, `[{"name":"second","type":"STRING"}]`),
	formatOf("ipv6_cidr_block", "ipv6", "fd00:0:0:100::/56", "fd00:0:0:200::/56"),
	formatOf("cidr|cidr_block|cidr_range", "cidr", "10.1.0.0/24", "10.1.0.0/16", "10.2.0.0/24"),
	formatOf("ip|ip_address", "ip|ipv4", "10.1.0.4", "10.1.0.5"),
	formatOf("rfc3339|timestamp|at|time|date", "rfc ?3339", "2100-01-01T00:00:00Z", "2100-02-01T00:00:00Z"),
	formatOf("iso8601", "iso ?8601", "PT10M", "PT20M"),
	formatOf("create|read|update|delete|duration|period|ttl", "duration", "172800s", "259200s"),
	formatOf("pem", "pem", "-----BEGIN SAMPLE-----\nZmlyc3Q=\n-----END SAMPLE-----\n", "-----BEGIN SAMPLE-----\nc2Vjb25k\n-----END SAMPLE-----\n"),
	formatOf("permission", "mode permission", "0600", "0640"),
	formatOf("protocol", "ip protocol", "tcp", "udp"),
	formatOf("maintenance_window", "ddd", "sun:01:00-sun:02:00", "mon:01:00-mon:02:00"),
	formatOf("base64", "base-?64", "Zmlyc3Q=", "c2Vjb25k"),
	formatOf("uuid|tenant_id", "uuid|guid", "00000000-0000-4000-8000-000000000001", "00000000-0000-4000-8000-000000000002"),
	formatOf("url|uri", "url|uri|host", "https://127.0.0.1:1/first", "https://127.0.0.1:1/second"),
	formatOf("account_id", "account id", "123456789012", "210987654321"),
	formatOf("region", "aws region", "us-west-2", "eu-west-1"),
	formatOf("version", "version", "6.2", "7.1"),
	formatOf("boolean", "bool|boolean", "false", "true"),
	formatOf("integer", "int|integer|float|a number", "20", "30"),
	formatOf("lowercase", "lowercase", "first", "second"),
}

func firstSamples(n *node) samples {
	element := n.part.Type
	for element.IsCollectionType() {
		element = element.ElementType()
	}
	switch element {
	case cty.Bool:
		return samples{texts: []string{"false", "true"}}
	case cty.Number:
		// The last is past the sizes at which a cloud changes the kind of a disk.
		return samples{texts: []string{"20", "30", "20000"}}
	}
	for _, f := range formats {
		if f.name.MatchString(n.name) {
			return samples{texts: f.texts}
		}
	}
	return samples{texts: []string{"first", "second"}}
}

// count is the number of samples. That of a collection includes a last one with two elements.
func (n *node) count() int {
	if n.part.Type.IsCollectionType() {
		return len(n.texts) + 1
	}
	return len(n.texts)
}

func (n *node) sample(i int) cty.Value {
	if i = i % n.count(); i == len(n.texts) {
		return valueOf(n.part.Type, n.texts[:min(2, i)])
	}
	return valueOf(n.part.Type, n.texts[i:i+1])
}

// valueOf returns a value with one element for each text, or else the first text. It is null if that does not fit.
func valueOf(t cty.Type, texts []string) cty.Value {
	value := cty.StringVal(texts[0])
	elements := map[string]cty.Value{}
	switch {
	case t.IsObjectType():
		for name, attributeType := range t.AttributeTypes() {
			elements[name] = valueOf(attributeType, texts)
		}
		return cty.ObjectVal(elements)
	case t.IsCollectionType():
		var list []cty.Value
		for i := range texts {
			list = append(list, valueOf(t.ElementType(), texts[i:i+1]))
			elements["key"+strconv.Itoa(i)] = list[i]
		}
		if value = cty.ListVal(list); t.IsMapType() {
			value = cty.MapVal(elements)
		}
	}
	converted, err := convert.Convert(value, t)
	if err != nil {
		return cty.NullVal(t)
	}
	return converted
}

var (
	// As in: expected type to be one of ["gp2" "gp3"], got first
	enumeration = regexp.MustCompile(`(?i)(?:one of|valid values(?: are)?):?\s*\[([^\]]+)\]`)
	enumerated  = regexp.MustCompile(`"[^"]*"|[^\s",]+`)
	between     = regexp.MustCompile(`(?:range \(|between )(-?\d+)(?:\.\d+)? (?:-|and) (-?\d+)`)
	atLeast     = regexp.MustCompile(`at least \(?(\d+)`)
	atMost      = regexp.MustCompile(`at most \(?(\d+)`)
	// The framework writes an element of a set into a path with all its attributes, which the complaint is not about.
	setElement = regexp.MustCompile(`\[Value\(.*\)\]`)
	// The azurerm provider shows an ID of the kind that it wants.
	exampleID = regexp.MustCompile(`(?m)^> (/\S+)$`)
)

// guessesFrom returns the samples that a complaint about a node suggests, best first.
func guessesFrom(complaint string, n *node) (guesses [][]string) {
	if match := enumeration.FindStringSubmatch(complaint); match != nil {
		var values []string
		for _, value := range enumerated.FindAllString(match[1], -1) {
			if value = strings.Trim(value, `"`); value != "" {
				values = append(values, value)
			}
		}
		// Some providers list them in the order of a map.
		slices.Sort(values)
		return [][]string{slices.Compact(values)}
	}
	if match := exampleID.FindStringSubmatch(complaint); match != nil {
		return [][]string{{match[1], match[1] + "2"}}
	}
	if n.part.Type == cty.Number {
		if match := between.FindStringSubmatch(complaint); match != nil {
			return [][]string{match[1:]}
		} else if match := atLeast.FindStringSubmatch(complaint); match != nil {
			return [][]string{{match[1], match[1] + "0"}}
		} else if match := atMost.FindStringSubmatch(complaint); match != nil {
			return [][]string{{"1", match[1]}}
		} else if strings.Contains(complaint, "Valid combinations") {
			// The number is a size in a price list, as the 1 of C1 is.
			return [][]string{{"1", "2"}}
		}
		return nil
	}
	for _, f := range formats {
		if n.part.Type != cty.Bool && f.complaint.MatchString(complaint) {
			guesses = append(guesses, f.texts)
		}
	}
	return guesses
}

// learn improves the samples of the attributes that some errors are about, and reports whether any has changed.
func learn(root *node, all []*node, errors []plugin.Diagnostic) bool {
	improved := map[*node]bool{}
	for _, told := range errors {
		complaint, about := setElement.ReplaceAllString(told.Summary+"\n"+told.Detail, ""), root.find(told.Attribute.Cty())
		if strings.Contains(complaint, "must be specified") || strings.Contains(complaint, "onflict") {
			continue
		}
		for _, n := range all {
			// The path of an error ends at a set, so only its words say which attribute of the set it means.
			if n.nested != nil || improved[n] || n != about && (about.nested == nil || !n.isWithin(about) || !n.isNamedIn(complaint)) {
				continue
			}
			n.tried = append(n.tried, n.texts[0])
			for _, guess := range guessesFrom(complaint, n) {
				if len(guess) > 0 && (!slices.Contains(n.tried, guess[0]) || n.part.Type == cty.Number && len(n.tried) == 1) {
					n.texts, improved[n] = guess, true
					break
				}
			}
		}
	}
	return len(improved) > 0
}

// isNamedIn reports whether a message has the node's name as a word.
func (n *node) isNamedIn(message string) bool {
	isInName := func(r rune) bool { return r == '_' || r >= '0' && r <= '9' || r >= 'a' && r <= 'z' }
	return strings.Contains(message, n.name) &&
		slices.Contains(strings.FieldsFunc(message, func(r rune) bool { return !isInName(r) }), n.name)
}
