package suggest

import (
	"slices"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/rules/pattern"
)

// literal spells part of a path so that it can stand inside braces.
func literal(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(pattern.Literal("x/"+text), "x/"), ",", "[,]")
}

// inFolder anchors a pattern to dir, which is "" or ends in a slash.
func inFolder(dir, rest string) string {
	if dir == "" || strings.ContainsAny(dir[:1], "!#'") || strings.HasPrefix(dir, "！") || rest == "" && strings.Count(dir, "/") == 1 {
		return "/" + literal(dir) + rest
	}
	return literal(dir) + rest
}

func anyOf(choices []string) string {
	if len(choices) == 1 {
		return choices[0]
	}
	return "{" + strings.Join(choices, ",") + "}"
}

// kindsPattern matches the names of these kinds. A whole name is spelled as in files.
func kindsPattern(kinds []kind, files tree) string {
	var extensions, choices []string
	for _, k := range kinds {
		if k.isExtension {
			extensions = append(extensions, literal(k.name[1:]))
		} else {
			example := files[slices.IndexFunc(files, func(f *verdict) bool { return f.kind == k })]
			choices = append(choices, literal(example.name()))
		}
	}
	if len(extensions) > 0 {
		choices = slices.Insert(choices, 0, "*."+anyOf(extensions))
	}
	return anywhere(anyOf(choices))
}

// anywhere keeps a name that starts with ! from negating its rule.
func anywhere(name string) string {
	if strings.HasPrefix(name, "!") || strings.HasPrefix(name, "！") {
		return "**/" + name
	}
	return name
}

// filesPattern matches just these files, which are sorted by path.
func filesPattern(files tree) string {
	if len(files) == 1 {
		return pattern.Literal(files[0].Path)
	}
	shared := files[0].dir()
	for !strings.HasPrefix(files[len(files)-1].Path, shared) {
		shared = parent(shared)
	}
	var choices []string
	for _, siblings := range groupBy(files, (*verdict).dir) {
		var names []string
		for _, f := range siblings {
			names = append(names, literal(f.name()))
		}
		if dir := siblings[0].dir()[len(shared):]; dir != "" {
			names = []string{literal(dir) + anyOf(names)}
		}
		choices = append(choices, names...)
	}
	return inFolder(shared, anyOf(choices))
}

// parent takes and returns a folder with its final slash, or "" for the root.
func parent(dir string) string { return dir[:strings.LastIndexByte(dir[:len(dir)-1], '/')+1] }
