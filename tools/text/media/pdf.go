package media

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/pdfcpu/pdfcpu/pkg/api"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
)

const (
	maxPages           = 20
	maxUnselectedPages = 10

	// stepTimeout ends the work on one page, since a small file can describe an endless amount of drawing.
	stepTimeout = time.Minute
)

// precheckTimeout is a variable so that no test depends on the machine's speed.
var precheckTimeout = 2 * time.Second

var (
	errEncrypted = errors.New("The PDF is encrypted and needs a password. Ask the user for a copy without one.")
	// ErrTooSlow ends a document: no further page of it can be read.
	ErrTooSlow = errors.New("it took over a minute")
)

// Document is an open PDF. It is for one goroutine, and must be closed.
type Document struct {
	Total    int   // pages in the file
	Selected []int // the numbers of those asked for

	ctx     context.Context // ends the sandbox
	cancel  context.CancelCauseFunc
	release func()
	engine  pdfium.Pdfium
	file    references.FPDF_DOCUMENT
}

// Open opens a PDF and checks the selection against it. Work on the document stops when ctx ends.
func (r *Renderer) Open(ctx context.Context, data []byte, pages Selection) (*Document, error) {
	select {
	case r.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	d := &Document{release: func() { <-r.turn }}
	d.ctx, d.cancel = context.WithCancelCause(ctx)
	opened := false
	defer func() { // deferred, so that a panic in a library does not keep the turn
		if !opened {
			d.Close()
		}
	}()
	if r.compiled == nil {
		if err := precheck(ctx, data, pages); err != nil {
			return nil, err
		}
	}
	pool, err := r.start(d.ctx)
	if err == nil {
		d.release = func() { _ = pool.Close(); <-r.turn }
		d.engine, err = pool.GetInstanceWithContext(d.ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("The PDF engine did not start (%w). Try again, or extract the text with a tool such as pdftotext.",
			d.cause(err))
	}
	if err := d.load(data); err != nil {
		return nil, err
	}
	if d.Selected, err = selectPages(pages, d.Total); err != nil {
		return nil, err
	}
	opened = true
	return d, nil
}

// Close ends the sandbox and lets the next document in.
func (d *Document) Close() {
	d.release()
	d.cancel(nil)
}

// precheck finds what can be refused without PDFium, whose first start takes seconds. A file that pdfcpu
// cannot parse is left to PDFium, which repairs more.
func precheck(ctx context.Context, data []byte, pages Selection) (refusal error) {
	defer func() { _ = recover() }()
	ctx, cancel := context.WithTimeout(ctx, precheckTimeout)
	defer cancel()
	file, err := api.ReadContext(ctx, bytes.NewReader(data), model.NewStatelessConfiguration())
	if errors.Is(err, pdfcpu.ErrWrongPassword) {
		return errEncrypted
	}
	if err == nil && file.EnsurePageCount() == nil && file.PageCount > 0 {
		_, refusal = selectPages(pages, file.PageCount)
	}
	return refusal
}

func (d *Document) load(data []byte) error {
	defer d.limitTime()()
	opened, err := d.engine.OpenDocument(&requests.OpenDocument{File: &data})
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword):
		return errEncrypted
	case errors.Is(err, pdfiumerrors.ErrSecurity):
		return errors.New("The PDF is encrypted with a certificate or by a rights manager. Ask the user for an unprotected copy.")
	case err != nil:
		return d.damaged(err)
	}
	d.file = opened.Document
	count, err := d.engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: d.file})
	if err != nil {
		return d.damaged(err)
	}
	d.Total = count.PageCount
	if d.Total == 0 {
		return d.damaged(errors.New("it has no pages"))
	}
	return nil
}

func (d *Document) damaged(err error) error {
	return fmt.Errorf("The PDF is damaged or incomplete (%w). Export or download it again, or repair it with a tool such as qpdf.",
		d.cause(err))
}

// limitTime ends the sandbox unless the function that it returns is called in time.
func (d *Document) limitTime() (done func() bool) {
	return time.AfterFunc(stepTimeout, func() { d.cancel(ErrTooSlow) }).Stop
}

// cause says why the sandbox was ended, or else gives PDFium's error without its code and stack trace.
func (d *Document) cause(err error) error {
	if d.ctx.Err() != nil {
		return context.Cause(d.ctx)
	}
	firstLine, _, _ := strings.Cut(err.Error(), "\n")
	return errors.New(strings.TrimLeft(firstLine, "0123456789: "))
}

func selectPages(pages Selection, total int) ([]int, error) {
	if len(pages) == 0 && total > maxUnselectedPages {
		return nil, fmt.Errorf(`The PDF has %d pages, and above %d the pages argument is required. `+
			`Give up to %d at a time, such as pages "1-%d".`, total, maxUnselectedPages, maxPages, min(total, maxPages))
	}
	if size := pages.size(total); size > maxPages {
		first := min(pages[0].first, total)
		return nil, fmt.Errorf(`That selects %d pages, and one call takes at most %d. The PDF has %d; start with pages "%s".`,
			size, maxPages, total, Selection{{first, min(total, first+maxPages-1)}})
	}
	return pages.Numbers(total, "page")
}
