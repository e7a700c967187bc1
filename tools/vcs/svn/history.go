package svn

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/codepage-bridge/codepage-bridge/codec/lazy"
	"github.com/codepage-bridge/codepage-bridge/tools/vcs"
)

// A workingCopy is one checkout. An external is a working copy of its own.
type workingCopy struct {
	ctx       context.Context
	top       string
	maxBytes  int64
	entries   map[string]entry
	eolStyle  func() (map[string]string, error)
	checksums func() (map[string]string, error)
	pristine  *revision
}

func open(ctx context.Context, top string, maxBytes int64) (_ vcs.History, err error) {
	wc := &workingCopy{ctx: ctx, top: top, maxBytes: maxBytes, entries: map[string]entry{}}
	wc.eolStyle = sync.OnceValues(func() (map[string]string, error) { return property(ctx, top, "svn:eol-style", false) })
	wc.checksums = sync.OnceValues(wc.readChecksums)
	items := map[string]string{}
	err = versioned(ctx, top, func(rel string, e entry) { wc.entries[rel], items[rel] = e, e.Status.Item })
	if err != nil {
		return nil, wc.failure(err)
	}
	wc.pristine = wc.newRevision(base, "", items)
	return wc, nil
}

func (wc *workingCopy) failure(err error) error {
	return cmp.Or(wc.ctx.Err(), fmt.Errorf("Cannot read the working copy %s: %w. Check it with svn status.", wc.top, err))
}

// Close implements [vcs.History].
func (wc *workingCopy) Close() {}

// Versions implements [vcs.History].
func (wc *workingCopy) Versions(file vcs.WorkingFile, _ int) iter.Seq2[vcs.Version, error] {
	return func(yield func(vcs.Version, error) bool) {
		v, changed, err := wc.pristine.Base(file)
		if err == nil && !changed {
			v.Path, v.Data, v.Committed, v.Time, v.Beside = file.Path, file.Data, true, time.Now, wc.pristine.Read
		}
		if !errors.Is(err, vcs.ErrNoContent) && (v.Path != "" || err != nil) {
			yield(v, err)
		}
	}
}

// Revision implements [vcs.History]. HEAD is taken as git means it, since the server's latest is no earlier version.
func (wc *workingCopy) Revision(name string) (vcs.Revision, error) {
	if name == "" || strings.EqualFold(name, base) || strings.EqualFold(name, "HEAD") {
		return wc.pristine, nil
	}
	number := strings.TrimPrefix(name, "r")
	if _, err := strconv.ParseUint(number, 10, 63); err != nil {
		return nil, fmt.Errorf("%s is a Subversion working copy, which has no revision %q. Give BASE, or a number.", wc.top, name)
	}
	var info struct {
		URL string `xml:"entry>url"`
	}
	var diff struct {
		Paths []struct {
			Item string `xml:"item,attr"`
			Path string `xml:",chardata"`
		} `xml:"paths>path"`
	}
	err := cmp.Or(ask(wc.ctx, wc.top, &info, "info"), ask(wc.ctx, wc.top, &diff, "diff", "--summarize", "--revision", number))
	if err != nil {
		return nil, cmp.Or(wc.ctx.Err(), fmt.Errorf("Cannot compare %s with revision %s: %w. BASE needs no server.", wc.top, number, err))
	}
	items := map[string]string{}
	for _, p := range diff.Paths {
		items[filepath.ToSlash(p.Path)] = p.Item
	}
	return wc.newRevision(number, info.URL, items), nil
}

// A revision is the pristine text, or a numbered revision on the server.
type revision struct {
	*workingCopy
	number, url string            // url is "" for the pristine text
	items       map[string]string // what has happened to a path since, in svn's words
	movedFrom   func(vcs.WorkingFile) string
}

func (wc *workingCopy) newRevision(number, url string, items map[string]string) *revision {
	r := &revision{workingCopy: wc, number: number, url: url, items: items}
	var deleted []string
	for rel, item := range items {
		if item == "deleted" || item == "missing" || wc.entries[rel].Status.Item == "missing" {
			deleted = append(deleted, filepath.Join(wc.top, rel))
		}
	}
	r.movedFrom = vcs.MovedFrom(deleted, r.Read)
	return r
}

