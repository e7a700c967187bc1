package media

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pdfcpu/pdfcpu/pkg/api"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"golang.org/x/image/font/gofont/goregular"
)

const helloPage = "BT /Latin 20 Tf 10 40 Td (Hello) Tj ET"

// buildPDF makes a page of 200 by 100 points from each content stream. None of its fonts is embedded.
func buildPDF(contents ...string) []byte {
	stream := func(data string) string { return fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(data), data) }
	cjk := func(name, encoding, ordering string) string {
		return fmt.Sprintf("<</Type/Font/Subtype/Type0/BaseFont/%[1]s/Encoding/%s/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/%[1]s"+
			"/CIDSystemInfo<</Registry(Adobe)/Ordering(%[3]s)/Supplement 2>>/FontDescriptor<</Type/FontDescriptor/FontName/%[1]s/Flags 6"+
			"/FontBBox[0 -200 1000 900]/ItalicAngle 0/Ascent 880/Descent -120/CapHeight 700/StemV 80>>>>]>>", name, encoding, ordering)
	}
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "",
		"<</ExtGState<</Multiply<</BM/Multiply>>>>/Font<</Latin<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>" +
			"/Mapped<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 4 0 R>>" +
			"/Installed<</Type/Font/Subtype/Type1/BaseFont/Go/Encoding<</Type/Encoding/BaseEncoding/WinAnsiEncoding/Differences[65/afii10024]>>>>" +
			"/GBK" + cjk("STSong-Light", "GBK-EUC-H", "GB1") + "/SJIS" + cjk("HeiseiMin-W3", "90ms-RKSJ-H", "Japan1") +
			"/Big5" + cjk("MSung-Light", "ETen-B5-H", "CNS1") + "/UHC" + cjk("HYSMyeongJo-Medium", "KSCms-UHC-H", "Korea1") + ">>>>",
		stream("begincmap 1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfchar <41> <D842DFB7> endbfchar endcmap")}
	var kids string
	for _, content := range contents {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 100]/Resources 3 0 R/Contents %d 0 R>>", len(objects)+2), stream(content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(contents), kids)
	file, xref := []byte("%PDF-1.7\n"), ""
	for i, object := range objects {
		xref += fmt.Sprintf("%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "xref\n0 %[1]d\n0000000000 65535 f \n%strailer\n<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, xref, len(file))
}

func encrypted(t *testing.T, userPassword string) []byte {
	t.Helper()
	config := model.NewStatelessConfiguration()
	config.UserPW, config.OwnerPW = userPassword, "owner"
	var out bytes.Buffer
	if err := api.Encrypt(t.Context(), bytes.NewReader(buildPDF(helloPage)), &out, config); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// show returns the first page of a PDF.
func show(t *testing.T, r *Renderer, pdf []byte) (PageText, image.Image) {
	t.Helper()
	d, err := r.Open(t.Context(), pdf, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	text, err := d.Text(1)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := d.Picture(1, MinPictureBytes)
	return text, decoded(t, picture, err)
}

func hasInk(img image.Image) bool {
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if isDark(img.At(x, y)) {
				return true
			}
		}
	}
	return false
}

