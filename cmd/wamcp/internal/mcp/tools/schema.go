package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/invopop/jsonschema"

	"wamcp/domain"
	"wamcp/media/extract"
)

// reflectSchema describes a type in place, since hosts mishandle $ref, anyOf and lists of types.
func reflectSchema(t reflect.Type, reflector jsonschema.Reflector) *jsonschema.Schema {
	reflector.DoNotReference, reflector.Anonymous = true, true
	schema := reflector.ReflectFromType(t)
	schema.Version, schema.Definitions = "", nil
	return schema
}

func (t *tool) inputSchema() json.RawMessage {
	schema := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties()}
	schema.Properties.Set("request", t.requestSchema())
	if len(t.requestSchema().Required) > 0 {
		schema.Required = []string{"request"}
	}
	return schemaEncoder{}.encode(schema)
}

// outputSchema has the fields of all of a tool's results, and of a failure, which clients check against it too.
// A flat one names only those fields and their types.
func (t *tool) outputSchema(encoder schemaEncoder, flat bool) any {
	schema := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties()}
	for _, result := range slices.Concat(t.results, []any{domain.Failure{}}) {
		if _, ok := result.(withPictures); ok {
			return nil // it may give no structured content, which a client with a schema takes for an error
		}
		for name, property := range resultSchema(reflect.TypeOf(result)).Properties.FromOldest() {
			if flat {
				property = outline(property)
			}
			schema.Properties.Set(name, property)
		}
	}
	return encoder.encode(schema)
}

// outline keeps only a schema's type.
func outline(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema == nil {
		return nil
	}
	return &jsonschema.Schema{Type: schema.Type, Items: outline(schema.Items)}
}

// resultSchemas caches by type, since results repeat a few large structs. Its schemas must not be changed.
var resultSchemas sync.Map

// resultSchema requires no field of a struct and forbids none, since later releases add fields.
func resultSchema(root reflect.Type) *jsonschema.Schema {
	if cached, found := resultSchemas.Load(root); found {
		return cached.(*jsonschema.Schema)
	}
	nested := func(t reflect.Type) *jsonschema.Schema {
		switch {
		case t == reflect.TypeFor[time.Time](), t == reflect.TypeFor[extract.Note]():
			return &jsonschema.Schema{Type: "string"}
		case t.Kind() == reflect.Struct && t != root:
			return new(*resultSchema(t)) // a copy, to which the reflector adds the tags of the field
		}
		return nil
	}
	schema := reflectSchema(root, jsonschema.Reflector{AllowAdditionalProperties: true, RequiredFromJSONSchemaTags: true, Mapper: nested})
	resultSchemas.Store(root, schema)
	return schema
}

// schemaEncoder encodes as [jsonschema.Schema.MarshalJSON] does. That method encodes a struct's schema wherever
// it occurs and scans it again at each level above, which slows the first tools/list. This map keeps what it has encoded.
type schemaEncoder map[*jsonschema.Schema][]byte

func (e schemaEncoder) encode(schema *jsonschema.Schema) json.RawMessage {
	if out, found := e[schema]; found {
		return out
	}
	out := []byte("{")
	if schema.Items != nil {
		out = fmt.Appendf(out, `"items":%s,`, e.encode(schema.Items))
	}
	if schema.Properties != nil {
		out = append(out, `"properties":{`...)
		for name, property := range schema.Properties.FromOldest() {
			out = append(append(append(out, `"`+name+`":`...), e.encode(property)...), ',')
		}
		out = append(bytes.TrimSuffix(out, []byte(",")), "},"...)
	}
	type keywords jsonschema.Schema // without MarshalJSON
	rest := keywords(*schema)
	rest.Items, rest.Properties = nil, nil
	encoded, _ := json.Marshal(&rest) // it comes from our own types
	e[schema] = append(out, encoded[1:]...)
	return e[schema]
}