// Base implements [vcs.Revision].
func (r *revision) Base(file vcs.WorkingFile) (v vcs.Version, changed bool, err error) {
	rel := vcs.Rel(r.top, file.Path)
	v.Name = r.number
	if r.url != "" {
		v.Name = "r" + r.number
	}
	e, tracked := r.entries[rel]
	if e.Status.FileExternal && r != r.pristine { // svn diff passes over it
		return r.pristine.Base(file)
	}
	item, then := r.items[rel], rel
	switch moved := r.origin(rel); {
	case moved != "":
		then = moved
	case !tracked || (item == "added" || item == "replaced") && (r.url != "" || !e.Status.Copied):
		from := r.movedFrom(file)
		if from == "" {
			return v, true, nil
		}
		then = vcs.Rel(r.top, from)
	case item == "" || item == "none" || item == "normal":
		if flipped, err := r.hasOtherEndings(rel, file.Data); !flipped {
			return v, false, err
		}
	}
	// Only the new place of a moved file still has its properties, by which svn writes it.
	if r.url == "" && e.Status.Copied {
		v.Data, err = r.pristineText(rel)
	} else {
		v.Data, err = r.Read(filepath.Join(r.top, then))
	}
	v.Path, v.Committed, v.Beside = filepath.Join(r.top, then), true, r.Read
	v.Time = func() time.Time { return e.Status.Committed }
	return v, true, err
}

// origin returns where svn move has taken a file or one of its folders from, or "".
func (wc *workingCopy) origin(rel string) string {
	for above := rel; above != "." && above != "/"; above = path.Dir(above) {
		if from := wc.entries[above].Status.MovedFrom; from != "" {
			return filepath.ToSlash(from) + rel[len(above):]
		}
	}
	return ""
}

// hasOtherEndings finds the one change that svn does not show: it compares a file with svn:eol-style whatever endings that has.
func (wc *workingCopy) hasOtherEndings(rel string, data []byte) (bool, error) {
	style, err := wc.ending(rel)
	crlf := bytes.Count(data, []byte("\r\n"))
	if style == "CRLF" {
		return crlf != bytes.Count(data, []byte("\n")), nil
	}
	return style != "" && crlf > 0, err
}

// ending returns a file's svn:eol-style, with CRLF for "native" on Windows.
func (wc *workingCopy) ending(rel string) (string, error) {
	styles, err := wc.eolStyle()
	if err != nil {
		return "", wc.failure(err)
	}
	style := strings.TrimSpace(styles[rel])
	if style == "native" && runtime.GOOS == "windows" {
		return "CRLF", nil
	}
	return style, nil
}

// Read implements [vcs.Revision].
func (r *revision) Read(file string) ([]byte, error) {
	rel := vcs.Rel(r.top, file)
	if r.url != "" {
		return r.cat(r.url + (&url.URL{Path: "/" + rel}).EscapedPath() + "@" + r.number)
	}
	if _, tracked := r.entries[rel]; !tracked {
		return nil, vcs.ErrNoContent
	}
	return r.pristineText(rel)
}

// noSuchFile matches the codes by which svn cat says that a target is a folder, is not there, or has never been committed.
var noSuchFile = lazy.Regexp(`[EW](195007|160013|200005|155010|195002|200009)`)

// cat returns a file as svn would write it, with its line endings and keywords.
func (wc *workingCopy) cat(target string) ([]byte, error) {
	data, err := vcs.Output(command(wc.ctx, wc.top, "cat", "--", target))
	switch {
	case err != nil && !noSuchFile().MatchString(err.Error()):
		return nil, wc.failure(readable(err))
	case err != nil || int64(len(data)) > wc.maxBytes:
		return nil, vcs.ErrNoContent
	}
	return data, nil
}

// Pinned implements [vcs.Revision]. An external is compared with its own pristine text.
func (r *revision) Pinned(string) string { return "" }
