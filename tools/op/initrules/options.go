package initrules

import (
	"context"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
	"github.com/codepage-bridge/codepage-bridge/rules/suggest"
	"github.com/codepage-bridge/codepage-bridge/tools/op/setrule"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// withOptions adds escapes= and accept= to proposed rules. The evidence for them is in the files'
// text, so it is looked for once their encodings are settled.
func (s *Survey) withOptions(ctx context.Context, proposal suggest.Proposal) (suggest.Proposal, error) {
	proposed, err := rules.Parse(filepath.Join(s.dir.Real, rules.FileName), []byte(proposal.Text))
	if err != nil {
		return proposal, err
	}
	lines := strings.Count(proposal.Text, "\n")
	byEscapes, byReader := map[codec.Escapes][]string{}, map[string][]string{}
	for _, f := range proposal.Findings {
		if e := hazard.EscapesOf(f.Path); e != "" {
			byEscapes[e] = append(byEscapes[e], f.Path)
		}
		if reader := hazard.TrailReader(f.Path); reader != "" && hazard.HasTrailBytes(proposed.Decide(s.real(f.Path)).Codec) {
			byReader[reader] = append(byReader[reader], f.Path)
		}
	}
	wants := map[string]*rules.Decision{}
	want := func(rel string) *rules.Decision {
		wants[rel] = new(setrule.Meaning(proposed.Decide(s.real(rel))))
		return wants[rel]
	}
	for e, files := range byEscapes {
		for _, rel := range s.escaped(ctx, proposed, e, files) {
			want(rel).Escapes = e
		}
	}
	proposed = s.assign(ctx, proposed, proposal.Findings, wants)
	clear(wants)
	anyCopes := false
	for _, files := range byReader {
		copes := s.copesWithTrailBytes(ctx, proposed, files)
		anyCopes = anyCopes || copes
		for _, rel := range files {
			if meaning := want(rel); copes {
				meaning.Accept = hazard.TrailBackslash
			}
		}
	}
	if anyCopes {
		proposed = s.assign(ctx, proposed, proposal.Findings, wants)
	}
	proposal.Text = string(proposed.Bytes())
	proposal.Rules += strings.Count(proposal.Text, "\n") - lines
	return proposal, ctx.Err()
}

func (s *Survey) real(rel string) string { return filepath.Join(s.dir.Real, rel) }

// assign returns rules that give some files what they want, and the next new files of their kinds too.
func (s *Survey) assign(ctx context.Context, proposed *rules.File, files []suggest.Finding, wants map[string]*rules.Decision) *rules.File {
	if len(wants) == 0 {
		return proposed
	}
	var needs []*setrule.Need
	for _, f := range files {
		need := &setrule.Need{Real: s.real(f.Path), Want: wants[f.Path]}
		needs = append(needs, need)
		if need.Want != nil {
			need.Within, need.Kinds = s.dir.Real, path.Ext(f.Path)
		}
		if need.Want != nil && need.Want.Escapes != "" {
			needs = append(needs, &setrule.Need{Real: need.Real + ".new"}) // a later file of another kind must not get them
		}
	}
	return setrule.Assign(ctx, proposed, needs, func(*setrule.Need) bool { return true }).Rules
}

// inTexts yields what examine makes of each of some files, as the proposed rules decode it. If they do not, that is the zero value.
func inTexts[T any](ctx context.Context, scan *project.Scan, examine func(rel string, text *codec.Text) T) iter.Seq2[project.Listed, T] {
	return project.Examine(ctx, scan, func(f project.Listed, file *project.File) (none T) {
		if file.CheckText() != nil {
			return none
		}
		return examine(f.Entry.Rel, file.Text())
	})
}

// escaped returns the files that should have escapes=: all of their kind, since its reader always takes
// escapes, unless they are a few among more that have raw text.
func (s *Survey) escaped(ctx context.Context, proposed *rules.File, e codec.Escapes, files []string) (escaped []string) {
	const mostNamed = 5
	raw := 0
	type spelling struct{ escapes, raw bool }
	examine := func(rel string, text *codec.Text) spelling {
		return spelling{e.In(text.View()), hazard.HasRawText(rel, text)}
	}
	for f, has := range inTexts(ctx, s.scan(proposed, files), examine) {
		if has.escapes {
			escaped = append(escaped, f.Entry.Rel)
		} else if has.raw {
			raw++
		}
	}
	if len(escaped) > mostNamed || len(escaped) > 0 && len(escaped) >= raw {
		return files
	}
	return escaped
}

// copesWithTrailBytes judges the reader of files in one language, by their strings and by the tree's compilers.
func (s *Survey) copesWithTrailBytes(ctx context.Context, proposed *rules.File, files []string) bool {
	const fewestThatAreNoAccident = 3
	sample, _ := spread(files, sampleFiles)
	settings := &s.hints.Settings
	cured, bare, knowing := 0, 0, 0
	for f, found := range inTexts(ctx, s.scan(proposed, sample), hazard.StringTrailBytes) {
		cured, bare = cured+found.Cured, bare+found.Bare
		if declared.IsC(f.Entry.Rel) && knowsCodepage(settings, f.Entry.Rel) {
			knowing++
		}
	}
	if cured > bare {
		return false
	}
	unknownCompiler := slices.ContainsFunc(files, declared.IsC) && !settings.Uses(declared.GCC)
	return 2*knowing > len(sample) || bare > cured && (bare >= fewestThatAreNoAccident || unknownCompiler)
}

func knowsCodepage(settings *declared.Settings, rel string) bool {
	if told := settings.Compiler(rel); told != nil {
		return told.Codec.Legacy()
	}
	const visualC = declared.MSVC | declared.VisualC6
	return settings.Nearest(rel, declared.GCC|visualC)&visualC != 0
}
