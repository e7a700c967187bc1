package repair

import (
	"bytes"
	"iter"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// A history is a file with its earlier versions, each of which is read once and only if it is needed.
type history struct {
	*File
	now   *damage.Version
	read  []*version
	next  func() (vcs.Version, bool)
	close func()
}

// A version is what a file once held.
type version struct {
	vcs.Version
	parsed *damage.Version
}

func (f *File) newHistory(now *damage.Version) *history {
	misfits := !now.Format.BOM && now.Format.Codec != f.Rule.Codec
	h := &history{File: f, now: now}
	h.next, h.close = iter.Pull(f.Versions(f.Named || misfits || now.Suspect() != nil))
	return h
}

// at returns the version that has i newer ones, or nil.
func (h *history) at(i int) *version {
	for len(h.read) <= i {
		v, ok := h.next()
		if !ok {
			return nil
		}
		parsed := h.now
		if !bytes.Equal(v.Data, h.Data) {
			parsed = damage.Parse(v.Data, h.Rule, h.Encodings)
		}
		h.read = append(h.read, &version{v, parsed})
	}
	return h.read[i]
}

func (h *history) all(yield func(*version) bool) {
	for i := 0; h.at(i) != nil && yield(h.at(i)); {
		i++
	}
}

// last returns the newest version that passes a test, or nil.
func (h *history) last(test func(*version) bool) *version {
	for v := range h.all {
		if test(v) {
			return v
		}
	}
	return nil
}

func (h *history) lastCommit() *version { return h.last(func(v *version) bool { return v.Committed }) }

// isAskedBackTo is the test for a change that people make on purpose too: a command has just made it, or the file was named.
func (h *history) isAskedBackTo(v *version) bool { return v.BeforeLastCommand || h.Named }

// beforeLayoutChange returns the version whose line endings and BOM the file is to get back, or nil. A committed change stays.
func (h *history) beforeLayoutChange() *version {
	for v := range h.all {
		differs := v.parsed.Ending() != h.now.Ending() || v.parsed.Format.BOM != h.now.Format.BOM
		if differs && h.isAskedBackTo(v) && !v.Filtered && len(v.Data) > 0 && v.parsed.Format.Codec != nil {
			return v
		}
		if v.Committed {
			break
		}
	}
	return nil
}

// lastIn returns the newest version in an encoding that has its own escapes or line breaks, or nil.
func (h *history) lastIn(format codec.Format) *damage.Version {
	if format.Codec.ASCIICompatible() {
		return nil
	}
	if v := h.last(func(v *version) bool { return v.parsed.Format == format }); v != nil {
		return v.parsed
	}
	return nil
}
