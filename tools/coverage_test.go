package tools

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/tools/op/edit"
)

// A modelLine is a line of the file, and what the caller knows about it.
type modelLine struct {
	text  string
	shown bool
	// number is where the caller last knew the line to be, or 0 once it has moved.
	number int
}

// A ledgerModel is the plain version of the ledger: one record per line.
type ledgerModel struct {
	*testing.T
	random    *rand.Rand
	workspace *Workspace
	path      string
	lines     []modelLine
	serial    int
}

// No sequence of calls changes text that was never shown, and none is refused
// that touches only text that was.
func TestPropertyOnlyShownTextChanges(t *testing.T) {
	dir := t.TempDir()
	workspace, err := New(Options{Start: dir, Roots: []string{dir}, MaxResultBytes: 1000})
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(60) {
		m := &ledgerModel{T: t, random: rand.New(rand.NewPCG(seed, 0)), workspace: workspace, path: filepath.Join(dir, fmt.Sprint(seed))}
		m.changeOutside()
		for step := range 40 {
			actions := []func(){m.read, m.read, m.read, m.editString, m.editString, m.editRange, m.editRange, m.write}
			if m.random.IntN(25) == 0 {
				actions = []func(){m.changeOutside}
			}
			actions[m.random.IntN(len(actions))]()
			if got, _ := os.ReadFile(m.path); string(got) != strings.ReplaceAll(joinLines(m.lines), "\n", "\r\n") {
				t.Fatalf("seed %d, step %d: the file holds %q, want %q", seed, step, got, joinLines(m.lines))
			}
		}
	}
}

func joinLines(lines []modelLine) (text string) {
	for _, line := range lines {
		text += line.text + "\n"
	}
	return text
}

// newLines are unique, and long enough that a Read is sometimes cut.
func (m *ledgerModel) newLines(count int, shown bool) (lines []modelLine) {
	for range count {
		m.serial++
		lines = append(lines, modelLine{text: fmt.Sprintf("<%d>%s", m.serial, strings.Repeat("中", m.random.IntN(60))), shown: shown})
	}
	return lines
}

func (m *ledgerModel) pick() (from, to int) {
	from = m.random.IntN(len(m.lines))
	return from, from + 1 + m.random.IntN(min(3, len(m.lines)-from))
}

func (m *ledgerModel) changeOutside() {
	m.lines = m.newLines(4+m.random.IntN(12), false)
	if err := os.WriteFile(m.path, []byte(strings.ReplaceAll(joinLines(m.lines), "\n", "\r\n")), 0o666); err != nil {
		m.Fatal(err)
	}
}

func (m *ledgerModel) read() {
	result, err := m.workspace.Read(m.Context(), ReadArgs{FilePath: m.path, Offset: 1 + m.random.IntN(len(m.lines)), Limit: m.random.IntN(12)})
	if err != nil || len(result.Text()) > 1000 {
		m.Fatalf("%d bytes, %v", len(result.Text()), err)
	}
	for i, line := range m.lines {
		if strings.Contains("\n"+result.Text(), fmt.Sprintf("\n%d\t%s\n", i+1, line.text)) {
			m.lines[i].shown, m.lines[i].number = true, i+1
		}
	}
}

func allShown(lines []modelLine) bool {
	return !slices.ContainsFunc(lines, func(line modelLine) bool { return !line.shown })
}

func (m *ledgerModel) editString() {
	from, to := m.pick()
	m.edit(from, to, edit.Step{OldString: new(joinLines(m.lines[from:to]))}, allShown(m.lines[from:to]), true)
}

func (m *ledgerModel) editRange() {
	from, to := m.pick()
	numbered := !slices.ContainsFunc(m.lines[from:to], func(line modelLine) bool { return line.number == 0 })
	m.edit(from, to, edit.Step{StartLine: from + 1, EndLine: to}, numbered, false)
}

func (m *ledgerModel) edit(from, to int, step edit.Step, allowed, byString bool) {
	least := 0
	if to-from == len(m.lines) {
		least = 1
	}
	added := m.newLines(least+m.random.IntN(4), true)
	step.NewString = new(joinLines(added))
	_, err := m.workspace.Edit(m.Context(), EditArgs{FilePath: m.path, Step: step})
	if allowed != (err == nil) {
		m.Fatalf("lines %d-%d of %+v, by string %v: %v", from+1, to, m.lines, byString, err)
	}
	if !allowed {
		return
	}
	if len(added) == to-from && !slices.ContainsFunc(m.lines[from:to], func(line modelLine) bool { return line.number == 0 }) {
		for i := range added {
			added[i].number = from + i + 1
		}
	}
	m.lines = slices.Replace(m.lines, from, to, added...)
	for i, line := range m.lines {
		if line.number != i+1 {
			m.lines[i].number = 0
		}
	}
}

func (m *ledgerModel) write() {
	lines := m.newLines(1+m.random.IntN(8), true)
	_, err := m.workspace.Write(m.Context(), WriteArgs{FilePath: m.path, Content: new(joinLines(lines)), LineEnding: "keep"})
	if allShown(m.lines) != (err == nil) {
		m.Fatalf("Write over %+v: %v", m.lines, err)
	}
	if err == nil {
		m.lines = lines
		for i := range lines {
			lines[i].number = i + 1
		}
	}
}
