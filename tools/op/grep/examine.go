package grep

import (
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/text/damage"
	"github.com/codepage-bridge/codepage-bridge/tools/text/search"
)

// A verdict is all that the notes say of a searched file, whatever the pattern.
type verdict struct {
	codec                 *codec.Codec
	foreign               *codec.Codec // nil unless it looks like ISO-2022-JP or EBCDIC, against its rule
	undecodable, likeUTF8 bool
	damage                *damage.Verdict // nil unless it is damaged
}

// examine judges the data that text was made from. Unless damage matters, it looks for that
// only where it changes another note: in a file that does not decode, or may be all UTF-8.
func examine(t project.Target, format codec.Format, data []byte, text search.Text, damageMatters bool) verdict {
	v := verdict{codec: format.Codec, foreign: t.ForeignEncoding(data, format), undecodable: text.Damaged() && !format.KeepInvalid}
	if damageMatters || v.undecodable || format.Codec.Legacy() && utf8.Valid(data) {
		found := t.DamageIn(data, format, text.Damaged())
		v.likeUTF8 = found.ReadsBetterAsUTF8
		if found.Damaged() {
			v.damage = new(found)
		}
	}
	return v
}
