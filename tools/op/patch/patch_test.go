package patch

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/rules"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/project/access"
)

// applyTo takes the first section of a patch through a UTF-8 file.
func applyTo(t testing.TB, content, text string) (string, error) {
	p, err := Parse(text)
	if err != nil || len(p.sections) == 0 {
		return "", err
	}
	target := project.Target{Path: access.Path{Name: "f"}, Rule: rules.Decision{Codec: codec.UTF8()}}
	file := target.Classify([]byte(content))
	if err := file.CheckText(); err != nil {
		return "", err
	}
	result, err := patched(t.Context(), p.sections[0], file, p.isText())
	if err != nil {
		return "", err
	}
	return string(result.Bytes()), nil
}

const (
	plain   = "--- a/f\n+++ b/f\n"
	fromGit = "diff --git a/f b/f\nindex 1111111..2222222 100644\n" + plain
	codex   = "*** Begin Patch\n*** Update File: f\n"
	noBreak = "\\ No newline at end of file\n"
	bToX    = "@@ -1,3 +1,3 @@\n a\n-b\n+x\n c\n"
)

var cases = []struct{ name, file, patch, want string }{
	{"offset", "0\n0\na\nb\nc\n", plain + bToX, "0\n0\na\nx\nc\n"},
	{"CRLF file", "a\r\nb\r\nc\r\n", plain + bToX, "a\r\nx\r\nc\r\n"},
	{"CRLF patch", "a\nb\nc\n", strings.ReplaceAll(fromGit+bToX, "\n", "\r\n"), "a\nx\nc\n"},
	{"BOM and no last break", "a\nb\nc\n", "\ufeff" + plain + strings.TrimSuffix(bToX, "\n"), "a\nx\nc\n"},
	{"fence", "a\nb\nc\n", "Try:\n```diff\n" + plain + bToX + "```\n- a remark\n", "a\nx\nc\n"},
	{"mail", "a\nb\nc\n", "From: x\nSubject: y\n\n- why\n---\n f | 2 +-\n\n" + fromGit + bToX + "-- \n2.39.0\n\n", "a\nx\nc\n"},
	{"quoted-printable", "a\nb\nc\n", "From: x\nContent-Transfer-Encoding: quoted-printable\n\n" + plain + "@@\n-b\n+x =3D=\n 1\n", "a\nx = 1\nc\n"},
	{"base64 part", "b\n", "Content-Type: multipart/mixed; boundary=\"z\"\n\n--z\nContent-Transfer-Encoding: base64\n\n" +
		"LS0tIGYKKysrIGYKQEAK\nLWIKK3gK\n--z--\n", "x\n"},
	{"Subversion", "a\nb\nc\n", "Index: f\n====\n--- f\t(revision 1)\n+++ f\t(working copy)\n" + bToX +
		"\nProperty changes on: f\n___\nAdded: svn:eol-style\n## -0,0 +1 ##\n+native\n", "a\nx\nc\n"},
	{"tabs became spaces", "a\nb\nc\n", "--- f  2020-01-01 10:00:00 +0100\n+++ f  2020-01-02 10:00:00 +0100\n" + bToX, "a\nx\nc\n"},
	{"spaces after the patch", "a\nb\nc\n", fromGit + bToX + "   \n\n", "a\nx\nc\n"},
	{"counts too high", "a\nb\nc\nd\n", plain + "@@ -1,4 +1,9 @@\n a\n-b\n+x\n c\n", "a\nx\nc\nd\n"},
	{"counts past the end", "a\nb\n", fromGit + "@@ -1,9 +1,9 @@\n a\n-b\n+x\n", "a\nx\n"},
	{"counts too low", "a\n\nb\n", plain + "@@ -1 +1 @@\n a\n\n-b\n+x\n\n", "a\n\nx\n"},
	{"lines like headers", "-- a\nb\n", fromGit + "@@ -1,2 +1,2 @@\n--- a\n+++ x\n b\n", "++ x\nb\n"},
	{"hunks out of order", "a\nb\n", plain + "@@\n-b\n+y\n@@\n-a\n+x\n", "x\ny\n"},
	{"the nearer place", "b\n1\n2\n3\n4\nb\n", plain + "@@ -5 +5 @@\n-b\n+x\n", "b\n1\n2\n3\n4\nx\n"},
	{"no context", "a\nb\n", fromGit + "@@ -1,0 +2 @@\n+x\n", "a\nx\nb\n"},
	{"new endings", "a\r\nb\r\n", fromGit + "@@ -1,2 +1,2 @@\n-a\r\n-b\r\n+a\n+b\n", "a\nb\n"},
	{"mixed endings", "a\r\nb\r\nc\n", fromGit + "@@ -3 +3,2 @@\n c\n+d\n", "a\r\nb\r\nc\nd\n"},
	{"last break added", "a", fromGit + "@@ -1 +1 @@\n-a\n" + noBreak + "+a\n", "a\n"},
	{"last break removed", "a\n", fromGit + "@@ -1 +1 @@\n-a\n+a\n" + noBreak, "a"},
	{"last break not mentioned", "a", plain + "@@\n a\n+b\n", "a\nb"},
	{"BOM kept", "\ufeffa\n", plain + "@@\n+x\n a\n", "\ufeffx\na\n"},
	{"BOM shown", "\ufeffa\n", fromGit + "@@ -1 +1 @@\n-\ufeffa\n+\ufeffx\n", "\ufeffx\n"},
	{"BOM removed", "\ufeffa\n", fromGit + "@@ -1 +1 @@\n-\ufeffa\n+a\n", "a\n"},
	{"heading", "f()\nb\ng()\nb\n", codex + "@@ g()\n-b\n+x\n*** End Patch\n", "f()\nb\ng()\nx\n"},
	{"end of file", "b\nb\n", codex + "@@\n-b\n+x\n*** End of File\n*** End Patch\n", "b\nx\n"},
	{"heredoc", "a\n", "apply_patch <<'EOF'\n" + codex + "+b\n*** End Patch\nEOF\n", "a\nb\n"},
	{"a file after the end", "a\n", "*** Begin Patch\n*** End Patch\n*** Update File: f\n-a\n+x\n*** End Patch\n", "x\n"},
	{"@@ in a later message", "a\n", plain + "@@\n-a\n+x\n-- \n2.39\n\nFrom 1\n\n@@\n-old()\n", "x\n"},
	{"before Ctrl-Z", "a\r\n\x1a", codex + "+b\n*** End Patch\n", "a\r\nb\r\n\x1a"},
	{"unified heading", "f()\nb\ng()\nb\n", plain + "@@ g()\n-b\n+x\n", "f()\nb\ng()\nx\n"},
	{"heading after ranges", "f()\nb\ng()\nb\n", codex + "@@ -1 +1 @@ g()\n-b\n+x\n*** End Patch\n", "f()\nb\ng()\nx\n"},
	{"heading between marks", "f()\ng()\n", plain + "@@ f() @@\n+x\n", "f()\nx\ng()\n"},
	{"a remark for a heading", "b\n", plain + "@@ line 12 @@\n-b\n+x\n", "x\n"},
	{"dots for a heading", "b\nf(...)\n", codex + "@@ ... @@\n-b\n+x\n*** End Patch\n", "x\nf(...)\n"},
	{"context in a hunk of its own", "a\nb\n", codex + "@@\n a\n@@\n+x\n*** End Patch\n", "a\nx\nb\n"},
	{"no context, twice", "a\nb\n", plain + "@@ -1,0 +2 @@\n+x\n@@ -2,0 +4 @@\n+y\n", "a\nx\nb\ny\n"},
	{"indented", "a\n\nb\n", "1. Do:\n  --- f\n  +++ f\n  @@\n   a\n\n  -b\n  +x\n", "a\n\nx\n"},
	{"quoted", "a\n\nb\n", "> *** Begin Patch\n> *** Update File: f\n>  a\n>\n> -b\n> +x\n> *** End Patch\n", "a\n\nx\n"},
	{"a diff in the message", "a\nb\nc\n", "commit 1\n\n    --- g\n    +++ g\n\n" + fromGit + bToX, "a\nx\nc\n"},
	{"Subversion's keywords", "$Id: f 7 li $ $Rev:: 7  $\nb\n", plain + "@@ -1,2 +1,2 @@\n $Id$ $Rev::    $\n-b\n+x\n",
		"$Id: f 7 li $ $Rev:: 7  $\nx\n"},

	{"numbers against the heading", "f()\nb\ng()\nb\n", plain + "@@ -1 +1 @@ g()\n-b\n+x\n", "Line 3: alike"},
	{"a hunk after the fence", "a\nb\n", plain + "@@\n-a\n```\nAnd:\n```\n@@\n-b\n```\n", "Line 8: belongs to no file"},
	{"Codex's format after a diff", "a\n", plain + "@@\n-a\n```\n*** Begin Patch\n*** Add File: g\n+x\n", "Line 7: another format"},
	{"a diff after Codex's format", "a\n", codex + "-a\n*** End Patch\n" + plain + bToX, "Line 5: another format"},
	{"no place", "a\n", plain + "@@\n+x\n", "Line 3: does not say clearly where"},
	{"before line 1, or after it", "a\n", plain + "@@ -1,0 +1 @@\n+x\n", "Line 3: does not say clearly where"},
	{"first space lost", "a\nb\n", plain + "@@\na\n-b\n", `Line 4: "a" is neither`},
	{"two places", "b\nb\n", plain + "@@\n-b\n+x\n", "Line 3: fits f at line 1 and at line 2"},
	{"two as near", "b\n0\nb\n", plain + "@@ -2 +2 @@\n-b\n+x\n", "Line 3: alike"},
	{"stale", "a\nbb\nc\n", plain + bToX, `Line 5: File, line 2: "bb"`},
	{"applied", "a\nx\nc\n", plain + bToX, "Line 3: already has"},
	{"appended", "a\nb\n", fromGit + "@@ -1 +1,2 @@\n a\n+b\n", "Line 5: already has"},
	{"overlap", "a\nb\n", plain + "@@\n-a\n-b\n@@\n-b\n+x\n", "Line 7: same lines"},
	{"cut", "a\nb\nc\n", plain + "@@ -1,3 +1,3 @@\n a\n-b\n", "Line 3: cut short"},
	{"cut new text", "", fromGit + "@@ -0,0 +1,3 @@\n+a\n", "Line 5: cut short"},
	{"cut after the names", "a\n", fromGit, "Line 4: cut short"},
	{"cut Codex", "b\n", codex + "-b\n", "Line 3: cut short"},
	{"lost space", "a\nb\nc\n", plain + "@@\n-a\nb\n-c\n", `Line 5: "b" is neither`},
	{"wrapped", "a\nb\n", fromGit + "@@ -1,2 +1,2 @@\n-a\n+long\nline\n b\n", `Line 8: "line" is neither`},
	{"binary", "", "diff --git a/f b/f\nindex 1111111..2222222 100644\nGIT binary patch\n", "Line 3: binary"},
	{"Subversion's move", "", "Index: g\n=======\nIndex: f\n=======\n" + plain + bToX, "Line 1: svn diff --git"},
	{"link", "", "diff --git a/f b/f\nnew file mode 120000\n", "Line 2: links and submodules"},
	{"other bytes for the same text", "é\n", fromGit + "@@ -1 +1 @@\n-é\n+é\n", "Line 6: changes the encoding"},
	{"unknown bytes", "a\n", plain + "@@\n-a\n+\xd6\xd0\n", "Line 5: neither UTF-8"},
}

