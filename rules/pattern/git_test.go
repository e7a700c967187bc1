package pattern

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// A trial is one .gitignore and the paths that git is asked about.
type trial struct {
	gitignore string
	paths     []string
}

func randomText(r *rand.Rand, pieces []string, most int) string {
	var b strings.Builder
	for range 1 + r.IntN(most) {
		b.WriteString(pieces[r.IntN(len(pieces))])
	}
	return b.String()
}

func randomPattern(r *rand.Rand, pieces []string) string {
	segments := make([]string, 1+r.IntN(2)*r.IntN(3))
	for i := range segments {
		segments[i] = randomText(r, pieces, 3)
		// Before 2.52, git let the ** of a**/b cross directories.
		if strings.Contains(segments[i], "**") || r.IntN(8) == 0 {
			segments[i] = "**"
		}
	}
	return randomText(r, []string{"", "", "", "/"}, 1) + strings.Join(segments, "/") + randomText(r, []string{"", "", "", "/"}, 1)
}

func randomPaths(r *rand.Rand, letters []string) []string {
	paths := make([]string, 25)
	for i := range paths {
		names := make([]string, 1+r.IntN(3))
		for j := range names {
			names[j] = randomText(r, letters, 2)
		}
		paths[i] = strings.Join(names, "/")
	}
	return paths
}

// compareWithGit gives each trial a directory of one repository, so that a
// single git process answers for all.
func compareWithGit(t *testing.T, trials []trial, ignored func(trial, string) bool) {
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS != "linux" {
		t.Skip("needs git, on a system that neither folds nor forbids names")
	}
	dir := t.TempDir()
	git := func(stdin string, args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(stdin)
		cmd.Env = []string{"HOME=" + dir, "GIT_CONFIG_NOSYSTEM=1"}
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %v: %v", args, err)
		}
		return string(out)
	}
	git("", "init", "-q")
	var asked strings.Builder
	for i, trial := range trials {
		sub := filepath.Join(dir, fmt.Sprint(i))
		if err := os.Mkdir(sub, 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(sub, ".gitignore"), []byte(trial.gitignore), 0o666); err != nil {
			t.Fatal(err)
		}
		for _, path := range trial.paths {
			fmt.Fprintf(&asked, "%d/%s\x00", i, path)
		}
	}
	byGit := map[string]bool{}
	for path := range strings.SplitSeq(git(asked.String(), "check-ignore", "--no-index", "--stdin", "-z"), "\x00") {
		byGit[path] = true
	}
	if len(byGit) < len(trials) {
		t.Errorf("git ignored only %d paths, which proves little", len(byGit))
	}
	for i, trial := range trials {
		for _, path := range trial.paths {
			if want := byGit[fmt.Sprintf("%d/%s", i, path)]; ignored(trial, path) != want {
				t.Errorf("%q on %q: git says %v", trial.gitignore, path, want)
				break
			}
		}
	}
}

func TestRuleDialectAgreesWithGit(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	pieces := strings.Fields("a b 1 .c * * ? [ab] [!a] [^b] [a-z0-9] [!a-b1] [[:digit:]] []a] [a-]")
	trials := make([]trial, 1500)
	for i := range trials {
		trials[i] = trial{randomPattern(r, pieces), randomPaths(r, strings.Fields("a a b 1 .c - ]"))}
	}
	compareWithGit(t, trials, func(trial trial, path string) bool {
		return mustCompile(t, trial.gitignore).Match(path, false)
	})
}

func TestGitignoreAgreesWithGit(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	pieces := append(strings.Fields(`a a b A é * * * ? ? [ab] [!a] [^b] [a-z0-9] [b-a] [é] [a/] [\]] [a\-b] [!-b] [--a] [ ] { } \* \a \ # \# ! \! `+
		`[[:alpha:]] [![:upper:]] [[:punct:]-a] [[:space:]] [[:nope:]] [[:a]`), " ", `\ `, "\xd6")
	letters := append(strings.Fields(`a a a b b A é * # ! - ] { \`), " ", "\xd6")
	trials := make([]trial, 2000)
	for i := range trials {
		text := randomText(r, []string{"", "", "\uFEFF"}, 1)
		for range 1 + r.IntN(3) {
			text += randomText(r, []string{"", "", "", "!"}, 1) + randomPattern(r, pieces) + randomText(r, []string{"\n", "\r\n", " \n"}, 1)
		}
		// git reads **\/ as a third thing, neither * nor **/.
		text = strings.ReplaceAll(text, `*\/`, `*/`)
		trials[i] = trial{strings.TrimSuffix(text, "\n"), randomPaths(r, letters)}
	}
	compareWithGit(t, trials, func(trial trial, path string) bool {
		g := ParseGitignore([]byte(trial.gitignore))
		for i := range len(path) {
			if ignored, _ := g.Match(path[:i], true); path[i] == '/' && ignored {
				return true
			}
		}
		ignored, _ := g.Match(path, false)
		return ignored
	})
}

// With a backtracking matcher this test would outlast the universe.
func TestHostileGitignoreEnds(t *testing.T) {
	name := strings.Repeat("a", 250)
	for _, line := range []string{
		strings.Repeat("*a", 60) + "*b*",
		strings.Repeat("*[a-z0-9]", 60) + "[bc]*",
		strings.Repeat("*?a", 40) + "b?",
		strings.Repeat("**/a*/", 30) + "b/*",
	} {
		if _, decided := ParseGitignore([]byte(line)).Match(strings.Repeat(name+"/", 80)+name, false); decided {
			t.Errorf("%q matched", line)
		}
	}
}
