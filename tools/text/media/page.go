package media

import (
	"fmt"
	"image"
	"math"
	"strings"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// A page is drawn at 144 dots per inch, or less if that would pass maxPageSide, beyond which a model sees no more.
const (
	pixelsPerPoint = 2
	maxPageSide    = 1568
)

// PageText is what a page says.
type PageText struct {
	Text string
	// Undrawn holds a few characters that the page's picture lacks: the PDF does not embed their font,
	// and the machine has none for them.
	Undrawn string
}

func (d *Document) page(number int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: d.file, Index: number - 1}}
}

// Text extracts the text of a page, counted from 1.
func (d *Document) Text(number int) (PageText, error) {
	defer d.limitTime()()
	text, err := d.extract(d.page(number))
	if err != nil {
		return PageText{}, fmt.Errorf("Page %d could not be read (%w).", number, d.cause(err))
	}
	return text, nil
}

func (d *Document) extract(page requests.Page) (PageText, error) {
	if err := d.widenBlankText(page); err != nil {
		return PageText{}, err
	}
	loaded, err := d.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return PageText{}, err
	}
	defer func() { _, _ = d.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) }()
	chars, err := d.characters(loaded.TextPage)
	if err != nil {
		return PageText{}, err
	}
	return PageText{Text: plainText(chars), Undrawn: d.undrawn(loaded.TextPage, chars)}, nil
}

// characters lists a page's characters by PDFium's index. The library's own text call turns surrogates into U+FFFD.
func (d *Document) characters(page references.FPDF_TEXTPAGE) ([]rune, error) {
	count, err := d.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: page})
	if err != nil {
		return nil, err
	}
	chars := make([]rune, max(0, count.Count))
	for i := range chars {
		char, err := d.engine.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: page, Index: i})
		if err != nil {
			return nil, err
		}
		chars[i] = rune(char.Unicode)
	}
	return chars, nil
}

func plainText(chars []rune) string {
	var units []uint16
	for _, r := range chars {
		if utf16.IsSurrogate(r) {
			units = append(units, uint16(r))
		} else {
			units = utf16.AppendRune(units, r)
		}
	}
	// PDFium puts U+0002 for a hyphen that ends a line.
	return strings.NewReplacer("\r\n", "\n", "\x02", "-\n", "\x00", "").Replace(string(utf16.Decode(units)))
}

// Picture draws a page, counted from 1, in at most maxBytes.
func (d *Document) Picture(number, maxBytes int) (Picture, error) {
	defer d.limitTime()()
	img, err := d.draw(d.page(number))
	if err != nil {
		return Picture{}, fmt.Errorf("Page %d could not be drawn (%w).", number, d.cause(err))
	}
	return encode(d.ctx, img, true, maxBytes)
}

func (d *Document) draw(page requests.Page) (*image.RGBA, error) {
	points, err := d.engine.GetPageSize(&requests.GetPageSize{Page: page})
	if err != nil {
		return nil, err
	}
	scale := min(pixelsPerPoint, maxPageSide/max(points.Width, points.Height))
	width, height := max(1, int(math.Round(points.Width*scale))), max(1, int(math.Round(points.Height*scale)))
	created, err := d.engine.FPDFBitmap_Create(&requests.FPDFBitmap_Create{Width: width, Height: height, Alpha: 1})
	if err != nil {
		return nil, err
	}
	bitmap := created.Bitmap
	defer func() { _, _ = d.engine.FPDFBitmap_Destroy(&requests.FPDFBitmap_Destroy{Bitmap: bitmap}) }()
	// The library's own page renderer would leave the paper transparent on any page that uses transparency.
	paper := requests.FPDFBitmap_FillRect{Bitmap: bitmap, Width: width, Height: height, Color: 0xffffffff}
	if _, err := d.engine.FPDFBitmap_FillRect(&paper); err != nil {
		return nil, err
	}
	if _, err := d.engine.FPDF_RenderPageBitmap(&requests.FPDF_RenderPageBitmap{Bitmap: bitmap, Page: page, SizeX: width, SizeY: height,
		Flags: enums.FPDF_RENDER_FLAG_ANNOT | enums.FPDF_RENDER_FLAG_REVERSE_BYTE_ORDER}); err != nil {
		return nil, err
	}
	pixels, err := d.engine.FPDFBitmap_GetBuffer(&requests.FPDFBitmap_GetBuffer{Bitmap: bitmap})
	if err != nil {
		return nil, err
	}
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	copy(img.Pix, pixels.Buffer)
	return img, nil
}