func TestPatches(t *testing.T) {
	for _, c := range cases {
		got, err := applyTo(t, c.file, c.patch)
		fault, isFault := errors.AsType[*Error](err)
		if where, cause, _ := strings.Cut(c.want, ": "); isFault && where == fmt.Sprint("Line ", fault.Line) && strings.Contains(err.Error(), cause) {
			continue
		}
		if err != nil || got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestPaths(t *testing.T) {
	for text, want := range map[string][]string{
		"diff --git \"a/\\344\\270\\255 x\" \"b/\\344\\270\\255 x\"\nnew file mode 100644\nindex 0000000..e69de29\n": {"中 x"},
		"diff --git i/a b w/a b\n--- i/a b\t\n+++ w/a b\t\n@@\n-x\n":                                                 {"a b"},
		"diff --git a/f a/f\n--- a/f\n+++ a/f\n@@\n-x\n":                                                             {"a/f"},
		"diff --git a/x b/long\nrename from x\nrename to long\n":                                                     {"x", "long"},
		"--- a b    (revision 1)\n+++ a b    (working copy)\n@@\n-x\n":                                               {"a b"},
		"Index: src/f\n=======\nRCS file: /cvs/src/f,v\n--- f\t1.2\n+++ f\t1.3\n@@\n-x\n":                            {"src/f"},
		codex + "*** Move to: g\n*** Delete File: h\n*** End Patch":                                                  {"f", "g", "h"},
	} {
		if got, err := Paths(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

// FuzzPatch checks that no patch panics, and that one that applies accounts for the change in the number of lines.
func FuzzPatch(f *testing.F) {
	for _, c := range cases {
		f.Add(c.file, c.patch)
	}
	f.Fuzz(func(t *testing.T, content, text string) {
		got, err := applyTo(t, content, text)
		p, _ := Parse(text)
		if err != nil || len(p.sections) == 0 || strings.Contains(content+text, "\r") {
			return
		}
		growth := 0
		for _, h := range p.sections[0].hunks {
			growth += len(h.side(removed)) - len(h.side(added))
		}
		const lastBreak = 1
		if off := strings.Count(got, "\n") - strings.Count(content, "\n") - growth; off < -lastBreak || off > lastBreak {
			t.Errorf("got %q, which should have %d more lines", got, growth)
		}
	})
}

// BenchmarkHunks shows that the time grows with the hunks, even if none is where it says.
func BenchmarkHunks(b *testing.B) {
	for _, count := range []int{1_000, 10_000} {
		var file, text strings.Builder
		for i := range count {
			fmt.Fprintf(&file, "{\nint v%d;\n}\n", i)
			fmt.Fprintf(&text, "@@ -1,3 +1,3 @@\n {\n-int v%d;\n+long v%[1]d;\n }\n", i)
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := applyTo(b, file.String(), plain+text.String()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
