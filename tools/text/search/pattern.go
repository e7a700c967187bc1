package search

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/codepage-bridge/codepage-bridge/codec"
)

const (
	maxPatternBytes = 4 << 10
	maxInstructions = 100_000
)

// Options say how a pattern is to be read.
type Options struct {
	IgnoreCase bool
	Multiline  bool // matches may span lines, and "." matches a line break
	WholeWords bool // a match has no word character on either side
	Invert     bool // the lines without a match are wanted
}

// Pattern is a compiled regular expression, safe for concurrent use.
type Pattern struct {
	prog                  *syntax.Prog
	alphabet              *alphabet
	onFirstLine, anywhere phrases
	multiline, invert     bool
	source                string
	wantsCR               bool

	mu     sync.Mutex
	tables map[*codec.Codec]*codecTables
}

// codecTables are what a pattern needs to run on the bytes of one codec.
type codecTables struct {
	// prefilter finds the lines where a match may start, and wholeText the texts that may
	// hold one that spans lines. Either is nil if it has no useful phrase.
	prefilter, wholeText *prefilter
	// The classes of the characters that are one byte long, and two. Other
	// entries are classUnread.
	single [1 << 8]class
	double [1 << 16]class
}

// Compile parses an RE2 pattern. Its errors are fit to show to the caller.
func Compile(source string, opts Options) (*Pattern, error) {
	re, err := parse(source, opts)
	if err != nil {
		return nil, err
	}
	if !opts.Multiline && contains(re, isLiteralWith('\n')) {
		return nil, errors.New(`The pattern holds a line break, but lines are searched one at a time. ` +
			`Set multiline to match across lines, or use $ for the end of a line.`)
	}
	if instructions(re) > maxInstructions {
		return nil, fmt.Errorf("The pattern's repeats expand to more than %d steps. Use smaller counts in {n,m}, or + and *.",
			maxInstructions)
	}
	p := &Pattern{
		multiline: opts.Multiline && contains(re, seesBeyondLine),
		invert:    opts.Invert,
		source:    source,
		wantsCR:   contains(re, isLiteralWith('\r')),
		tables:    map[*codec.Codec]*codecTables{},
	}
	re = re.Simplify()
	if p.prog, err = syntax.Compile(re); err != nil {
		return nil, fmt.Errorf("The pattern cannot be compiled: %w.", err)
	}
	if opts.WholeWords {
		requireWholeWords(p.prog)
	}
	p.alphabet = newAlphabet(p.prog)
	p.onFirstLine, p.anywhere = requiredPhrases(re, p.multiline)
	return p, nil
}

// These assertions take the bits that package syntax leaves free. Each is half of \b,
// which would not do for a word such as "@name" or "f(".
const (
	noWordBefore syntax.EmptyOp = syntax.EmptyNoWordBoundary << (iota + 1)
	noWordAfter
)

func requireWholeWords(prog *syntax.Prog) {
	assert := func(op syntax.EmptyOp, next int) syntax.Inst {
		return syntax.Inst{Op: syntax.InstEmptyWidth, Arg: uint32(op), Out: uint32(next)}
	}
	match := slices.IndexFunc(prog.Inst, func(inst syntax.Inst) bool { return inst.Op == syntax.InstMatch })
	prog.Inst[match] = assert(noWordAfter, len(prog.Inst))
	prog.Inst = append(prog.Inst, syntax.Inst{Op: syntax.InstMatch}, assert(noWordBefore, prog.Start))
	prog.Start = len(prog.Inst) - 1
}

// SpansLines reports whether a match can depend on more than one line.
func (p *Pattern) SpansLines() bool { return p.multiline }

func parse(source string, opts Options) (*syntax.Regexp, error) {
	if len(source) > maxPatternBytes {
		return nil, fmt.Errorf("The pattern is %d bytes long, over the limit of 4 KiB. Shorten it, or split it over several searches.",
			len(source))
	}
	if !utf8.ValidString(source) {
		return nil, errors.New("The pattern is not valid UTF-8. Give it in UTF-8, whatever the encoding of the files.")
	}
	flags := syntax.Perl &^ syntax.OneLine
	if opts.Multiline {
		flags |= syntax.DotNL
	}
	// A first parse, so that an error quotes the pattern as the caller wrote it.
	if _, err := syntax.Parse(translate(source, false), flags); err != nil {
		return nil, syntaxRefusal(err)
	}
	if opts.IgnoreCase {
		flags |= syntax.FoldCase
	}
	re, err := syntax.Parse(translate(source, true), flags)
	if err != nil {
		return nil, syntaxRefusal(err)
	}
	return re, nil
}

func contains(re *syntax.Regexp, is func(*syntax.Regexp) bool) bool {
	return is(re) || slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return contains(sub, is) })
}

func isLiteralWith(r rune) func(*syntax.Regexp) bool {
	return func(re *syntax.Regexp) bool { return re.Op == syntax.OpLiteral && slices.Contains(re.Rune, r) }
}

func seesBeyondLine(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpAnyChar, syntax.OpBeginText, syntax.OpEndText:
		return true
	case syntax.OpCharClass:
		return runeSet(re.Rune).has('\n')
	}
	return isLiteralWith('\n')(re)
}

// instructions estimates the size of the program before memory is spent on it.
func instructions(re *syntax.Regexp) int {
	n := 1
	if re.Op == syntax.OpLiteral {
		n = len(re.Rune)
	}
	for _, sub := range re.Sub {
		n += instructions(sub)
	}
	if re.Op == syntax.OpRepeat {
		n *= max(re.Min, re.Max, 1)
	}
	return n
}

// tablesFor returns the tables for a codec, or for the neutral form if c is nil.
func (p *Pattern) tablesFor(c *codec.Codec) *codecTables {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.tables[c] == nil {
		p.tables[c] = p.newTables(newSpeller(c))
	}
	return p.tables[c]
}

func (p *Pattern) newTables(s *speller) *codecTables {
	pl := &codecTables{prefilter: newPrefilter(s.needles(p.onFirstLine)), wholeText: newPrefilter(s.needles(p.anywhere))}
	for b, r := range s.single {
		if r >= 0 && r != '\r' {
			pl.single[b] = p.alphabet.classOf(r)
		}
	}
	pl.double['\r'<<8|'\n'] = p.alphabet.classOf('\n')
	for code := 0x8000; s.multibyte && code < len(pl.double); code++ {
		if r, size := s.codec.DecodeRune([]byte{byte(code >> 8), byte(code)}); r >= 0 && size == 2 {
			pl.double[code] = p.alphabet.classOf(r)
		}
	}
	return pl
}

// A runeSet is a sorted list of inclusive ranges: low, high, low, high.
type runeSet []rune

func literalSet(r rune, fold bool) runeSet {
	set := runeSet{r, r}
	for f := unicode.SimpleFold(r); fold && f != r; f = unicode.SimpleFold(f) {
		set = append(set, f, f)
	}
	slices.Sort(set)
	return set
}

func (s runeSet) has(r rune) bool {
	i, found := slices.BinarySearch(s, r)
	return found || i%2 == 1
}

// beyondASCII counts the members that are not ASCII.
func (s runeSet) beyondASCII() int {
	n := 0
	for i := 0; i < len(s); i += 2 {
		n += max(0, int(s[i+1]-max(s[i], utf8.RuneSelf))+1)
	}
	return n
}
