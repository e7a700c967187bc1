package bridge

import (
	"maps"
	"reflect"
)

// A schema is the part of JSON Schema that the tools need. The same value is
// shown to the model and checks what it sends, which clients do not.
type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
	Required    []string          `json:"required,omitempty"`

	// takesNumber marks a string for which a number is no mistake.
	takesNumber bool
	required    bool // in the object that it is a member of
}

// fields says what the model is told of each argument, by a pointer to its field.
// Names and types come from the fields themselves.
type fields = map[any]schema

func about(description string) schema { return schema{Description: description} }
func oneOf(values ...string) schema   { return schema{Enum: values} }
func listOf(item schema) schema       { return schema{Items: &item} }

func required(s schema) schema {
	s.required = true
	return s
}

func orNumber(s schema) schema {
	s.takesNumber = true
	return s
}

// object returns the schema of the struct that args points to.
func object(args any, described fields) schema {
	s := schema{Type: "object", Properties: map[string]schema{}}
	value := reflect.ValueOf(args).Elem()
	for _, field := range reflect.VisibleFields(value.Type()) {
		name := field.Tag.Get("json")
		if name == "" || name == "-" {
			continue
		}
		member := typed(described[value.FieldByIndex(field.Index).Addr().Interface()], field.Type)
		s.Properties[name] = member
		if member.required {
			s.Required = append(s.Required, name)
		}
	}
	return s
}

// typed completes a schema from a Go type.
func typed(s schema, t reflect.Type) schema {
	switch t.Kind() {
	case reflect.Pointer:
		return typed(s, t.Elem())
	case reflect.Struct:
		return object(reflect.New(t).Interface(), nil)
	case reflect.Slice:
		s.Type = "array"
		if s.Items == nil {
			s.Items = new(typed(schema{}, t.Elem()))
		}
	default:
		s.Type = map[reflect.Kind]string{reflect.String: "string", reflect.Int: "integer", reflect.Bool: "boolean"}[t.Kind()]
	}
	return s
}

// bare returns an object without its descriptions, for a second use of it.
func (s schema) bare() schema {
	s.Properties = maps.Clone(s.Properties)
	for name, member := range s.Properties {
		member.Description = ""
		s.Properties[name] = member
	}
	return s
}
