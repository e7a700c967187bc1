package repair

import "github.com/codepage-bridge/codepage-bridge/codec"

// wantedFormat settles the format that the file should be in. It is not proven if the file is wholly in another encoding
// than its rule's, and may only lack a rule; the format is then the one that it has.
func (h *history) wantedFormat() (want codec.Format, proven bool) {
	now, ruled := h.now, codec.Format{Codec: h.Rule.Codec}
	if before := h.beforeLayoutChange(); before != nil && now.Format.BOM && before.parsed.Format == ruled {
		return ruled, true
	}
	if now.Format.Codec == ruled.Codec && !now.ASCII {
		return now.Format, true
	}
	e := h.evidence()
	switch {
	case e.marked.Codec != nil && !now.Format.BOM && now.Format.Codec != ruled.Codec && now.Format.Codec == codec.UTF8():
		return e.marked, true // it has lost its BOM
	case e.marked.Codec != nil && !now.Format.BOM && now.ASCII && h.lostItsText():
		return e.marked, true
	case now.Format.Codec == ruled.Codec:
		return now.Format, true
	case now.Format.BOM:
		// A BOM overrules the rule, so the file is sound unless its history shows that the BOM came by accident.
		if e.inRule && (now.LooksDamaged() && e.marked.Codec == nil || !e.committed || h.Named || e.changedUnderRules) {
			return ruled, true
		}
		return now.Format, true
	case e.inRule, e.wasASCII && (!e.committed || h.Named), h.Named && (h.lastCommit() == nil || now.LooksDamaged()):
		ruled.BOM = h.Rule.NewFormat().BOM && h.lastCommit() == nil
		return ruled, true
	}
	return now.Format, false
}

// lostItsText reports whether any version shows that the file has lost text.
func (h *history) lostItsText() bool {
	return h.restoreLostText(draft{Version: h.now}).source != nil
}

// evidence is what the history says about the encoding of a file.
type evidence struct {
	inRule            bool         // it has been in its rule's encoding
	wasASCII          bool         // it has been in every encoding
	committed         bool         // it has been committed in another encoding than its rule's
	changedUnderRules bool         // the commit that made it so had a rules file
	marked            codec.Format // that of the last sound version, if that had a BOM
}

func (h *history) evidence() (e evidence) {
	var foreign *version
	for v := range h.all {
		format, inRule := v.parsed.Format, v.parsed.Format.Codec == h.Rule.Codec
		if format.BOM && e.marked.Codec == nil && v.parsed != h.now && !v.parsed.LooksDamaged() && !v.parsed.ASCII {
			e.marked = format
		}
		switch {
		case inRule && (!v.parsed.ASCII || format.BOM || !format.Codec.ASCIICompatible()):
			e.inRule, e.changedUnderRules = true, foreign != nil && h.Ruled(foreign.Version)
			return e
		case inRule:
			e.wasASCII = true
		case e.marked.Codec != nil && !h.now.Format.BOM:
			return e
		case v.Committed:
			e.committed, foreign = true, v
		}
	}
	return e
}
