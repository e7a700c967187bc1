package claudecode

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/cmd/codepage-bridge/internal/agent/claude"
)

// askAboutEdits asks the user how edits should be approved. An empty answer means "ask".
func askAboutEdits(ctx context.Context, in io.Reader, out io.Writer) (claude.Edits, error) {
	fmt.Fprint(out, "How should the bridge's edits be approved?\n"+
		"  ask    as the built-in Edit's are: you are asked, unless you have chosen to accept edits\n"+
		"  allow  they run without asking\n")
	// A read cannot be interrupted, and Ctrl+C must not wait for it.
	chosen := make(chan claude.Edits, 1)
	go func() { chosen <- readChoice(bufio.NewScanner(in), out) }()
	select {
	case edits := <-chosen:
		if edits != "" {
			return edits, nil
		}
	case <-ctx.Done():
	}
	return "", errors.New("Nothing was changed, as there was no answer. Run setup with --edits ask or --edits allow.")
}

func readChoice(lines *bufio.Scanner, out io.Writer) claude.Edits {
	for {
		fmt.Fprint(out, "Type ask or allow [ask]: ")
		if !lines.Scan() {
			return ""
		}
		switch claude.Edits(strings.ToLower(strings.TrimSpace(lines.Text()))) {
		case "", claude.AskEdits:
			return claude.AskEdits
		case claude.AllowEdits:
			return claude.AllowEdits
		}
	}
}
