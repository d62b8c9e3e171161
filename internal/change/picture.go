package change

import (
	"encoding/base64"
	"net/http"
	"strings"
)

// maxPictures bounds the pictures in one showing of a set.
const maxPictures = 16 << 20

// Pictures are an image on both sides of a change, as data URLs. A side that is no image is "".
type Pictures struct {
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// PictureURL returns an image as a data URL, or "" for anything else. The type
// comes from the bytes, and is never SVG or another that could hold a script.
func PictureURL(data []byte) string {
	kind := http.DetectContentType(data)
	if !strings.HasPrefix(kind, "image/") {
		return ""
	}
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data)
}

func picturesOf(before, after []byte) *Pictures {
	if pictures := (Pictures{PictureURL(before), PictureURL(after)}); pictures != (Pictures{}) {
		return &pictures
	}
	return nil
}

func limitPictures(diffs []Diff) {
	room := maxPictures
	for i, d := range diffs {
		if d.Pictures == nil {
			continue
		}
		if size := len(d.Pictures.Before) + len(d.Pictures.After); size <= room {
			room -= size
		} else {
			diffs[i].Pictures = nil
		}
	}
}
