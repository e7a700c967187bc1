package setup

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/jsonfile"
	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/install/tomlfile"
)

// A document is one of an agent's files, as a plan edits it.
type document interface {
	Loaded() jsonfile.Source
	Bytes() ([]byte, error)
	Text(path jsonfile.Path) string
	Decode(path jsonfile.Path, target any) error
	Set(path jsonfile.Path, value json.RawMessage) error
	Restore(path jsonfile.Path, text string) error
	EmptySlots(path jsonfile.Path) []jsonfile.EmptySlot
	Reset(slot jsonfile.EmptySlot) error
}

func load(name string) (document, error) {
	switch filepath.Ext(name) {
	case ".toml":
		return tomlfile.Load(name)
	case ".js":
		source, err := jsonfile.Read(name)
		return &script{source, source.Original}, err
	}
	return jsonfile.Load(name)
}

// A script is a file that is wholly ours. Every path in it leads to all of its text.
type script struct {
	jsonfile.Source
	content []byte // nil for no file
}

func (s *script) Bytes() ([]byte, error) { return s.content, nil }

// Text leaves out the CRs that a checkout on Windows may have added.
func (s *script) Text(jsonfile.Path) string {
	return strings.ReplaceAll(string(s.content), "\r\n", "\n")
}

func (s *script) Decode(path jsonfile.Path, target any) error {
	return json.Unmarshal(jsonfile.Marshal(s.Text(path)), target)
}

func (s *script) Set(_ jsonfile.Path, value json.RawMessage) error {
	var text string
	err := json.Unmarshal(value, &text)
	s.content = []byte(text)
	return err
}

func (s *script) Restore(jsonfile.Path, string) error {
	s.content = nil
	return nil
}

func (*script) EmptySlots(jsonfile.Path) []jsonfile.EmptySlot { return nil }
func (*script) Reset(jsonfile.EmptySlot) error                { return nil }
