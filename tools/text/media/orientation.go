package media

import (
	"bytes"
	"encoding/binary"
	"image"

	"golang.org/x/image/math/f64"
)

// orientation is what stands a photograph upright: swap the axes, then mirror. Cameras store pixels as the sensor
// lay and put this in an Exif tag, which a scaled copy no longer has.
type orientation struct{ swap, mirrorX, mirrorY bool }

// orientationOf reads a JPEG's Exif orientation. Anything else is upright.
func orientationOf(data []byte) orientation {
	const orientationTag, entrySize = 0x0112, 12
	tiff := exifSegment(data)
	if len(tiff) < 8 {
		return orientation{}
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(uint64(order.Uint32(tiff[4:])), uint64(len(tiff)-2)):]
	entries := directory[2:]
	for range min(int(order.Uint16(directory)), len(entries)/entrySize) {
		if value := order.Uint16(entries[8:]); order.Uint16(entries) == orientationTag && value <= 8 {
			return orientation{
				swap:    value >= 5,
				mirrorX: value == 2 || value == 3 || value == 6 || value == 7,
				mirrorY: value == 3 || value == 4 || value == 7 || value == 8,
			}
		}
		entries = entries[entrySize:]
	}
	return orientation{}
}

// exifSegment returns the TIFF structure among the application segments that open a JPEG, or nil.
func exifSegment(data []byte) []byte {
	rest, isJPEG := bytes.CutPrefix(data, []byte("\xff\xd8"))
	for isJPEG && len(rest) > 4 && rest[0] == 0xff && rest[1] >= 0xe0 {
		end := min(len(rest), 2+max(2, int(binary.BigEndian.Uint16(rest[2:]))))
		if tiff, ok := bytes.CutPrefix(rest[4:end], []byte("Exif\x00\x00")); ok {
			return tiff
		}
		rest = rest[end:]
	}
	return nil
}

// size is the upright size of an image stored at the given size.
func (o orientation) size(stored image.Point) image.Point {
	if o.swap {
		return image.Pt(stored.Y, stored.X)
	}
	return stored
}

// matrix maps the stored pixels to an upright image whose corner is at the origin.
func (o orientation) matrix(stored image.Rectangle) f64.Aff3 {
	x, y := [3]float64{1, 0, -float64(stored.Min.X)}, [3]float64{0, 1, -float64(stored.Min.Y)}
	if o.swap {
		x, y = y, x
	}
	upright := o.size(stored.Size())
	if o.mirrorX {
		x = [3]float64{-x[0], -x[1], float64(upright.X) - x[2]}
	}
	if o.mirrorY {
		y = [3]float64{-y[0], -y[1], float64(upright.Y) - y[2]}
	}
	return f64.Aff3{x[0], x[1], x[2], y[0], y[1], y[2]}
}
