package tools

import (
	"encoding/json"
	"reflect"
	"sync"
	"time"

	"github.com/invopop/jsonschema"

	"wamcp/domain"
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
		if t != reflect.TypeFor[domain.MessageType]() {
			return nil
		}
		schema := &jsonschema.Schema{Type: "string"}
		for _, kind := range domain.MessageTypes {
			schema.Enum = append(schema.Enum, string(kind))
		}
		return schema
	}})
}

func (t *tool) inputSchema() json.RawMessage {
	request := requestSchema(t.request)
	schema := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties()}
	schema.Properties.Set("request", request)
	if len(request.Required) > 0 {
		schema.Required = []string{"request"}
	}
	return mustEncode(schema)
}

// outputSchema requires no field and forbids none: clients check failures against it too,
// and later releases add fields.
func (t *tool) outputSchema() any {
	// A tool with a picture gives no structured content, which a client with a schema takes for an error.
	if t.result.Implements(reflect.TypeFor[illustrated]()) {
		return nil
	}
	schema := resultSchema(t.result)
	schema.Properties.Set("error", errorSchema())
	return mustEncode(schema)
}

// outputSchemas are by the name of their tool.
var outputSchemas = sync.OnceValue(func() map[string]any {
	schemas := map[string]any{}
	for _, t := range all {
		schemas[t.name] = t.outputSchema()
	}
	return schemas
})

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
