// Package search finds the lines of a file that match a pattern, without
// transcoding the file.
//
// Its roles: a [Pattern] is a compiled regular expression; a [Text] is a file's
// validated bytes; a [Matcher] finds the one in the other. A [Finder] offers
// the prefilter alone, for raw bytes.
//
// # How a file is matched
//
// The answer is always that of decoding the file and then matching, but only
// the lines that are printed are ever decoded whole. Three stages each narrow
// down the text that the next, slower one has to see.
//
// 1. The prefilter (phrase.go, needle.go, prefilter.go). From the pattern we
// derive a few phrases, one of which occurs in every match. A phrase is a
// sequence of character sets, so "foo", "(?i)foo" and "[A-Z]_[0-9]" are all
// phrases. Once per codec, the rarest stretch of each is encoded into a sequence
// of byte sets, a needle, that covers every duplicate code and case variant. The
// prefilter looks for needles in the raw bytes. It may report a false hit, on a
// trail byte that looks like ASCII for instance, but it never misses. Where it
// hits on most lines it steps aside for a while. If matches can span lines, it
// seeks a phrase from their first line, once a second prefilter has found the
// rarest one anywhere in the file.
//
// 2. The DFA (alphabet.go, dfa.go). A line break is never part of another
// character, so the start of a candidate's line is a character boundary. From
// there a lazily built DFA reads characters, not bytes: tables give the
// class of a one- or two-byte code and the codec decodes any other. One automaton
// therefore serves every encoding, and knows whether the previous character
// was a letter, which is all that a Unicode \b needs. It tells whether a line
// matches, not where. Its cache of states is bounded.
//
// 3. The anchored DFA (anchored.go) finds where matches start and end. It runs
// only when that matters: to print just the matches, to cut a long line, and for
// patterns that span lines.
//
// The NFA (nfa.go) is the slow automaton whose steps both DFAs remember. It
// stands in for a DFA whose cache has overflowed or that reads too much in vain,
// and takes linear time even to list all matches.
//
// Every file is validated as it is loaded, while it is in the processor's
// cache, and CRLF reads as one "\n". The few files whose bytes cannot be read
// as they are (damaged ones, and encodings that are not ASCII-compatible) are
// first rewritten in a neutral form (neutral.go) and then go through the same
// stages. There a byte that does not decode is one character, a surrogate code
// point that no codec yields. "." matches it, and so does its whole marker,
// "⟦E4⟧"; a part of the marker, such as "E4", does not.
package search
