package repair

import (
	"bytes"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

// newJob settles the format that the file should be in. It returns no job if there is nothing to repair.
func (f *File) newJob() (*job, Result) {
	own := f.Rule.Codec
	now := f.parse(f.Data, own)
	if now.format.Codec == nil || !now.format.BOM && now.format.Codec == own && !slices.ContainsFunc(now.lines, func(l line) bool { return isSuspect(l.text) }) {
		return nil, Result{}
	}
	target, result := now.format, Result{}
	if now.format.Codec != own || now.ascii {
		p := f.readPast(now)
		switch result.Tracked = p.tracked; {
		case p.marked.Codec != nil && !now.format.BOM && (now.ascii || now.format.Codec == codec.UTF8()):
			target = p.marked // it has lost its BOM
		case now.format.Codec == own:
		case now.format.BOM:
			// A BOM overrules the rule, so the file is sound unless git shows that the BOM came by accident.
			if p.inRule && (now.damaged() && p.marked.Codec == nil || !p.committed || f.Named || p.changedUnderRules) {
				target = codec.Format{Codec: own}
			}
		case p.inRule, p.wasASCII && (!p.committed || f.Named), f.Named && (!p.tracked || now.damaged()):
			target = codec.Format{Codec: own, BOM: f.Rule.NewFormat().BOM && !p.tracked}
		case f.Rule.Exact && now.format.Codec == codec.UTF8():
			return nil, result
		default:
			return nil, unproven(now, result)
		}
	}
	if target.Codec != own {
		now = f.parse(f.Data, target.Codec)
	}
	return &job{
		File: f, now: now, format: target, own: lineCodec(target.Codec), garbled: int(now.report.Verdict().Garbled.Count),
		fixed: map[int]string{}, left: map[int]Reason{}, settled: map[int]bool{}, committed: map[int]bool{},
	}, result
}

func unproven(now *version, result Result) Result {
	for i, l := range now.lines {
		if l.damage != "" && isLost(l.text) {
			result.Left = append(result.Left, Left{i + 1, Lost})
		} else if l.damage != "" {
			result.Left = append(result.Left, Left{i + 1, Unconfirmed})
		}
	}
	if result.Left == nil {
		result.Unproven = now.format.Codec
	}
	return result
}

// A lineage is what the history says about the encoding of a file.
type lineage struct {
	tracked           bool
	inRule            bool         // it has been in its rule's encoding
	wasASCII          bool         // it has been in every encoding
	committed         bool         // HEAD has it in another encoding than its rule's
	changedUnderRules bool         // the commit that made it so had a rules file
	marked            codec.Format // that of the last sound version, if that had a BOM
}

func (f *File) readPast(now *version) (p lineage) {
	soundSeen := false
	var foreign Version
	for earlier := range f.History(f.Named || now.damaged() || !now.format.BOM && !now.ascii || hasLostMarks(now)) {
		v := now
		if p.tracked = true; !bytes.Equal(earlier.Data, f.Data) {
			v = f.parse(earlier.Data, f.Rule.Codec)
		}
		if v != now && !soundSeen && !v.damaged() && !v.ascii && v.format.Codec != nil {
			if soundSeen = v.format.BOM || v.format.Codec == f.Rule.Codec; v.format.BOM {
				p.marked = v.format
			}
		}
		switch {
		case v.isSoundIn(f.Rule.Codec):
			p.inRule, p.changedUnderRules = true, foreign.Ruled != nil && foreign.Ruled()
			return p
		case v.format.Codec == f.Rule.Codec:
			p.wasASCII = true
		case p.marked.Codec != nil && !now.format.BOM:
			return p
		case earlier.Committed:
			p.committed, foreign = true, earlier
		}
	}
	return p
}

func hasLostMarks(v *version) bool {
	return slices.ContainsFunc(v.lines, func(l line) bool { return looksLost(l.text) })
}
