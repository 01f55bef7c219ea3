package tools

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"wamcp/media/extract"
)

// schema is the part of JSON Schema that the tools use. Hosts mishandle $ref, anyOf and lists of types, so it has none.
// It is made and encoded here because a general library took a quarter of the time to the first tools/list.
type schema struct {
	// items is set for an array, values for a map, and properties for a struct.
	items, values *schema
	properties    []property
	// closed forbids other properties.
	closed bool

	Type        string          `json:"type"`
	Enum        []string        `json:"enum,omitempty"`
	Maximum     json.Number     `json:"maximum,omitempty"`
	Minimum     json.Number     `json:"minimum,omitempty"`
	MaxLength   int             `json:"maxLength,omitempty"`
	MaxItems    int             `json:"maxItems,omitempty"`
	MinItems    int             `json:"minItems,omitempty"`
	Required    []string        `json:"required,omitempty"`
	Description string          `json:"description,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`
}

type property struct {
	schema
	name     string
	optional bool
}

// property returns nil if there is none of that name.
func (s *schema) property(name string) *property {
	if i := slices.IndexFunc(s.properties, func(p property) bool { return p.name == name }); i >= 0 {
		return &s.properties[i]
	}
	return nil
}

// set adds properties. One whose name is there already takes its place.
func (s *schema) set(properties ...property) {
	for _, p := range properties {
		if old := s.property(p.name); old != nil {
			*old = p
		} else {
			s.properties = append(s.properties, p)
		}
	}
}

// looseList is a list of any values, whose schema is that of a typed list.
type looseList interface{ describedBy() any }

// structSchemas caches by type. Its schemas share their properties, which must be cloned before a change.
var structSchemas sync.Map

// schemaOf describes how a type is encoded.
func schemaOf(t reflect.Type) schema {
	switch kind := t.Kind(); {
	case kind == reflect.String, t == reflect.TypeFor[time.Time](), t == reflect.TypeFor[extract.Note]():
		return schema{Type: "string"}
	case kind == reflect.Bool:
		return schema{Type: "boolean"}
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return schema{Type: "integer"}
	case kind == reflect.Float64:
		return schema{Type: "number"}
	case kind == reflect.Pointer:
		return schemaOf(t.Elem())
	case kind == reflect.Slice && t.Implements(reflect.TypeFor[looseList]()):
		return schemaOf(reflect.TypeOf(reflect.Zero(t).Interface().(looseList).describedBy()))
	case kind == reflect.Slice:
		return schema{Type: "array", items: new(schemaOf(t.Elem()))}
	case kind == reflect.Array:
		return schema{Type: "array", items: new(schemaOf(t.Elem())), MaxItems: t.Len(), MinItems: t.Len()}
	case kind == reflect.Map:
		return schema{Type: "object", values: new(schemaOf(t.Elem()))}
	}
	cached, found := structSchemas.Load(t)
	if !found {
		cached = structSchema(t) // it panics for any other kind, which listing the tools in a test shows
		structSchemas.Store(t, cached)
	}
	return cached.(schema)
}

func structSchema(t reflect.Type) schema {
	s := schema{Type: "object", properties: make([]property, 0, t.NumField())}
	for i := range t.NumField() {
		field := t.Field(i)
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "-" || field.Tag.Get("jsonschema") == "-":
		case field.Anonymous && name == "":
			s.set(schemaOf(field.Type).properties...)
		case field.IsExported():
			p := property{schema: schemaOf(field.Type), name: cmp.Or(name, field.Name), optional: strings.Contains(options, "omit")}
			p.applyTags(field.Tag)
			s.set(p)
		}
	}
	return s
}

func (s *schema) applyTags(tags reflect.StructTag) {
	s.Description = tags.Get("jsonschema_description")
	for rule := range strings.SplitSeq(tags.Get("jsonschema"), ",") {
		switch keyword, value, _ := strings.Cut(rule, "="); keyword {
		case "":
		case "enum":
			s.Enum = append(s.Enum, value)
		case "maximum":
			s.Maximum = json.Number(value)
		case "minimum":
			s.Minimum = json.Number(value)
		case "maxLength":
			s.MaxLength, _ = strconv.Atoi(value)
		case "maxItems":
			s.MaxItems, _ = strconv.Atoi(value)
		case "default":
			if s.Type == "string" {
				value = strconv.Quote(value)
			}
			s.Default = json.RawMessage(value)
		default:
			panic("unknown schema keyword " + keyword) // it would go unchecked
		}
	}
}

// appendJSON keeps properties in the order of their fields, which is the order that a model reads.
func (s *schema) appendJSON(out []byte) []byte {
	out = append(out, '{')
	switch {
	case s.items != nil:
		out = append(s.items.appendJSON(append(out, `"items":`...)), ',')
	case s.values != nil:
		out = append(s.values.appendJSON(append(out, `"additionalProperties":`...)), ',')
	case s.properties != nil:
		out = append(out, `"properties":{`...)
		for i := range s.properties {
			p := &s.properties[i]
			out = append(p.appendJSON(append(out, `"`+p.name+`":`...)), ',')
		}
		out = append(bytes.TrimSuffix(out, []byte(",")), "},"...)
	}
	if s.closed {
		out = append(out, `"additionalProperties":false,`...)
	}
	keywords, _ := json.Marshal(s) // they come from our own tags
	return append(out, keywords[1:]...)
}
