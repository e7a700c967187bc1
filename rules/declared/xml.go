package declared

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
)

// An element is a node of an XML file, with its place in the text.
type element struct {
	xml.StartElement
	source   []byte
	tag      codec.Span
	content  codec.Span // between its tags
	text     codec.Span // its last run of text, without the space around it
	parent   *element
	children []*element
}

// parseXML returns the document, whose child is the root element. The text is UTF-8, whatever it declares.
func parseXML(source []byte) (*element, error) {
	decoder := xml.NewDecoder(bytes.NewReader(source))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	document := &element{source: source}
	for open := document; ; {
		start := int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return document, nil
		} else if err != nil {
			return document, err
		}
		at := codec.Span{Start: start, End: int(decoder.InputOffset())}
		switch token := token.(type) {
		case xml.StartElement:
			child := &element{StartElement: token.Copy(), source: source, tag: at, parent: open}
			child.content = codec.Span{Start: at.End, End: at.End}
			open.children, open = append(open.children, child), child
		case xml.EndElement:
			open.content.End, open = at.Start, open.parent
		case xml.CharData:
			if text := trimmed(source, at); text.Start < text.End {
				open.text = text
			}
		}
	}
}

// trimmed narrows a span to what is not white space.
func trimmed(text []byte, at codec.Span) codec.Span {
	at.Start = at.End - len(bytes.TrimLeft(text[at.Start:at.End], " \t\r\n"))
	at.End = at.Start + len(bytes.TrimRight(text[at.Start:at.End], " \t\r\n"))
	return at
}

// all returns the elements with one of these names at any depth below e, in order.
func (e *element) all(names ...string) (found []*element) {
	for _, child := range e.children {
		if slices.Contains(names, child.Name.Local) {
			found = append(found, child)
		}
		found = append(found, child.all(names...)...)
	}
	return found
}

// values returns the labels in the elements of this name. A codepage of 0 is the system's, and so none.
func (e *element) values(name string, d dialect) (found []Value) {
	for _, option := range e.all(name) {
		if v := newValue(e.source, option.text, d); v.Label != "" && v.Label != "0" {
			found = append(found, v)
		}
	}
	return found
}

// within returns the nearest element of this name around e, or nil.
func (e *element) within(name string) *element {
	for e = e.parent; e != nil && e.Name.Local != name; {
		e = e.parent
	}
	return e
}

func (e *element) value() string { return string(e.source[e.text.Start:e.text.End]) }

func (e *element) childValue(name string) string {
	for _, child := range e.children {
		if child.Name.Local == name {
			return child.value()
		}
	}
	return ""
}

func (e *element) attribute(name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

var attributes = lazy.Regexp(`([\w:.-]+)\s*=\s*("[^"]*"|'[^']*')`)

// attributeSpan returns where an attribute's value stands. It is empty if the element has none.
func (e *element) attributeSpan(name string) codec.Span {
	tag := e.source[e.tag.Start:e.tag.End]
	for _, match := range attributes().FindAllSubmatchIndex(tag, -1) {
		if strings.EqualFold(string(tag[match[2]:match[3]]), name) {
			return codec.Span{Start: e.tag.Start + match[4] + 1, End: e.tag.Start + match[5] - 1}
		}
	}
	return codec.Span{}
}
