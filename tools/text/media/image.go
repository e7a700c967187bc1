package media

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // registers the decoder
	"image/jpeg"
	"image/png"
	"io"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/webp" // registers the decoder
)

const (
	// MaxPictureBytes is the largest picture sent: 5 MB in base64, which is what a model's API accepts.
	MaxPictureBytes = 3_750_000
	// MinPictureBytes is the least room in which a picture is still worth showing.
	MinPictureBytes = 200_000

	maxSide       = 2000
	maxMegapixels = 100
)

// Picture is an encoded image that a model can be shown.
type Picture struct {
	Data   []byte
	MIME   string
	Size   image.Point
	Source image.Point // the size before scaling
	Intact bool        // Data is the original's bytes
}

// FitImage returns a PNG, JPEG, GIF or WebP untouched if it fits 2000 pixels a side and maxBytes, and otherwise
// scales it until it does.
func FitImage(ctx context.Context, data []byte, maxBytes int) (Picture, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return Picture{}, damagedImage(err)
	}
	size := image.Pt(config.Width, config.Height)
	if float64(size.X)*float64(size.Y) > maxMegapixels*1e6 {
		return Picture{}, fmt.Errorf("The image is %dx%d pixels, over the limit of %d megapixels. Read a smaller copy.",
			size.X, size.Y, maxMegapixels)
	}
	fits := max(size.X, size.Y) <= maxSide && len(data) <= maxBytes
	original := Picture{Data: data, MIME: "image/" + format, Size: size, Source: size, Intact: true}
	if format == "webp" && isAnimatedWebP(data) {
		if !fits {
			return Picture{}, fmt.Errorf("The image is an animated WebP, which cannot be scaled, "+
				"and is over %d pixels a side or %d bytes. Save one frame as PNG and read that.", maxSide, maxBytes)
		}
		return original, nil
	}
	// Even an image that fits is decoded: a model's API fails the whole conversation on a damaged one.
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err == nil && decoded.Bounds().Empty() {
		err = errors.New("it has no pixels")
	}
	if err != nil {
		return Picture{}, damagedImage(err)
	}
	if fits {
		return original, nil
	}
	turn := orientationOf(data)
	source := turn.size(decoded.Bounds().Size())
	scaled, err := resample(ctx, decoded, turn, fitWithin(source, maxSide))
	if err != nil {
		return Picture{}, err
	}
	picture, err := encode(ctx, scaled, format != "jpeg", maxBytes)
	picture.Source = source
	return picture, err
}

func damagedImage(cause error) error {
	return fmt.Errorf("The image is damaged, or of a variant that cannot be decoded (%w). Save it again as PNG or JPEG and read that.",
		cause)
}

func isAnimatedWebP(data []byte) bool {
	const animationFlag = 2
	return len(data) > 20 && string(data[12:16]) == "VP8X" && data[20]&animationFlag != 0
}

// fitWithin shrinks size to at most side pixels each way, keeping its shape.
func fitWithin(size image.Point, side int) image.Point {
	scale := min(1, float64(side)/float64(max(size.X, size.Y)))
	return image.Pt(max(1, int(float64(size.X)*scale+0.5)), max(1, int(float64(size.Y)*scale+0.5)))
}

// resample turns src upright and scales it to size. Transform, unlike Scale, needs no buffer as tall as
// the source, and can work in bands so that a cancelled call stops.
func resample(ctx context.Context, src image.Image, turn orientation, size image.Point) (*image.RGBA, error) {
	const bandHeight = 32
	m := turn.matrix(src.Bounds())
	upright := turn.size(src.Bounds().Size())
	x, y := float64(size.X)/float64(upright.X), float64(size.Y)/float64(upright.Y)
	toScaled := f64.Aff3{m[0] * x, m[1] * x, m[2] * x, m[3] * y, m[4] * y, m[5] * y}
	dst := image.NewRGBA(image.Rectangle{Max: size})
	for top := 0; top < size.Y && ctx.Err() == nil; top += bandHeight {
		band := dst.SubImage(image.Rect(0, top, size.X, top+bandHeight)).(*image.RGBA)
		draw.BiLinear.Transform(band, toScaled, src, src.Bounds(), draw.Src, nil)
	}
	return dst, ctx.Err()
}

// encode gives up as little as maxBytes allows: first losslessness, then JPEG quality, then size.
func encode(ctx context.Context, img *image.RGBA, tryLossless bool, maxBytes int) (Picture, error) {
	source := img.Rect.Size()
	out := &boundedBuffer{limit: maxBytes}
	if tryLossless && png.Encode(out, img) == nil {
		return Picture{Data: out.data, MIME: "image/png", Size: source, Source: source}, nil
	}
	img = onWhite(img)
	for {
		size := img.Rect.Size()
		for _, quality := range []int{85, 60} {
			out.data = out.data[:0]
			if jpeg.Encode(out, img, &jpeg.Options{Quality: quality}) == nil {
				return Picture{Data: out.data, MIME: "image/jpeg", Size: size, Source: source}, nil
			}
		}
		side := max(size.X, size.Y) * 3 / 4
		if side == 0 {
			return Picture{}, fmt.Errorf("No image fits in %d bytes.", maxBytes)
		}
		var err error
		if img, err = resample(ctx, img, orientation{}, fitWithin(size, side)); err != nil {
			return Picture{}, err
		}
	}
}

// boundedBuffer stops an encoder as soon as its output is too large.
type boundedBuffer struct {
	data  []byte
	limit int
}

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > b.limit {
		return 0, io.ErrShortWrite
	}
	b.data = append(b.data, p...)
	return len(p), nil
}

// onWhite fills in what is transparent, which JPEG would turn black.
func onWhite(img *image.RGBA) *image.RGBA {
	if img.Opaque() {
		return img
	}
	flat := image.NewRGBA(img.Rect)
	draw.Draw(flat, flat.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(flat, flat.Rect, img, img.Rect.Min, draw.Over)
	return flat
}
