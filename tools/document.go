package tools

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/ledger"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/media"
)

// A document is a text file at one moment, decoded as its rule says.
type document struct {
	target
	snapshot disk.Snapshot
	text     *codec.Text // empty if the file does not exist
	// likeUTF8 is set if the rule's legacy codec reads the file worse than UTF-8 does.
	likeUTF8 bool
}

const largeFileBytes = 4 << 20

// load reads a target's bytes, within the size limit for its kind of file.
func (w *Workspace) load(t target) (disk.Snapshot, error) {
	kind := media.None
	snapshot, err := disk.Load(t.Real, func(head []byte) int64 {
		if kind = media.Detect(t.Real, head); kind != media.None {
			return media.MaxFileBytes
		}
		return w.textBytes
	})
	if len(snapshot.Bytes) > largeFileBytes {
		// Left to itself, the collector would keep the last call's copies of a
		// large file beside this call's, which doubles the peak.
		runtime.GC()
	}
	tooLarge, ok := errors.AsType[*disk.TooLargeError](err)
	switch {
	case ok && kind == media.None:
		err = fmt.Errorf("%s has %d bytes, over the limit of %d MiB for a text file. Ask the user to split it, or to raise CODEPAGE_BRIDGE_MAX_TEXT_FILE_MIB.",
			t.name, tooLarge.Size, tooLarge.Limit>>20)
	case ok:
		err = fmt.Errorf("%s is %s of %d bytes, over the limit of %d MiB. Ask the user for a smaller part of it.", t.name, kind, tooLarge.Size, tooLarge.Limit>>20)
	}
	return snapshot, err
}

// loadExisting is load for a file that has to be there.
func (w *Workspace) loadExisting(t target) (disk.Snapshot, error) {
	snapshot, err := w.load(t)
	if err == nil && !snapshot.Exists {
		err = w.missing(t, "Check the path; Glob lists files.")
	}
	return snapshot, err
}

// missing refuses a file that does not exist, and names a neighbour that
// differs from it only in letter case or extension.
func (w *Workspace) missing(t target, nextStep string) error {
	stem := func(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
	dir, similar := filepath.Dir(t.Real), ""
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		sameStem := similar == "" && stem(path) != "" && strings.EqualFold(stem(path), stem(t.Real))
		if (sameStem || strings.EqualFold(path, t.Real)) && w.deniedBy(path, entry.IsDir()) == "" {
			similar = fmt.Sprintf(" Did you mean %s?", w.display(path))
		}
	}
	return fmt.Errorf("%s does not exist (relative paths start at %s).%s %s", t.name, w.start, similar, nextStep)
}

// open decodes a snapshot of a text file. It refuses every other kind of file.
func (t target) open(snapshot disk.Snapshot) (*document, error) {
	data, format := snapshot.Bytes, t.rule.Format(snapshot.Bytes)
	if !snapshot.Exists {
		if format = t.rule.NewFormat(); format.BOM {
			data = format.Codec.BOM()
		}
	} else if kind := media.Detect(t.Real, data); kind != media.None {
		return nil, fmt.Errorf("%s is %s. Read shows it, but it cannot be handled as text; use a program made for that format.", t.name, kind)
	}
	if t.isBinary(data) {
		return nil, t.binaryRefusal(data)
	}
	text, err := codec.Open(data, format)
	if err != nil {
		return nil, t.undecodable(data, err)
	}
	likeUTF8 := format.Codec.Legacy() && sniff.ReadsBetterAsUTF8(data, format.Codec)
	return &document{target: t, snapshot: snapshot, text: text, likeUTF8: likeUTF8}, nil
}

func (t target) isBinary(data []byte) bool {
	return !t.rule.Exact && t.rule.Format(data).Codec.IsBinary(data)
}

func (t target) binaryRefusal(data []byte) error {
	if best, ok := bestEncoding(data); ok && best.Codec.UnitSize() > 1 {
		return fmt.Errorf("%s holds NUL bytes, so it counts as binary, but it looks like %s without a BOM. If so, %s.",
			t.name, best.Codec.Name(), addRule(t.rule, best.Codec))
	}
	return fmt.Errorf("%s is a binary file (it holds NUL bytes), so it is not handled as text. If it is text after all, %s.",
		t.name, addRule(t.rule, t.rule.Format(data).Codec))
}

// undecodable explains a decoding error and gives a way out.
func (t target) undecodable(data []byte, cause error) error {
	format := t.rule.Format(data)
	reason := t.rule.String()
	if format.Codec != t.rule.Codec {
		reason = "its BOM, which wins over the rules (" + reason + ")"
	}
	refusal := fmt.Sprintf("%s does not decode: %v. Encoding decided by: %s.", t.name, cause, reason)
	keep := addRule(t.rule, format.Codec, "invalid=keep") + "; each bad byte then shows as a marker like ⟦E4⟧ and survives edits"
	if best, ok := bestEncoding(data); ok && !format.BOM {
		return fmt.Errorf("%s It reads well as %s: %q. If that is right, %s. If the file is damaged instead, %s.",
			refusal, best.Codec.Name(), clip(best.Sample, 200), addRule(t.rule, best.Codec), keep)
	}
	return fmt.Errorf("%s If the file is damaged, %s. Inspect ranks other encodings.", refusal, keep)
}

// bestEncoding returns the sniffer's answer, if it is worth suggesting.
func bestEncoding(data []byte) (sniff.Candidate, bool) {
	const leastConfidence = 0.3
	if ranked := sniff.Rank(data); len(ranked) > 0 && ranked[0].Confidence >= leastConfidence {
		return ranked[0], true
	}
	return sniff.Candidate{}, false
}

// addRule says how to give one file an exact rule. The line repeats the options
// that the file has now, which it would otherwise override.
func addRule(rule rules.Decision, c *codec.Codec, options ...string) string {
	if rule.KeepInvalid && c == rule.Codec && len(options) == 0 {
		options = append(options, "invalid=keep")
	}
	options = append(options, endingOption(rule)...)
	if rule.Exact && rule.BOM == rules.BOMNo {
		options = append(options, "bom=no")
	}
	return fmt.Sprintf("add the line `%s` to %s (SetRule with its file_path does that)", rules.ExactLine(rule.Path, c.Name(), options...), rules.FileName)
}

func (d *document) version() ledger.Version {
	format := d.text.Format()
	return ledger.Version{Hash: d.snapshot.Hash, Codec: format.Codec, BOM: format.BOM}
}

// form describes how the text is stored: "gbk, no BOM, CRLF".
func (d *document) form() string {
	bom := "no BOM"
	if d.text.Format().BOM {
		bom = "BOM"
	}
	return fmt.Sprintf("%s, %s, %s", d.text.Format().Codec.Name(), bom, d.text.Endings())
}

// doubts returns a note for each way in which the file is not as its rule says.
func (d *document) doubts() (notes []string) {
	format := d.text.Format()
	if format.Codec != d.rule.Codec {
		notes = append(notes, fmt.Sprintf("The file's BOM says %s, which wins over %s: %s.", format.Codec.Name(), d.rule.Codec.Name(), d.rule))
	}
	if format.KeepInvalid && d.text.Malformed() != nil {
		notes = append(notes, fmt.Sprintf("Bad bytes show as markers like ⟦E4⟧ and survive edits. The first: %v.", d.text.Malformed()))
	}
	if d.likeUTF8 {
		notes = append(notes, fmt.Sprintf("Decoded as %s by the rules, but the file is valid UTF-8 and reads better that way. If it is UTF-8, %s.",
			format.Codec.Name(), addRule(d.rule, codec.UTF8())))
	}
	return notes
}
