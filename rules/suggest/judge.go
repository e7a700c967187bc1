package suggest

import (
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/codec/sniff"
)

// readAmongNeighbours reads each file again, in the light of how the tree and its own folder read.
func readAmongNeighbours(t tree) tree {
	const treeWeight, folderWeight, statementVotes = 1.5, 2, 100
	inTree, inFolder := sniff.Votes{}, map[string]sniff.Votes{}
	for _, f := range t.where((*verdict).hasText) {
		if inFolder[f.dir()] == nil {
			inFolder[f.dir()] = sniff.Votes{}
		}
		inTree.Add(f.readings, treeWeight*f.voteWeight())
		inFolder[f.dir()].Add(f.readings, folderWeight*f.voteWeight())
	}
	return t.amend(func(f *verdict) bool { return f.evidence != nil }, func(f *verdict) {
		others, most := sniff.Votes{}, 0.0
		others.Add(f.readings, -(treeWeight+folderWeight)*f.voteWeight())
		for c, n := range inTree {
			others[c] = max(0, others[c]+n+inFolder[f.dir()][c])
			most = max(most, others[c])
		}
		if f.hintFits {
			others[f.hint.Codec] += statementVotes + most
		}
		if f.declared != nil {
			others[f.declared] += statementVotes + most
		}
		f.readings = likely(f.evidence.Readings(others))
	})
}

// voteWeight is low for a file that is unsure alone, so that such files do not confirm each other.
func (f *File) voteWeight() float64 {
	if f.sureAlone() {
		return 1
	}
	return 0.05
}

// chooseEncodings goes by each file's best reading, or by someone's explicit choice.
func chooseEncodings(t tree) tree {
	return t.amend((*verdict).hasText, func(f *verdict) {
		f.damaged = f.readings[0].Damaged
		switch {
		case f.bom != nil:
		case f.obeysHint():
			f.wants, f.damaged = []*codec.Codec{f.hint.Codec}, false
		default:
			f.wants = f.readings[0].Codecs
		}
	})
}

// preferTheTreesPage overrules a lone guess at another double-byte page, if the tree's own is not out of the question.
// A list of rare kanji, for one, reads better as common Chinese.
func preferTheTreesPage(t tree) tree {
	b := newBacking(t, (*verdict).firstChoice)
	isLoneGuess := func(f *verdict) bool {
		c := f.firstChoice()
		return c != nil && c.Legacy() && !sniff.IsSingleByte(c) && f.stated() == nil && b.files[c] <= 1 && b.files[b.main] > 2
	}
	return t.amend(isLoneGuess, func(f *verdict) {
		if own := f.readingIn(b.main); own.Confidence > remote && !own.Damaged && !sniff.IsSingleByte(b.main) {
			f.wants, f.damaged = own.Codecs, false
		}
	})
}

// obeysHint reports whether someone's explicit choice decides the file. Such a choice is out of
// date if the file has since become UTF-8.
func (f *verdict) obeysHint() bool {
	return f.hintFits && f.hint.Explicit && (f.isASCII() || f.readings[0].Damaged || !f.readings[0].Is(codec.UTF8()))
}

// followDeclarations binds ASCII files to the encoding that they declare, as their readers will take new text to be in it.
func followDeclarations(t tree) tree {
	declares := func(f *verdict) bool {
		return f.isASCII() && f.declared != nil && readsASCII(f.declared) && !f.obeysHint()
	}
	return t.amend(declares, func(f *verdict) { f.wants = []*codec.Codec{f.declared} })
}

// stated returns the encoding that the file or a setting names for it, if that reads it right.
func (f *verdict) stated() *codec.Codec {
	if slices.Contains(f.wants, f.declared) {
		return f.declared
	}
	if f.hint != nil && slices.Contains(f.wants, f.hint.Codec) {
		return f.hint.Codec
	}
	return nil
}

// spreadStated gives an encoding that some files state to those that were guessed to be in another,
// if no file tells the two apart. They would still save new text differently.
func spreadStated(t tree) tree {
	witnesses := groupBy(t.where(func(f *verdict) bool {
		return f.stated() != nil && windowsExtension(f.stated()) == nil && !f.vendored && !f.isException() && !f.followsFolderHint()
	}), (*verdict).stated)
	isGuessed := func(f *verdict) bool { return len(f.wants) > 0 && f.stated() == nil }
	instead := map[*codec.Codec]*codec.Codec{}
	for _, guessed := range groupBy(t.where(isGuessed), (*verdict).firstChoice) {
		guess := guessed[0].firstChoice()
		for _, stating := range witnesses {
			c := stating[0].stated()
			alike := func(f *verdict) bool { return f.used.ReadsAlike(guess, c) }
			if instead[guess] != guess && stating.all(alike) && guessed.all(alike) {
				instead[guess] = c
			}
		}
	}
	return t.amend(func(f *verdict) bool { return isGuessed(f) && instead[f.wants[0]] != nil }, func(f *verdict) {
		f.wants = []*codec.Codec{instead[f.wants[0]]}
	})
}

// keepToStated stops a file from following its kind into another encoding than the stated one, though that reads the same.
func keepToStated(t tree) tree {
	return t.amend(func(f *verdict) bool { return f.hasText() && f.stated() != nil }, func(f *verdict) {
		kept := []*codec.Codec{f.stated()}
		if wider := windowsExtension(f.stated()); slices.Contains(f.wants, wider) {
			kept = append(kept, wider) // which the name of an ISO page mostly stands for
		}
		f.wants = kept
	})
}

// markStrays marks the files that do not count towards the rules for kinds: garbled ones, those with
// only a symbol such as ’ or ©, and those with a few letters in another encoding than the project's.
func markStrays(t tree) tree {
	b := newBacking(t.where(func(f *verdict) bool { return !f.vendored && !f.damaged }), (*verdict).firstChoice)
	isStray := func(f *verdict) bool {
		c := f.firstChoice()
		if c == nil || f.isASCII() || f.recognised && !sniff.IsSingleByte(c) {
			return false
		}
		p := f.profile(c, f.readingIn(c).Sample)
		return !p.letters && !p.drawing && f.stated() != c || p.amount < enoughText && c.Legacy() && b.files[c] < b.files[b.main]
	}
	return t.amend(func(f *verdict) bool { return f.garbled || isStray(f) }, func(f *verdict) { f.stray = true })
}

// setCMakeApart sees to the one .txt file that has to be UTF-8, which says nothing of the others.
func setCMakeApart(t tree) tree {
	return t.amend(func(f *verdict) bool { return f.name() == "CMakeLists.txt" }, func(f *verdict) {
		f.stray = true
		if f.undecided() {
			f.wants = []*codec.Codec{codec.UTF8()}
		}
	})
}

// markBundled takes the scripts and styles in UTF-8 for vendored, if the site's pages are in a codepage.
// A browser reads the site's own in the page's encoding.
func markBundled(t tree) tree {
	pages, assets := extensions(".htm .html .asp .php .tpl .jsp"), extensions(".js .css")
	scores := support(t.where(func(f *verdict) bool { return !f.vendored && slices.Contains(pages, f.kind) }))
	if c := winner(scores); !c.Legacy() || scores[c] <= 1 {
		return t
	}
	isBundled := func(f *verdict) bool {
		return slices.Contains(assets, f.kind) && f.hasText() && f.ownFormat().codec == codec.UTF8()
	}
	return t.amend(isBundled, func(f *verdict) { f.vendored = true })
}
