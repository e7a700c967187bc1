package language

// Unknown stands in for the languages that have no Model. It knows only that a word keeps to one
// script, which legacy text that is valid UTF-8 by accident seldom does.
type Unknown struct{}

// Cost is the number of bits that the phrase takes.
func (Unknown) Cost(p *Phrase) float32 {
	cost, last := p.fixed, Gap
	for _, token := range p.tokens {
		switch {
		case token == Gap:
			cost += 2
		case token < 0x80:
			cost += 4.5
		case last != Gap && isLatin(last) && isLatin(token):
			cost += 10
		case isRare(token):
			cost += notTextBits
		case last>>7 == token>>7 && !isWide(token):
			cost += 6
		default:
			cost += 17
		}
		last = token
	}
	return cost
}

func isLatin(r rune) bool { return r < 0x180 || 0x1E00 <= r && r < 0x1F00 }

// isRare covers phonetic letters, accents on their own and seldom-used Han.
func isRare(r rune) bool { return 0x180 <= r && r < 0x370 || 0x3400 <= r && r < 0x4E00 }
