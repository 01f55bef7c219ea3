package tools

import (
	"encoding/json"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/invopop/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wamcp/domain"
	"wamcp/exports"
)

// Hosts stumble over $ref, anyOf and lists of types, so schemas are flat and use none of them.
func reflectSchema(t reflect.Type, reflector jsonschema.Reflector) *jsonschema.Schema {
	reflector.DoNotReference, reflector.Anonymous = true, true
	schema := reflector.ReflectFromType(t)
	schema.Version = ""
	return schema
}

func requestSchema(request reflect.Type) *jsonschema.Schema {
	return reflectSchema(request, jsonschema.Reflector{Mapper: func(t reflect.Type) *jsonschema.Schema {
		schema := &jsonschema.Schema{Type: "string"}
		switch t {
		case reflect.TypeFor[domain.MessageType]():
			for _, kind := range domain.MessageTypes {
				schema.Enum = append(schema.Enum, string(kind))
			}
		case reflect.TypeFor[exports.Format]():
			for _, format := range exports.Formats {
				schema.Enum = append(schema.Enum, string(format.Name))
			}
		default:
			return nil
		}
		return schema
	}})
}

func (t *tool) inputSchema() json.RawMessage {
	request := t.requestSchema()
	schema := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties()}
	schema.Properties.Set("request", request)
	if len(request.Required) > 0 {
		schema.Required = []string{"request"}
	}
	return mustEncode(schema)
}

// outputSchema requires no field and forbids none: clients check failures against it too,
// and later releases add fields.
func (t *tool) outputSchema(nested bool) any {
	// A tool with a picture gives no structured content, which a client with a schema takes for an error.
	if t.result.Implements(reflect.TypeFor[illustrated]()) {
		return nil
	}
	schema := resultSchema(t.result)
	schema.Properties.Set("error", errorSchema())
	if !nested {
		for field := schema.Properties.Oldest(); field != nil; field = field.Next() {
			field.Value = outline(field.Value)
		}
	}
	return mustEncode(schema)
}

// outline keeps only a schema's type.
func outline(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema == nil {
		return nil
	}
	return &jsonschema.Schema{Type: schema.Type, Items: outline(schema.Items)}
}

// These hold the output schemas by the name of their tool. The flat ones name only a result's own fields.
var (
	nestedOutputSchemas = sync.OnceValue(func() map[string]any { return outputSchemas(true) })
	flatOutputSchemas   = sync.OnceValue(func() map[string]any { return outputSchemas(false) })
)

func outputSchemas(nested bool) map[string]any {
	schemas := map[string]any{}
	for _, t := range all {
		schemas[t.name] = t.outputSchema(nested)
	}
	return schemas
}

// outputSchemasFor picks those for a client, which may be nil. Codex shows its model every output schema,
// and drops the tools that do not then fit in 10,000 tokens.
func outputSchemasFor(client *mcp.Implementation) map[string]any {
	if client != nil && strings.HasPrefix(client.Name, "codex") {
		return flatOutputSchemas()
	}
	return nestedOutputSchemas()
}

var errorSchema = sync.OnceValue(func() *jsonschema.Schema { return resultSchema(reflect.TypeFor[domain.Error]()) })

func resultSchema(result reflect.Type) *jsonschema.Schema {
	return reflectSchema(result, jsonschema.Reflector{
		AllowAdditionalProperties: true, RequiredFromJSONSchemaTags: true,
		Mapper: func(t reflect.Type) *jsonschema.Schema {
			if t == reflect.TypeFor[time.Time]() {
				return &jsonschema.Schema{Type: "string"}
			}
			return nil
		},
	})
}

func mustEncode(schema *jsonschema.Schema) json.RawMessage {
	encoded, err := json.Marshal(schema)
	if err != nil {
		panic(err) // a schema is made from our own types alone
	}
	return encoded
}

// unionSchema describes a result that is one of several, without the anyOf that hosts mishandle.
func unionSchema(results ...any) *jsonschema.Schema {
	union := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties()}
	for _, result := range results {
		for name, property := range resultSchema(reflect.TypeOf(result)).Properties.FromOldest() {
			union.Properties.Set(name, property)
		}
	}
	return union
}
