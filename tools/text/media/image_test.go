package media

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Go has no WebP encoder. These are one pixel each: still, and animated.
const (
	tinyWebP     = "RIFF\x1a\x00\x00\x00WEBPVP8L\x0d\x00\x00\x00\x2f\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07\x00"
	animatedWebP = "RIFF\x52\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x12\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
		"ANIM\x06\x00\x00\x00\xff\xff\xff\xff\x00\x00" +
		"ANMF\x26\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x64\x00\x00\x00" +
		"VP8L\x0d\x00\x00\x00\x2f\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07\x00"
)

func noise(width, height int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 0xff
	}
	return img
}

// marked is white, with its top left quarter black.
func marked(width, height int) *image.Gray {
	img := image.NewGray(image.Rect(0, 0, width, height))
	draw.Draw(img, img.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(img, image.Rect(0, 0, width/2, height/2), image.Black, image.Point{}, draw.Src)
	return img
}

func encoded(t *testing.T, format string, img image.Image) []byte {
	t.Helper()
	var out bytes.Buffer
	var err error
	switch format {
	case "png":
		err = png.Encode(&out, img)
	case "jpeg":
		err = jpeg.Encode(&out, img, nil)
	case "gif":
		err = gif.Encode(&out, img, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// decoded also checks that a picture is what it says it is.
func decoded(t *testing.T, p Picture, err error) image.Image {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	img, format, err := image.Decode(bytes.NewReader(p.Data))
	if err != nil || p.MIME != "image/"+format || p.Size != img.Bounds().Size() {
		t.Fatalf("a picture said to be %s of %v decodes as %q: %v", p.MIME, p.Size, format, err)
	}
	return img
}

func isDark(c color.Color) bool { return color.GrayModel.Convert(c).(color.Gray).Y < 128 }

func darkQuarters(img image.Image) string {
	var dark []string
	size := img.Bounds().Size()
	for i, name := range []string{"top left", "top right", "bottom left", "bottom right"} {
		if isDark(img.At(size.X*(1+i%2*2)/4, size.Y*(1+i/2*2)/4)) {
			dark = append(dark, name)
		}
	}
	return strings.Join(dark, ", ")
}

func TestImageThatFitsIsUntouched(t *testing.T) {
	for _, c := range []struct {
		mime string
		data []byte
	}{
		{"image/png", encoded(t, "png", marked(2000, 8))},
		{"image/jpeg", encoded(t, "jpeg", marked(8, 2000))},
		{"image/gif", encoded(t, "gif", marked(8, 8))},
		{"image/webp", []byte(tinyWebP)},
		{"image/webp", []byte(animatedWebP)},
	} {
		p, err := FitImage(t.Context(), c.data, len(c.data))
		if err != nil || p.MIME != c.mime || !p.Intact || !bytes.Equal(p.Data, c.data) {
			t.Errorf("%s came back as %s, intact %v: %v", c.mime, p.MIME, p.Intact, err)
		}
	}
}

func TestLargeImageIsScaled(t *testing.T) {
	for _, c := range []struct {
		format, mime string
		from, to     image.Point
	}{
		{"png", "image/png", image.Pt(4000, 100), image.Pt(2000, 50)},
		{"jpeg", "image/jpeg", image.Pt(100, 2500), image.Pt(80, 2000)},
		{"gif", "image/png", image.Pt(2001, 8), image.Pt(2000, 8)},
	} {
		p, err := FitImage(t.Context(), encoded(t, c.format, marked(c.from.X, c.from.Y)), MaxPictureBytes)
		if dark := darkQuarters(decoded(t, p, err)); p.MIME != c.mime || p.Size != c.to || p.Source != c.from || dark != "top left" {
			t.Errorf("%s of %v became %s of %v from %v, dark at %q", c.format, c.from, p.MIME, p.Size, p.Source, dark)
		}
	}
	p, err := FitImage(t.Context(), encoded(t, "png", marked(9000, 1)), MaxPictureBytes)
	if size := decoded(t, p, err).Bounds().Size(); size != image.Pt(2000, 1) {
		t.Errorf("a line of pixels became %v", size)
	}
}

func TestHeavyImageIsSqueezedOntoWhite(t *testing.T) {
	img := noise(400, 400)
	draw.Draw(img, image.Rect(0, 0, 200, 200), image.Transparent, image.Point{}, draw.Src)
	p, err := FitImage(t.Context(), encoded(t, "png", img), 20_000)
	if corner := decoded(t, p, err).At(10, 10); len(p.Data) > 20_000 || p.Size.X >= 400 || isDark(corner) {
		t.Errorf("got %d bytes of %v, with %v where it was transparent", len(p.Data), p.Size, corner)
	}
}

func TestScaledPhotographStandsUpright(t *testing.T) {
	photo := encoded(t, "jpeg", marked(2016, 16))
	// Where the stored top left belongs, by the Exif standard's table of orientations 1 to 8.
	for i, want := range []string{"top left", "top right", "bottom right", "bottom left", "top left", "top right", "bottom right", "bottom left"} {
		value := string(rune(i + 1))
		tiff := "MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + value + "\x00\x00"
		if i%2 == 1 {
			tiff = "II\x2a\x00\x08\x00\x00\x00\x01\x00\x12\x01\x03\x00\x01\x00\x00\x00" + value + "\x00\x00\x00"
		}
		p, err := FitImage(t.Context(), slices.Concat(photo[:2], []byte("\xff\xe1\x00\x1eExif\x00\x00"+tiff), photo[2:]), MaxPictureBytes)
		if dark := darkQuarters(decoded(t, p, err)); dark != want || (p.Size.Y == 2000) != (i >= 4) {
			t.Errorf("orientation %d gives %v, dark at %q, want %q", i+1, p.Size, dark, want)
		}
	}
}

func TestImageRefusals(t *testing.T) {
	whole := encoded(t, "png", noise(40, 40))
	for _, c := range []struct{ data, want string }{
		{string(whole[:len(whole)/2]), "damaged"},
		{string(whole[:12]), "damaged"},
		// Only a header: the size is refused before any pixel is asked for.
		{"GIF89a\x11\x27\x10\x27\x00\x00\x00", "10001x10000 pixels, over the limit of 100 megapixels"},
		{animatedWebP + strings.Repeat("\x00", 10_000), "animated WebP"},
	} {
		if _, err := FitImage(t.Context(), []byte(c.data), 10_000); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.16q: got %v, want %q", c.data, err, c.want)
		}
	}
}

func TestScalingStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := FitImage(ctx, encoded(t, "png", marked(2001, 8)), MaxPictureBytes); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzOrientation(f *testing.F) {
	f.Add([]byte("\xff\xd8\xff\xe1\x00\x1eExif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00"))
	f.Add([]byte("\xff\xd8\xff\xe1\x00\x00Exif\x00\x00II\x2a\x00\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if orientationOf(data) != (orientation{}) && !bytes.Contains(data, []byte("Exif")) {
			t.Errorf("%q has no Exif data, yet is turned", data)
		}
	})
}
