package bridge

import "github.com/codepage-bridge/codepage-bridge/tools"

func inspectTool(w *tools.Workspace) tool {
	return tool{
		name: "Inspect", run: runs(w.Inspect),
		input: object(members{"paths": listOf(text(""), "Files or directories")}, "paths"),
		description: "Tell how files are stored, without their content: project root, deciding rule, encoding, BOM, line endings, size, lines, " +
			"whether they decode, and likely encodings with a sample line each. Use it when text looks garbled or does not decode.",
	}
}

func setRuleTool(w *tools.Workspace) tool {
	encoding := text("Such as gbk, shift_jis, windows-1251 or utf-8")
	encoding.takesNumber = true
	return tool{
		name: "SetRule", writes: true, usesRoots: true, run: runs(w.SetRule),
		input: object(members{
			"pattern":   text(`From the project root, such as "*.{c,h}" or "legacy/". A leading ! and no encoding mean strict UTF-8`),
			"file_path": text("Instead of pattern: just this file"),
			"encoding":  encoding,
			"options":   listOf(text(""), "Of eol=crlf|lf|cr, bom=yes|no, invalid=keep. If absent, an existing line keeps its own"),
			"dry_run":   flag("Report only"),
		}),
		description: "Add or update one line of .encoding-rules, which says how files are decoded; it converts no file. " +
			"Reports which files change encoding and whether they then decode. Inspect first, and Read the files again afterwards.",
	}
}
