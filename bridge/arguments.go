package bridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// decode checks raw arguments against the schema and stores them in args.
func (s schema) decode(raw []byte, args any) error {
	var value any
	if len(raw) > 0 {
		var err error
		if value, err = parseStrictly(raw); err != nil {
			return err
		}
	}
	if value == nil {
		value = map[string]any{}
	}
	value, err := s.conform("", value)
	if err != nil {
		return err
	}
	if raw, err = json.Marshal(value); err != nil {
		return err
	}
	return json.Unmarshal(raw, args)
}

var errNotUnicode = errors.New("The arguments hold invalid UTF-8 or half of a surrogate pair, which is not text. " +
	"Send whole Unicode characters; the server does the encoding.")

// parseStrictly refuses what encoding/json would silently turn into U+FFFD.
func parseStrictly(raw []byte) (value any, err error) {
	if !utf8.Valid(raw) || hasLoneSurrogate(raw) {
		return nil, errNotUnicode
	}
	return value, json.Unmarshal(raw, &value)
}

func hasLoneSurrogate(raw []byte) bool {
	escaped := func(b []byte) rune {
		if len(b) < 6 || b[0] != '\\' || b[1] != 'u' {
			return 0
		}
		unit, _ := strconv.ParseUint(string(b[2:6]), 16, 16)
		return rune(unit)
	}
	for {
		i := bytes.IndexByte(raw, '\\')
		if i < 0 {
			return false
		}
		size := 2
		if unit := escaped(raw[i:]); utf16.IsSurrogate(unit) {
			if utf16.DecodeRune(unit, escaped(raw[i+6:])) == utf8.RuneError {
				return true
			}
			size = 12
		}
		raw = raw[min(i+size, len(raw)):]
	}
}

// conform returns a value in the schema's type. It accepts the spellings that
// models slip into, such as "5" for 5, as long as they can mean one thing only.
func (s schema) conform(name string, value any) (any, error) {
	spelled, isString := value.(string)
	if isString && s.Type != "string" {
		parsed, err := parseStrictly([]byte(spelled))
		if err == nil && (s.Type != "array" || strings.HasPrefix(strings.TrimSpace(spelled), "[")) {
			value = parsed
		} else if s.Type == "array" && s.Items.Type == "string" {
			value = []any{spelled}
		}
	}
	switch v := value.(type) {
	case string:
		if s.Type == "string" {
			return v, nil
		}
	case bool:
		if s.Type == "boolean" {
			return v, nil
		}
	case float64:
		if s.Type == "integer" && v == math.Trunc(v) {
			return int(max(min(v, math.MaxInt32), math.MinInt32)), nil
		}
		if s.takesNumber {
			return strconv.FormatFloat(v, 'f', -1, 64), nil
		}
	case []any:
		if s.Type == "array" {
			return v, s.conformItems(name, v)
		}
	case map[string]any:
		if s.Type == "object" {
			return v, s.conformMembers(name, v)
		}
	}
	given, _ := json.Marshal(value)
	return nil, fmt.Errorf("%s must be of type %s%s, not %.80s. Correct it and call again.",
		displayName(name), s.Type, s.memberList(), given)
}

func (s schema) conformItems(name string, items []any) (err error) {
	for i := range items {
		if items[i], err = s.Items.conform(fmt.Sprintf("%s[%d]", name, i), items[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s schema) conformMembers(name string, given map[string]any) (err error) {
	qualified := func(key string) string { return strings.TrimPrefix(name+"."+key, ".") }
	for _, key := range slices.Sorted(maps.Keys(given)) {
		member, known := s.Properties[key]
		switch {
		case given[key] == nil:
			delete(given, key)
		case !known && key == "encoding":
			return fmt.Errorf("Unknown argument %q: the project's rules decide each file's encoding. "+
				"Leave it out; SetRule gives a file another, and Inspect shows which it has.", qualified(key))
		case !known:
			return fmt.Errorf("Unknown argument %.80q. Rename it or leave it out; %s is an object%s.",
				qualified(key), displayName(name), s.memberList())
		default:
			if given[key], err = member.conform(qualified(key), given[key]); err != nil {
				return err
			}
		}
	}
	for _, key := range s.Required {
		// In a batch, the tool reports a file's missing argument in its place.
		if _, ok := given[key]; !ok && name == "" {
			return fmt.Errorf("The required argument %s is missing. Add it and call again.", key)
		}
	}
	return nil
}

func (s schema) memberList() string {
	if s.Type != "object" {
		return ""
	}
	return " with these members: " + strings.Join(slices.Sorted(maps.Keys(s.Properties)), ", ")
}

func displayName(name string) string {
	if name == "" {
		return "the input"
	}
	return name
}
