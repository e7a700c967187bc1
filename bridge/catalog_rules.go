package bridge

import (
	"github.com/codepage-bridge/codepage-bridge/tools"
	"github.com/codepage-bridge/codepage-bridge/tools/op/setrule"
)

func inspectTool() Tool {
	var a tools.InspectArgs
	return Tool{
		Name: "Inspect",
		parse: parses((*tools.Workspace).Inspect, func(a tools.InspectArgs) Request {
			return Request{Named: a.Paths}
		}),
		input: object(&a, fields{
			&a.Paths: required(about("Files or directories")),
		}),
		description: "Tell how files are stored, without their content: " +
			"project root, deciding rule, encoding, BOM, line endings, size, lines, whether they decode, " +
			"and likely encodings with a sample line each. Use it when text looks garbled or does not decode.",
	}
}

func setRuleTool() Tool {
	var a setrule.Args
	return Tool{
		Name: "SetRule", Writes: true, AlwaysAsks: true, usesRoots: true,
		parse: parses((*tools.Workspace).SetRule, func(a setrule.Args) Request {
			return Request{Named: given(a.FilePath), DryRun: a.DryRun}
		}),
		input: object(&a, fields{
			&a.Pattern:  about(`From the project root, such as "*.{c,h}" or "legacy/". A leading ! and no encoding mean strict UTF-8`),
			&a.FilePath: about("Instead of pattern: just this file"),
			&a.Encoding: orNumber(about("Such as gbk, shift_jis, windows-1251 or utf-8")),
			&a.Options: about("Of eol=crlf|lf|cr, bom=yes|no, invalid=keep, escapes=java|delphi, accept=HAZARD. " +
				"If absent, an existing line keeps its own"),
			&a.Remove: about("Delete the line"),
			&a.DryRun: about("Report only"),
		}),
		description: "Add, update or remove one line of .encoding-rules, which says how files are decoded; it converts no file. " +
			"Reports which files change encoding and whether they then decode. Inspect first, and Read the files again afterwards.",
	}
}