// TestPDF shares one renderer among its cases, as compiling PDFium takes seconds.
func TestPDF(t *testing.T) {
	r := NewRenderer()
	r.fontFolders = nil

	t.Run("refusals, before and after the engine starts", func(t *testing.T) {
		for _, started := range []bool{false, true} {
			if _, err := r.Open(t.Context(), encrypted(t, "secret"), nil); !errors.Is(err, errEncrypted) {
				t.Errorf("an encrypted file gives %v", err)
			}
			if _, err := r.Open(t.Context(), buildPDF(make([]string, 11)...), nil); err == nil || !strings.Contains(err.Error(), "has 11 pages") {
				t.Errorf("eleven pages give %v", err)
			}
			if (r.compiled != nil) != started {
				t.Errorf("the engine's having started should be %v", started)
			}
			if _, err := r.Open(t.Context(), []byte("%PDF-1.7\n1 0 obj\n<</Ty"), nil); err == nil || !strings.Contains(err.Error(), "damaged") {
				t.Errorf("a cut file gives %v", err)
			}
		}
	})
	t.Run("what a viewer opens", func(t *testing.T) {
		plain := buildPDF(helloPage)
		for name, pdf := range map[string][]byte{
			"owner password only": encrypted(t, ""),
			"offsets wrong":       bytes.ReplaceAll(plain, []byte("endobj\n"), []byte("endobj\r\n")),
		} {
			if text, img := show(t, r, pdf); text.Text != "Hello" || !hasInk(img) {
				t.Errorf("%s: got %+v, ink %v", name, text, hasInk(img))
			}
		}
	})
	t.Run("colour on white paper", func(t *testing.T) {
		_, img := show(t, r, buildPDF("/Multiply gs 1 0 0 rg 0 50 100 50 re f"))
		if got := fmt.Sprint(img.Bounds().Size(), img.At(100, 50), img.At(300, 150)); got != "(400,200) {255 0 0 255} {255 255 255 255}" {
			t.Errorf("size, mark and paper are %s", got)
		}
	})
	t.Run("text with no fonts on the machine", func(t *testing.T) {
		for content, want := range map[string]PageText{
			"/Latin 20 Tf (Caf\xe9) Tj 0 -30 Td (two) Tj":                                                       {"Café\ntwo", ""},
			"/GBK 20 Tf <d6d0> Tj /SJIS 20 Tf <955c> Tj /Big5 20 Tf <a55d> Tj /UHC 20 Tf <c7d1> Tj":             {"中表包한", "中表包한"},
			"/GBK 20 Tf <d6d0> Tj 20 0 Td <d6d0> Tj 20 0 Td <cec4> Tj 0 -30 Td <d7d6> Tj 20 0 Td <b7fbbac5> Tj": {"中中文\n字符号", "中文字符号"},
			"/Mapped 20 Tf (A) Tj": {"𠮷", ""},
		} {
			if got, img := show(t, r, buildPDF("BT 10 50 Td "+content+" ET")); got != want || hasInk(img) != (want.Undrawn == "") {
				t.Errorf("got %+v with ink %v, want %+v", got, hasInk(img), want)
			}
		}
	})
	t.Run("a font in the user's Windows folder", func(t *testing.T) {
		pdf := buildPDF("BT 10 50 Td /Installed 20 Tf (A) Tj ET")
		if text, img := show(t, r, pdf); text.Undrawn != "Ж" || hasInk(img) {
			t.Errorf("without the font: %+v, ink %v", text, hasInk(img))
		}
		home := t.TempDir()
		writeFile(t, filepath.Join(home, "Microsoft/Windows/Fonts/GO.TTF"), goregular.TTF)
		r.fontFolders = fontFolders("windows", func(name string) string { return map[string]string{"LOCALAPPDATA": home}[name] })
		defer func() { r.fontFolders = nil }()
		if text, img := show(t, r, pdf); text != (PageText{Text: "Ж"}) || !hasInk(img) {
			t.Errorf("with the font: %+v, ink %v", text, hasInk(img))
		}
	})
	t.Run("cancelling stops a page and frees the renderer", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		d, err := r.Open(ctx, buildPDF("/Multiply gs "+strings.Repeat("0 0 m 200 9 l 190 100 l f ", 50_000)), nil)
		if err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(50*time.Millisecond, cancel)
		if _, err := d.Picture(1, MinPictureBytes); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		d.Close()
		if text, _ := show(t, r, buildPDF(helloPage)); text.Text != "Hello" {
			t.Errorf("the next document reads %q", text.Text)
		}
	})
}

func init() { precheckTimeout = time.Hour }

func writeFile(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644)); err != nil {
		t.Fatal(err)
	}
}

func TestSandboxSeesOnlyFonts(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"a.ttc", "deeper/b.OTF", "LastResort.otf", "notes.txt", "../c.ttf"} {
		writeFile(t, filepath.Join(home, "Library/Fonts", name), []byte(name))
	}
	folders := fontFolders("darwin", func(name string) string { return map[string]string{"HOME": home}[name] })
	fonts := findFonts(folders[len(folders)-1:])
	names, _ := fs.Glob(fonts, fontFolder+"/*")
	var seen []string
	for _, name := range append(names, fontFolder+"/notes.txt", fontFolder+"/../c.ttf", filepath.Join(home, "Library/c.ttf")) {
		if data, err := fs.ReadFile(fonts, name); err == nil {
			seen = append(seen, string(data))
		}
	}
	if want := []string{"a.ttc", "deeper/b.OTF"}; !slices.Equal(seen, want) {
		t.Errorf("the sandbox reads %q, want %q", seen, want)
	}
}
