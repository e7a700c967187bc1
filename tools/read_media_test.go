package tools

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/codepage-bridge/codepage-bridge/tools/report"
)

func mediaWorkspace(t *testing.T, options Options, files map[string][]byte) *Workspace {
	t.Helper()
	options.Start = t.TempDir()
	options.Roots = []string{options.Start}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(options.Start, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	w, err := New(options)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// noisePNG takes about four bytes a pixel.
func noisePNG(t *testing.T, side int) []byte {
	t.Helper()
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	var out bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&out, img); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// plottingNotebook has a cell for each source, with that many plots.
func plottingNotebook(t *testing.T, sources []string, plots int, plot []byte) []byte {
	t.Helper()
	output := fmt.Sprintf(`{"output_type": "display_data", "data": {"image/png": %q}},`, base64.StdEncoding.EncodeToString(plot))
	var cells []string
	for _, source := range sources {
		quoted, _ := json.Marshal(source)
		cells = append(cells, fmt.Sprintf(`{"cell_type": "code", "source": %s, "outputs": [%s]}`, quoted, strings.TrimSuffix(strings.Repeat(output, plots), ",")))
	}
	return []byte(`{"cells": [` + strings.Join(cells, ",") + `]}`)
}

func picturesIn(result report.Result) (count, size int) {
	for _, part := range result.Parts {
		if part.MIME != "" {
			count, size = count+1, size+len(part.Image)
		}
	}
	return count, size
}

func TestFollowingTheNotesShowsAllOfANotebookOnce(t *testing.T) {
	var sources []string
	var want strings.Builder
	next := '一'
	for _, length := range []int{5, 0, 3000, 100, 100, 100, 700, 1} {
		var source strings.Builder
		for range length {
			source.WriteRune(next)
			next++
		}
		sources = append(sources, source.String())
		want.WriteString(source.String())
	}
	goOn := regexp.MustCompile(`Continue with (?:pages="(.*)"|the same arguments and column=(\d+))\]`)
	for _, c := range []struct {
		options     Options
		plots, side int
	}{
		{Options{MaxResultBytes: 1000}, 2, 4},
		{Options{MaxResultBytes: 1777}, 0, 4},
		{Options{ClientTokens: 25_000}, 20, 4},
		{Options{}, 1, 500},
	} {
		w := mediaWorkspace(t, c.options, map[string][]byte{"a.ipynb": plottingNotebook(t, sources, c.plots, noisePNG(t, c.side))})
		args, text, pictures, calls := ReadArgs{FilePath: "a.ipynb"}, "", 0, 0
		for more := true; more && calls < 100; calls++ {
			result, err := w.Read(t.Context(), args)
			if err != nil {
				t.Fatalf("%+v, %+v: %v", c, args, err)
			}
			count, size := picturesIn(result)
			tokens := len(result.Text())/4 + 1600*count
			if len(result.Text()) > w.MaxResultBytes() || size > 6<<20 || c.options.ClientTokens > 0 && tokens > c.options.ClientTokens {
				t.Fatalf("%+v, %+v: %d bytes of text and %d pictures of %d bytes", c, args, len(result.Text()), count, size)
			}
			text += regexp.MustCompile(`\P{Han}`).ReplaceAllString(result.Text(), "")
			pictures += count
			note := goOn.FindStringSubmatch(result.Text())
			if more = note != nil; more {
				if args.Column, _ = strconv.Atoi(note[2]); note[1] != "" {
					args.Pages = note[1]
				}
			}
		}
		if text != want.String() || pictures != c.plots*len(sources) || calls < 2 {
			t.Errorf("%+v: %d calls gave %d of %d bytes and %d pictures", c, calls, len(text), want.Len(), pictures)
		}
	}
}

func TestReadManySharesTheRoomForPictures(t *testing.T) {
	for _, c := range []struct {
		options    Options
		side, want int
	}{
		{Options{}, 700, 3},                    // 2 MB each
		{Options{ClientTokens: 25_000}, 4, 14}, // 1,600 tokens each
	} {
		picture := noisePNG(t, c.side)
		w := mediaWorkspace(t, c.options, map[string][]byte{"a.png": picture})
		files := make([]ReadArgs, 20)
		for i := range files {
			files[i].FilePath = "a.png"
		}
		result, err := w.ReadMany(t.Context(), ReadManyArgs{Files: files})
		count, size := picturesIn(result)
		if err != nil || count != c.want || size != count*len(picture) || !strings.Contains(result.Text(), fmt.Sprintf("from number %d (a.png) on", count+1)) {
			t.Errorf("%+v: %d pictures of %d bytes, %v:\n%s", c, count, size, err, result.Text())
		}
	}
}

func TestLongOutputKeepsBothEndsAndComesWholeWithItsCellAlone(t *testing.T) {
	log := "first" + strings.Repeat("步", 2000) + "middle" + strings.Repeat("步", 2000) + "last"
	w := mediaWorkspace(t, Options{}, map[string][]byte{
		"a.ipynb": []byte(`{"cells": [{"cell_type": "code", "outputs": [{"output_type": "stream", "text": "` + log + `"}]}]}`),
	})
	for pages, want := range map[string]string{
		"":  `first步+\n\(… \d+ bytes cut …\)\n步+last\n.*\n\[Long outputs are cut in 1 cell.*pages="1"`,
		"1": `first步+middle步+last\n[^\n]*$`,
	} {
		result, err := w.Read(t.Context(), ReadArgs{FilePath: "a.ipynb", Pages: pages})
		if err != nil || !regexp.MustCompile(want).MatchString(result.Text()) {
			t.Errorf("pages %q: %v\n%s", pages, err, result.Text())
		}
	}
}
