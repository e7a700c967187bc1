package convert

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/rules/declared"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

// A settingsFile is staged last, since its values depend on all the other files.
type settingsFile struct {
	real    string
	hash    [32]byte
	lines   []int         // those that its settings stand on
	to      *codec.Format // if it is being converted itself
	changes []declared.Relabelling
}

// A use is what one setting has to do with the files of a conversion.
type use struct {
	source              *settingsFile
	covers              bool   // some converted file
	withBOM, withoutBOM bool   // it holds for a converted file that has text and such a start
	neededBy            string // a converted file that it would misread if it stayed
	keptBy              report.List
	keptRel             string // the first of those files, which it would misread if it changed
}

// holdBack reports whether a converted file has settings, and so has to wait.
func (t *tree) holdBack(stored *project.File, to codec.Format) bool {
	source := t.sources[stored.Real]
	if source != nil {
		source.to = &to
	}
	return source != nil
}

// countUse records a converted file with each setting that speaks of it.
func (t *tree) countUse(file *project.File, next *recoded) {
	covering := t.settings.Covering(t.rel(file.Real))
	changes := !bytes.Equal(file.Data, next.data)
	for _, s := range covering {
		if s.Codec == nil || s.Partial && s.Codec != file.Format.Codec {
			continue
		}
		u := t.uses[s]
		u.covers = true
		if !changes || !s.Holds(covering) {
			continue
		}
		u.withBOM, u.withoutBOM = u.withBOM || next.format.BOM, u.withoutBOM || !next.format.BOM
		if u.neededBy == "" && readsBy(s, file, next.format.BOM) {
			u.neededBy = file.Name
		}
	}
}

// readsBy reports whether a file with text depends on a setting. An editor's that is wrong for it already does not count.
func readsBy(s *declared.Setting, file *project.File, hasBOM bool) bool {
	if hasBOM && !s.Explicit && s.Tool&(declared.GCC|declared.Javac) == 0 {
		return false
	}
	if !s.Partial && (s.Compiles() || s.Explicit) || s.Codec == file.Format.Codec {
		return true
	}
	return bytes.Equal(s.Codec.AppendDecoded(nil, file.Data), file.Format.Codec.AppendDecoded(nil, file.Data))
}

// followSettings gives the new encoding to each setting that speaks of converted files, unless others depend on it.
func (c *conversion) followSettings(ctx context.Context, t *tree) error {
	stale := slices.DeleteFunc(slices.Clone(t.settings.All), func(s *declared.Setting) bool {
		u := t.uses[s]
		// Delphi's is also the codepage of the program's byte strings, so it stays where BOMs can do the work.
		return !u.covers || s.Codec == c.To || s.Tool == declared.Delphi && u.neededBy == "" && c.BOM != rules.BOMNo
	})
	c.findDependents(ctx, t, stale)
	var conflicts []string
	for _, s := range stale {
		switch u := t.uses[s]; {
		case u.keptBy.Count == 0:
			c.relabel(s, u)
		case u.neededBy == "":
		case s.Partial || c.AcceptHazards:
			c.report.ask(settingKind, c.conflict(s, u)+" It stays as it is.")
		default:
			conflicts = append(conflicts, c.conflict(s, u)+" "+wayOut(s, u.keptRel))
		}
	}
	if conflicts != nil {
		return errors.New(strings.Join(report.AtMost(5, conflicts, "There are %d more such settings."), "\n"))
	}
	for _, note := range t.settings.Notes {
		c.report.ask(settingKind, note+" Change its encodings by hand.")
	}
	for _, real := range slices.Sorted(maps.Keys(t.sources)) {
		if err := c.stageSettings(ctx, t.sources[real]); err != nil {
			return err
		}
	}
	return nil
}

// findDependents looks among the files that stay for those that a change of one of these settings would harm.
func (c *conversion) findDependents(ctx context.Context, t *tree, stale []*declared.Setting) {
	isStale := map[*declared.Setting]bool{}
	for _, s := range stale {
		isStale[s], t.uses[s].keptBy.Room = true, 200
	}
	for _, f := range t.files {
		if len(stale) == 0 || f.fate == converted || f.fate == ignored || ctx.Err() != nil {
			continue
		}
		var file *project.File
		covering := t.settings.Covering(t.rel(f.Real))
		for _, s := range covering {
			u := t.uses[s]
			if !isStale[s] || !s.Holds(covering) {
				continue
			}
			if f.fate == denied && s.Compiles() {
				u.keptBy.Add("a denied file")
			}
			if file == nil && f.fate != denied {
				file, _ = open(ctx, c.store, f.Real) // what is no text has no encoding
			}
			if file != nil && c.wouldMisread(s, u, file, f.fate) {
				u.keptBy.Add(file.Name)
				u.keptRel = cmp.Or(u.keptRel, t.rel(f.Real))
			}
		}
	}
}

