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
		case last>>7 == token>>7 && !isWide(token):
			cost += 6
		default:
			cost += 15
		}
		last = token
	}
	return cost
}

func isLatin(r rune) bool { return r < 0x250 || 0x1E00 <= r && r < 0x1F00 }
