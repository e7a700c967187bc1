package initrules

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
	"github.com/codepage-bridge/codepage-bridge/rules/suggest"
	"github.com/codepage-bridge/codepage-bridge/tools/project/walk"
	"github.com/codepage-bridge/codepage-bridge/tools/text/hazard"
)

// withOptions adds escapes= and accept= to proposed rules. The evidence for them is in the files'
// text, so it is looked for once their encodings are settled.
func (s *Survey) withOptions(ctx context.Context, proposal suggest.Proposal) (suggest.Proposal, error) {
	proposed, err := rules.Parse(filepath.Join(s.dir.Real, rules.FileName), []byte(proposal.Text))
	if err != nil {
		return proposal, err
	}
	var all []string
	byEscapes, byReader := map[codec.Escapes][]string{}, map[string][]string{}
	for _, f := range proposal.Findings {
		all = append(all, f.Path)
		if e := hazard.EscapesOf(f.Path); e != "" {
			byEscapes[e] = append(byEscapes[e], f.Path)
		}
		if reader := hazard.TrailReader(f.Path); reader != "" && hazard.HasTrailBytes(s.decide(proposed, f.Path).Codec) {
			byReader[reader] = append(byReader[reader], f.Path)
		}
	}
	lines := proposed.Len()
	for _, e := range slices.Sorted(maps.Keys(byEscapes)) {
		proposed, err = proposed.AddOption("escapes="+string(e), s.escaped(ctx, proposed, e, byEscapes[e]), all, true)
		if err != nil {
			return proposal, err
		}
	}
	var coping, checked []string
	for _, files := range byReader {
		checked = append(checked, files...)
		if s.copesWithTrailBytes(ctx, proposed, files) {
			coping = append(coping, files...)
		}
	}
	proposed, err = proposed.AddOption("accept="+hazard.TrailBackslash, coping, checked, false)
	if err != nil {
		return proposal, err
	}
	proposal.Text, proposal.Rules = string(proposed.Bytes()), proposal.Rules+proposed.Len()-lines
	return proposal, ctx.Err()
}

func (s *Survey) decide(proposed *rules.File, rel string) rules.Decision {
	return proposed.Decide(filepath.Join(s.dir.Real, rel))
}

// eachText visits the files that can be read, as the proposed rules decode them.
func (s *Survey) eachText(ctx context.Context, proposed *rules.File, files []string, visit func(string, *codec.Text)) {
	loader := walk.Loader{Limit: s.store.MaxTextBytes}
	for _, rel := range files {
		data, err := loader.Load(walk.Entry{Rel: rel, Real: filepath.Join(s.dir.Real, rel)}, func([]byte) bool { return false })
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			continue // the survey has named it
		}
		if text, err := codec.Open(data, s.decide(proposed, rel).Format(data)); err == nil {
			visit(rel, text)
		}
	}
}

// escaped returns the files that should have escapes=: all of their kind, since its reader always takes
// escapes, unless they are a few among more that have raw text.
func (s *Survey) escaped(ctx context.Context, proposed *rules.File, e codec.Escapes, files []string) (escaped []string) {
	const mostNamed = 5
	raw := 0
	s.eachText(ctx, proposed, files, func(rel string, text *codec.Text) {
		if e.In(text.View()) {
			escaped = append(escaped, rel)
		} else if hazard.HasRawText(rel, text) {
			raw++
		}
	})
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
	s.eachText(ctx, proposed, sample, func(rel string, text *codec.Text) {
		moreCured, moreBare := hazard.StringTrailBytes(rel, text)
		cured, bare = cured+moreCured, bare+moreBare
		if declared.IsC(rel) && knowsCodepage(settings, rel) {
			knowing++
		}
	})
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