func (c *conversion) wouldMisread(s *declared.Setting, u *use, file *project.File, stays fate) bool {
	if file.Format.Codec == c.To || looksLikeData(file) {
		return false
	}
	// Where only ASCII is converted, the setting stays for as long as any file's rule agrees with it.
	if file.IsASCII() && c.To.ASCIICompatible() {
		return u.neededBy == "" && stays == untouched && file.Format.Codec == s.Codec
	}
	return readsBy(s, file, file.Format.BOM)
}

func (c *conversion) conflict(s *declared.Setting, u *use) string {
	return fmt.Sprintf("%s gives %s both to %s, which is to be %s, and to %s, which would stay.",
		c.store.Policy.Display(u.source.real), s.Codec.Name(), u.neededBy, c.To.Name(), u.keptBy.Names())
}

// wayOut says how to part the files under one setting. kept is one that is to stay.
func wayOut(s *declared.Setting, kept string) string {
	label, name := s.Values[0].Label, path.Base(kept)
	below := strings.TrimPrefix(kept, path.Dir(path.Dir(s.Source))+"/") // the project of a file in .settings or .idea
	if declared.KindOf(name).In(".bat .cmd") {
		name = "*" + path.Ext(name)
	}
	own := ""
	switch path.Base(s.Source) {
	case ".editorconfig":
		own = fmt.Sprintf(", as in a last section `[%s]` with `charset = %s`", name, label)
	case ".gitattributes", "attributes":
		own = ", in a later line"
	case "org.eclipse.core.resources.prefs":
		own = fmt.Sprintf(", as in the line `encoding//%s=%s`", below, label)
	case "encodings.xml":
		own = fmt.Sprintf(", as in `<file url=\"file://$PROJECT_DIR$/%s\" charset=\"%s\"/>`", below, label)
	case "settings.json":
		own = fmt.Sprintf(", as in `\"[bat]\": {\"files.encoding\": %q}` for batch files", label)
	}
	return "Convert those too, or first give them a setting of their own" + own + ". --accept-hazards converts and leaves the setting."
}

func (c *conversion) relabel(s *declared.Setting, u *use) {
	format := codec.Format{Codec: c.To, BOM: c.To.UnitSize() > 1 || u.withBOM && !u.withoutBOM}
	for _, v := range s.Values {
		change := declared.Relabelling{Value: v, New: v.LabelFor(format)}
		if change.New == "" {
			c.report.ask(settingKind, fmt.Sprintf("%s has %s, which cannot name %s. Replace that option.",
				c.store.Policy.Display(u.source.real), v.Label, c.To.Name()))
		} else if !slices.ContainsFunc(u.source.changes, func(other declared.Relabelling) bool { return other.Offset == v.Offset }) {
			u.source.changes = append(u.source.changes, change)
		}
	}
}

func (c *conversion) stageSettings(ctx context.Context, source *settingsFile) error {
	if source.to == nil && source.changes == nil {
		return nil
	}
	stored, err := open(ctx, c.store, source.real)
	if err != nil || stored.Fingerprint().Hash != source.hash {
		return fmt.Errorf("%s changed while the files were being checked. Run the command again.", c.store.Policy.Display(source.real))
	}
	file, _ := asWritten(stored) // one that does not fit its rule is not being converted
	text := writtenText(file)
	slices.SortFunc(source.changes, func(a, b declared.Relabelling) int { return a.Offset - b.Offset })
	c.report.Settings = append(c.report.Settings, placed(file.Name, text, source.changes)...)
	if source.to != nil {
		next, err := recode(file, *source.to, source.changes, c.BOM == rules.BOMYes)
		if err != nil {
			return err
		}
		return c.stage(stored, file, next, c.change.AddSetting)
	}
	data, err := spliced(file, text, source.changes)
	if err != nil {
		return fmt.Errorf("The encoding in %s cannot be changed: %w", file.Name, err)
	}
	return c.change.AddSetting(stored, data)
}

// spliced changes labels in a file that keeps its encoding and all its other bytes.
func spliced(file *project.File, text []byte, labels []declared.Relabelling) ([]byte, error) {
	var changes []codec.Change
	for _, label := range labels {
		start := label.Offset - bytes.Count(text[:label.Offset], []byte("\r\n")) // the view has LF alone
		changes = append(changes, codec.Change{Span: codec.Span{Start: start, End: start + len(label.Label)}, Text: label.New})
	}
	next, _, err := file.Text().Plain().Apply(changes, codec.LF)
	if err != nil {
		return nil, err
	}
	return next.Bytes(), nil
}
