package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"

	ctyjson "github.com/zclconf/go-cty/cty/json"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/terraformproviderguard/terraform-provider-guard/internal/addrs"
	"github.com/terraformproviderguard/terraform-provider-guard/internal/system/cache"
)

// A Subject is what a schema describes: a type of resource, data source or ephemeral resource, or the provider block.
type Subject struct {
	Kind addrs.Kind
	Type string
}

// ProviderBlock is the subject of the provider's own settings.
var ProviderBlock = Subject{Kind: "provider."}

// Function is the kind under which Schemas.Types has the names of the provider's functions.
const Function addrs.Kind = "function."

// Schemas are all those of one provider. They stay as the provider has sent them, and each is decoded when it is first
// asked for: the AWS provider has over 2,000, of which a configuration uses a few dozen. It is safe for concurrent use.
type Schemas struct {
	protocol int
	// answer is the provider's whole answer, and encoded has the part of it for each subject.
	answer  []byte
	encoded map[Subject][]byte
	// mustBeAsked is set for a provider that may not work until it has been asked for its schemas.
	mustBeAsked bool
	decoded     cache.Cache[Subject, *Block]
}

var schemaCalls = map[int]string{5: "GetSchema", 6: "GetProviderSchema"}

// Schemas asks the provider for its schemas.
func (p *Process) Schemas(ctx context.Context) (*Schemas, error) {
	// A message with no fields keeps all that it receives as bytes.
	var answer emptypb.Empty
	if err := p.invoke(ctx, schemaCalls[p.Protocol], &emptypb.Empty{}, &answer); err != nil {
		return nil, err
	}
	return indexSchemas(p.Protocol, answer.ProtoReflect().GetUnknown())
}

func indexSchemas(protocol int, answer []byte) (*Schemas, error) {
	_, rest, err := messagesOf(protocol, schemaCalls[protocol])
	if err != nil {
		return nil, err
	}
	kinds := map[protoreflect.Name]addrs.Kind{
		"resource_schemas": addrs.Managed, "data_source_schemas": addrs.Data, "ephemeral_resource_schemas": addrs.Ephemeral,
		"functions": Function,
	}
	schemas := &Schemas{protocol: protocol, answer: answer, encoded: map[Subject][]byte{ProviderBlock: nil}}
	for number, fields := range fieldsOf(answer) {
		declared := rest.ProtoReflect().Descriptor().Fields().ByNumber(number)
		if declared == nil {
			continue
		}
		for _, field := range fields {
			if kind, isMap := kinds[declared.Name()]; isMap {
				// An entry of a map has its key as field 1, and its value as field 2.
				entry := fieldsOf(field)
				schemas.encoded[Subject{kind, string(lastOf(entry[1]))}] = lastOf(entry[2])
			} else if declared.Name() == "provider" {
				schemas.encoded[ProviderBlock] = field
			} else if declared.Name() == "diagnostics" || declared.Name() == "server_capabilities" {
				whole := protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), field)
				err = errors.Join(err, proto.UnmarshalOptions{Merge: true}.Unmarshal(whole, rest))
			}
		}
	}
	var told struct {
		Diagnostics        []Diagnostic
		ServerCapabilities struct{ GetProviderSchemaOptional bool }
	}
	if err := errors.Join(err, mirror(rest, &told)); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(told.Diagnostics, Diagnostic.IsError); i >= 0 {
		return nil, fmt.Errorf("it gave no schema, and said %q", told.Diagnostics[i].Summary)
	}
	schemas.mustBeAsked = !told.ServerCapabilities.GetProviderSchemaOptional
	return schemas, nil
}

// fieldsOf cuts an encoded message into its strings and inner messages, by their numbers. It copies nothing.
func fieldsOf(message []byte) map[protowire.Number][][]byte {
	fields := map[protowire.Number][][]byte{}
	for {
		number, wireType, length := protowire.ConsumeField(message)
		if length < 0 {
			return fields
		}
		if wireType == protowire.BytesType {
			content, _ := protowire.ConsumeBytes(message[protowire.SizeTag(number):])
			fields[number] = append(fields[number], content)
		}
		message = message[length:]
	}
}

// lastOf returns the occurrence of a field that counts.
func lastOf(occurrences [][]byte) []byte {
	if len(occurrences) == 0 {
		return nil
	}
	return occurrences[len(occurrences)-1]
}

// Types returns the names of the provider's types of one kind, in order.
func (s *Schemas) Types(kind addrs.Kind) []string {
	var names []string
	for subject := range s.encoded {
		if subject.Kind == kind {
			names = append(names, subject.Type)
		}
	}
	slices.Sort(names)
	return names
}

// Of returns the schema of a subject, or nil if the provider has no such type.
func (s *Schemas) Of(subject Subject) (*Block, error) {
	encoded, exists := s.encoded[subject]
	if !exists {
		return nil, nil
	}
	return s.decoded.Get(subject, func() (*Block, error) {
		message := newMessage(protoreflect.FullName(fmt.Sprintf("tfplugin%d.Schema", s.protocol)))
		var schema struct{ Block wireBlock }
		if err := errors.Join(proto.Unmarshal(encoded, message), mirror(message, &schema)); err != nil {
			return nil, err
		}
		return schema.Block.decode()
	})
}

// A wireBlock mirrors Schema.Block of the protocols, and Schema.Object, which has attributes and a nesting.
type wireBlock struct {
	Attributes []struct {
		Name       string
		Type       []byte
		NestedType *wireBlock

		Required, Optional, Computed, Sensitive, WriteOnly, Deprecated bool
	}
	BlockTypes []struct {
		TypeName string
		Block    wireBlock
		Nesting  Nesting
		MinItems int `json:",string"`
		MaxItems int `json:",string"`
	}
	Nesting Nesting
}

func (w *wireBlock) decode() (*Block, error) {
	attributes, blocks := map[string]*Attribute{}, map[string]*Nested{}
	var err error
	for _, sent := range w.Attributes {
		attribute := &Attribute{
			Required: sent.Required, Optional: sent.Optional, Computed: sent.Computed, Sensitive: sent.Sensitive,
			WriteOnly: sent.WriteOnly, Deprecated: sent.Deprecated,
		}
		if sent.NestedType == nil {
			attribute.Type, err = ctyjson.UnmarshalType(sent.Type)
		} else {
			nested := &Nested{Nesting: sent.NestedType.Nesting}
			if nested.Block, err = sent.NestedType.decode(); err == nil {
				attribute.Nested, attribute.Type = nested, nested.Collection(nested.Type)
			}
		}
		if err != nil {
			return nil, fmt.Errorf("its schema of %s cannot be read: %w", sent.Name, err)
		}
		attributes[sent.Name] = attribute
	}
	for _, sent := range w.BlockTypes {
		nested := &Nested{Nesting: sent.Nesting, Min: sent.MinItems, Max: sent.MaxItems}
		if nested.Block, err = sent.Block.decode(); err != nil {
			return nil, err
		}
		blocks[sent.TypeName] = nested
	}
	return NewBlock(attributes, blocks), nil
}
