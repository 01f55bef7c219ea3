package tools

import (
	"encoding/json"
	"reflect"

	"wamcp/domain"
)

// refinedRequest is a request with rules that tags cannot state.
type refinedRequest interface{ refine(*schema) }

// oneOf is a result that is encoded as the value that it wraps. Its schema has the fields of all its variants.
type oneOf interface {
	wrapped() any
	variants() []any
}

func requestSchema(t reflect.Type) *schema {
	s := &schema{Type: "object", properties: []property{}, closed: true}
	for _, p := range schemaOf(t).properties {
		s.set(p)
		if !p.optional {
			s.Required = append(s.Required, p.name)
		}
	}
	if request, ok := reflect.Zero(t).Interface().(refinedRequest); ok {
		request.refine(s)
	}
	return s
}

func (t *tool) inputSchema() json.RawMessage {
	request := t.requestSchema()
	s := schema{Type: "object", properties: []property{{name: "request", schema: *request}}}
	if len(request.Required) > 0 {
		s.Required = []string{"request"}
	}
	return s.appendJSON(nil)
}

// outputSchema requires no field and forbids none: clients check failures against it too, and later releases add fields.
// A flat one names only the result's own fields.
func (t *tool) outputSchema(flat bool) any {
	variants := []any{reflect.Zero(t.result).Interface()}
	switch result := variants[0].(type) {
	case withPictures:
		return nil // it may give no structured content, which a client with a schema takes for an error
	case oneOf:
		variants = result.variants()
	}
	s := schema{Type: "object"}
	for _, variant := range variants {
		s.set(schemaOf(reflect.TypeOf(variant)).properties...)
	}
	s.set(property{name: "error", schema: schemaOf(reflect.TypeFor[domain.Error]())})
	if flat {
		for i, p := range s.properties {
			s.properties[i].schema = p.outline()
		}
	}
	return json.RawMessage(s.appendJSON(nil))
}

// outline keeps only a schema's type.
func (s schema) outline() schema {
	outline := schema{Type: s.Type}
	if s.items != nil {
		outline.items = new(s.items.outline())
	}
	return outline
}
