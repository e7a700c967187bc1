package media

import (
	"unicode"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// This file copes with text whose font is neither in the PDF nor on the machine.

// undrawn asks PDFium for the outlines of a sample of the page's letters beyond ASCII.
func (d *Document) undrawn(page references.FPDF_TEXTPAGE, chars []rune) string {
	const maxAsked, maxNamed = 200, 5
	asked := map[rune]bool{}
	var missing []rune
	for index, r := range chars {
		if r <= unicode.MaxASCII || !unicode.IsLetter(r) || asked[r] {
			continue
		}
		asked[r] = true
		if d.lacksOutline(page, index, r) {
			missing = append(missing, r)
		}
		if len(asked) == maxAsked || len(missing) == maxNamed {
			break
		}
	}
	return string(missing)
}

func (d *Document) lacksOutline(page references.FPDF_TEXTPAGE, index int, r rune) bool {
	object, err := d.engine.FPDFText_GetTextObject(&requests.FPDFText_GetTextObject{TextPage: page, Index: index})
	if err != nil {
		return false
	}
	font, substituted := d.substitutedFont(object.TextObject)
	if !substituted {
		return false
	}
	_, err = d.engine.FPDFFont_GetGlyphPath(&requests.FPDFFont_GetGlyphPath{Font: font, Glyph: uint32(r), FontSize: 12})
	return err != nil
}

// substitutedFont returns a text object's font, and whether the PDF leaves it to the machine.
func (d *Document) substitutedFont(object references.FPDF_PAGEOBJECT) (references.FPDF_FONT, bool) {
	font, err := d.engine.FPDFTextObj_GetFont(&requests.FPDFTextObj_GetFont{PageObject: object})
	if err != nil {
		return "", false
	}
	embedded, err := d.engine.FPDFFont_GetIsEmbedded(&requests.FPDFFont_GetIsEmbedded{Font: font.Font})
	return font.Font, err == nil && !embedded.IsEmbedded
}

// widenBlankText keeps text that has no glyph from being lost. PDFium extracts nothing from a text object
// without width, which is what a character placed on its own becomes when its font is missing.
func (d *Document) widenBlankText(page requests.Page) error {
	count, err := d.engine.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	if err != nil {
		return err
	}
	for i := range count.Count {
		object, err := d.engine.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: page, Index: i})
		if err != nil {
			return err
		}
		d.widen(object.PageObject)
	}
	return nil
}

// widen gives blank text a stroke, which counts as width and has nothing to draw. An object that PDFium
// cannot describe is left as it is.
func (d *Document) widen(object references.FPDF_PAGEOBJECT) {
	kind, err := d.engine.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	switch {
	case err != nil:
	case kind.Type == enums.FPDF_PAGEOBJ_FORM:
		count, err := d.engine.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object})
		for i := 0; err == nil && i < count.Count; i++ {
			inner, err := d.engine.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)})
			if err == nil {
				d.widen(inner.PageObject)
			}
		}
	case kind.Type == enums.FPDF_PAGEOBJ_TEXT && d.isBlank(object):
		stroked := requests.FPDFTextObj_SetTextRenderMode{PageObject: object, TextRenderMode: enums.FPDF_TEXTRENDERMODE_STROKE}
		_, _ = d.engine.FPDFTextObj_SetTextRenderMode(&stroked)
		_, _ = d.engine.FPDFPageObj_SetStrokeWidth(&requests.FPDFPageObj_SetStrokeWidth{PageObject: object, StrokeWidth: 1})
		// Any transform makes PDFium measure the object again.
		identity := structs.FPDF_FS_MATRIX{A: 1, D: 1}
		_, _ = d.engine.FPDFPageObj_Transform(&requests.FPDFPageObj_Transform{PageObject: object, Transform: identity})
	}
}

func (d *Document) isBlank(text references.FPDF_PAGEOBJECT) bool {
	const leastWidth = 0.01 // PDFium's own threshold, in points
	bounds, err := d.engine.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: text})
	if err != nil || bounds.Right-bounds.Left >= leastWidth {
		return false
	}
	_, substituted := d.substitutedFont(text)
	return substituted
}
