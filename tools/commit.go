package tools

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/disk"
	"github.com/codepage-bridge/codepage-bridge/tools/internal/ledger"
)

// A revision is a document that one call holds, to change it.
type revision struct {
	*document
	entry *ledger.Entry
}

// revise runs change on a text file, which may be missing, while no other call
// or process of ours can touch it.
func (w *Workspace) revise(ctx context.Context, given string, change func(revision) (Result, error)) (Result, error) {
	t, err := w.resolveFile(ctx, given, writing)
	if err != nil {
		return Result{}, err
	}
	entry := w.ledger.Hold(disk.Key(t.Real))
	defer entry.Release()
	unlock, err := disk.Lock(ctx, t.Real)
	if err != nil {
		return Result{}, err
	}
	defer unlock()
	snapshot, err := w.load(t)
	if err != nil {
		return Result{}, err
	}
	if !snapshot.Exists && t.isRulesFile() {
		return Result{}, fmt.Errorf("%s cannot be created this way, since a rules file decides what is served. Use SetRule, or ask the user to run `codepage-bridge init`.", t.name)
	}
	doc, err := t.open(snapshot)
	if err != nil {
		return Result{}, err
	}
	return change(revision{doc, entry})
}

// prepare makes every check that is left before text can replace the file, and
// returns the document that the file would then be.
func (w *Workspace) prepare(r revision, text *codec.Text) (*document, error) {
	data := text.Bytes()
	if int64(len(data)) > w.textBytes {
		return nil, w.overgrown(r.target)
	}
	if r.isRulesFile() {
		if _, err := rules.Parse(r.Real, data); err != nil {
			return nil, fmt.Errorf("%w\n%s was not saved, because it would not be valid. Correct every faulty line in one call.", err, r.name)
		}
	}
	if format := r.rule.Format(data); format.Codec != text.Format().Codec || format.BOM != text.Format().BOM {
		reread, err := codec.Open(data, format)
		if err != nil || reread.View() != text.View() {
			return nil, fmt.Errorf("%s was not changed: whether it starts with a BOM would change how it is read, to %s instead of the text given (%s). Leave the start of the file and its BOM as they are, or first change its rule with SetRule.",
				r.name, format.Codec.Name(), r.rule)
		}
		text = reread
	}
	if r.isBinary(data) {
		return nil, fmt.Errorf("%s was not changed: with text after a NUL it would count as binary and could not be read again. Leave the NUL out, keep new text before any NUL padding, or %s.",
			r.name, addRule(r.rule, text.Format().Codec))
	}
	after := *r.document
	after.text, after.snapshot.Bytes, after.snapshot.Hash = text, data, sha256.Sum256(data)
	after.likeUTF8 = r.likeUTF8 && sniff.ReadsBetterAsUTF8(data, text.Format().Codec)
	return &after, disk.Writable(r.snapshot)
}

func (w *Workspace) overgrown(t target) error {
	return fmt.Errorf("%s would grow past the limit of %d MiB for a text file (CODEPAGE_BRIDGE_MAX_TEXT_FILE_MIB). Write less, or split it.", t.name, w.textBytes>>20)
}

// commit writes a prepared document and records what the caller knows of it.
func (r revision) commit(ctx context.Context, after *document, coverage ledger.Coverage) error {
	if !r.snapshot.Exists || !bytes.Equal(r.snapshot.Bytes, after.snapshot.Bytes) {
		if err := disk.Replace(ctx, r.snapshot, after.snapshot.Bytes); err != nil {
			return err
		}
	}
	r.entry.Set(after.version(), coverage)
	return nil
}

// guardLookAlike refuses to add non-ASCII text to a file that may really be
// UTF-8, which would then hold two encodings.
func (d *document) guardLookAlike(oldText, newText string) error {
	if !d.likeUTF8 || d.rule.Exact {
		return nil
	}
	available := map[rune]int{}
	for _, r := range oldText {
		available[r]++
	}
	for _, r := range newText {
		if available[r]--; r >= utf8.RuneSelf && available[r] < 0 {
			return fmt.Errorf("%s is %s by %s, but it is valid UTF-8 and reads better that way, so adding %q could mix two encodings. If it is UTF-8, %s and Read it again. If not, %s.",
				d.name, d.rule.Codec.Name(), d.rule, string(r), addRule(d.rule, codec.UTF8()), addRule(d.rule, d.rule.Codec))
		}
	}
	return nil
}

// unwritable explains why the codec refused new text.
func (d *document) unwritable(cause error) error {
	if _, ok := errors.AsType[*codec.UnmappableError](cause); ok {
		return fmt.Errorf("%s was not changed: %w. Use other characters, or the language's escapes for them. Encoding decided by: %s.", d.name, cause, d.rule)
	}
	return fmt.Errorf("%s was not changed: %w.", d.name, cause)
}
