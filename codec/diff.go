package codec

// Diff returns the changes of whole lines that turn t's view into other's.
func (t *Text) Diff(other *Text) []Change {
	old, changed := t.Whole(), other.Whole()
	if t.format == other.format && t.start == other.start && t.newline == other.newline {
		old, changed = t.differingLines(other)
	}
	return t.splitByLines(nil, Change{t.ViewSpan(old), other.ViewPart(other.ViewSpan(changed))})
}

// differingLines leaves out the lines at either end that have the same bytes in
// both texts, so that they need not be decoded.
func (t *Text) differingLines(other *Text) (inText, inOther Span) {
	same := max(SharedPrefix(t.data, other.data), t.start)
	start := t.lineStart(t.LineAt(same))
	end := len(t.data) - SharedSuffix(t.data[same:], other.data[min(same, len(other.data)):])
	unit, growth := t.format.Codec.UnitSize(), len(other.data)-len(t.data)
	end = t.LineEnd(min((end+unit-1)/unit*unit, len(t.data)))
	if growth%unit != 0 || t.setAt(end) != other.setAt(end+growth) {
		end = len(t.data)
	}
	return Span{start, end}, Span{start, end + growth}
}
