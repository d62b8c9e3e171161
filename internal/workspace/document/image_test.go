package document_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/workspace/document"
)

func look(t *testing.T, converter *document.Converter, data []byte) (string, document.Picture, image.Image) {
	t.Helper()
	content, err := converter.Convert(t.Context(), document.Request{Name: "it", Kind: document.Image, Data: data})
	hosttest.Check(t, err)
	pixels, _, err := image.Decode(bytes.NewReader(content.Pictures[0].Data))
	hosttest.Check(t, err)
	return content.Summary, content.Pictures[0], pixels
}

func TestImagesComeUprightSmallAndBare(t *testing.T) {
	converter := document.NewConverter(t.TempDir())
	defer converter.Close()
	marked := image.NewGray(image.Rect(0, 0, 64, 32))
	draw.Draw(marked, image.Rect(0, 0, 16, 16), image.White, image.Point{}, draw.Src)
	var photo bytes.Buffer
	hosttest.Check(t, jpeg.Encode(&photo, marked, nil))
	for i, corner := range []image.Point{{4, 4}, {60, 4}, {60, 28}, {4, 28}, {4, 4}, {28, 4}, {28, 60}, {4, 60}} {
		exif := "Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string(rune(i+1)) + "\x00\x00GPS 31N 121E"
		_, picture, pixels := look(t, converter, slices.Concat([]byte{0xff, 0xd8, 0xff, 0xe1, 0, byte(len(exif) + 2)}, []byte(exif), photo.Bytes()[2:]))
		if got := color.GrayModel.Convert(pixels.At(corner.X, corner.Y)).(color.Gray); got.Y < 200 || bytes.Contains(picture.Data, []byte("GPS")) {
			t.Errorf("orientation %d: got %v at %v, want white, and no metadata", i+1, got, corner)
		}
	}

	var wide, noisy bytes.Buffer
	hosttest.Check(t, png.Encode(&wide, image.NewGray(image.Rect(0, 0, 7000, 100))))
	if summary, picture, pixels := look(t, converter, wide.Bytes()); pixels.Bounds().Dx() != 1568 || picture.MIMEType != "image/png" || !strings.Contains(summary, "7000×100, shown at 1568×22") {
		t.Errorf("got %q, %s, %v; want a PNG 1568 wide", summary, picture.MIMEType, pixels.Bounds())
	}
	noise := image.NewNRGBA(image.Rect(0, 0, 500, 500))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	hosttest.Check(t, png.Encode(&noisy, noise))
	if _, picture, _ := look(t, converter, noisy.Bytes()); picture.MIMEType != "image/jpeg" || len(picture.Data) > 700<<10 {
		t.Errorf("got %d bytes of %s, want a JPEG of 700 KiB at most", len(picture.Data), picture.MIMEType)
	}
}
