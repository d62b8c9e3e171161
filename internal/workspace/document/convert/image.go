package convert

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	_ "image/gif" // these register their formats
	"image/jpeg"
	"image/png"

	_ "golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
	_ "golang.org/x/image/tiff"
	_ "golang.org/x/image/webp"

	"arenabridge/internal/workspace/document"
)

const (
	maxPixels = 80_000_000
	// maxEdge is the longest side that models take without scaling it down again.
	maxEdge = 1568
	// maxPicture is the size past which a PNG becomes a JPEG, and a JPEG coarser.
	maxPicture = 700 << 10
)

// readImage encodes the pixels afresh, which leaves all metadata behind.
func readImage(request document.Request) (document.Content, error) {
	config, format, err := image.DecodeConfig(bytes.NewReader(request.Data))
	if err != nil {
		return document.Content{}, err
	}
	if config.Width*config.Height > maxPixels {
		return document.Content{}, request.TooLarge(fmt.Sprintf("it has %d×%d pixels, and the limit is %d million", config.Width, config.Height, maxPixels/1_000_000))
	}
	decoded, _, err := image.Decode(bytes.NewReader(request.Data))
	if err != nil {
		return document.Content{}, err
	}
	size, shown := decoded.Bounds().Size(), shrink(decoded)
	if turn := orientation(request.Data); turn > 1 {
		if shown = upright(shown, turn); turn >= 5 {
			size.X, size.Y = size.Y, size.X
		}
	}
	summary := fmt.Sprintf("%s image, %d×%d", format, size.X, size.Y)
	if now := shown.Bounds().Size(); now != size {
		summary += fmt.Sprintf(", shown at %d×%d", now.X, now.Y)
	}
	if format == "gif" || format == "tiff" {
		summary += ", first frame only"
	}
	picture, err := encode(shown, format == "jpeg")
	return document.Content{Summary: summary, Pictures: []document.Picture{picture}}, err
}

// shrink fits an image within maxEdge. It halves a large one first, as the
// sharper method needs memory in proportion to its source.
func shrink(source image.Image) image.Image {
	for {
		size := source.Bounds().Size()
		longest := max(size.X, size.Y)
		if longest <= maxEdge {
			return source
		}
		edge, method := maxEdge, draw.Interpolator(draw.CatmullRom)
		if longest >= 2*maxEdge {
			edge, method = longest/2, draw.ApproxBiLinear
		}
		smaller := image.NewRGBA(image.Rect(0, 0, max(size.X*edge/longest, 1), max(size.Y*edge/longest, 1)))
		method.Scale(smaller, smaller.Bounds(), source, source.Bounds(), draw.Src, nil)
		source = smaller
	}
}

func encode(pixels image.Image, photo bool) (document.Picture, error) {
	var out bytes.Buffer
	if !photo {
		if err := png.Encode(&out, pixels); err != nil || out.Len() <= maxPicture {
			return document.Picture{MIMEType: "image/png", Data: out.Bytes()}, err
		}
	}
	opaque := onWhite(pixels)
	for quality := 85; ; quality -= 25 {
		out.Reset()
		if err := jpeg.Encode(&out, opaque, &jpeg.Options{Quality: quality}); err != nil || out.Len() <= maxPicture || quality < 25 {
			return document.Picture{MIMEType: "image/jpeg", Data: out.Bytes()}, err
		}
	}
}

func onWhite(pixels image.Image) image.Image {
	opaque := image.NewRGBA(pixels.Bounds())
	draw.Draw(opaque, opaque.Bounds(), image.White, image.Point{}, draw.Src)
	draw.Draw(opaque, opaque.Bounds(), pixels, pixels.Bounds().Min, draw.Over)
	return opaque
}

// orientation returns a JPEG's Exif orientation, from 1 to 8. A phone stores
// its photos sideways, and only this tag, which we drop, says so.
func orientation(file []byte) int {
	const tag, entrySize = 0x0112, 12
	_, exif, _ := bytes.Cut(file[:min(len(file), 128<<10)], []byte("Exif\x00\x00"))
	if len(exif) < 8 || file[0] != 0xff {
		return 1
	}
	order := binary.ByteOrder(binary.BigEndian)
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	table := exif[min(uint64(order.Uint32(exif[4:])), uint64(len(exif)-2)):]
	for count, entries := order.Uint16(table), table[2:]; count > 0 && len(entries) >= entrySize; count, entries = count-1, entries[entrySize:] {
		if value := order.Uint16(entries[8:]); order.Uint16(entries) == tag && value <= 8 {
			return int(value)
		}
	}
	return 1
}

// upright turns and mirrors an image as an orientation from 2 to 8 asks.
func upright(source image.Image, orientation int) image.Image {
	size := source.Bounds().Size()
	w, h := float64(size.X), float64(size.Y)
	move := map[int]f64.Aff3{
		2: {-1, 0, w, 0, 1, 0}, 3: {-1, 0, w, 0, -1, h}, 4: {1, 0, 0, 0, -1, h},
		5: {0, 1, 0, 1, 0, 0}, 6: {0, -1, h, 1, 0, 0}, 7: {0, -1, h, -1, 0, w}, 8: {0, 1, 0, -1, 0, w},
	}[orientation]
	if orientation >= 5 {
		size.X, size.Y = size.Y, size.X
	}
	turned := image.NewRGBA(image.Rectangle{Max: size})
	draw.NearestNeighbor.Transform(turned, move, source, source.Bounds(), draw.Src, nil)
	return turned
}
