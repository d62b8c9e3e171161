package charset

import "unicode/utf8"

// Clip returns UTF-8 text cut to at most limit bytes, between characters, and
// if anything was cut, followed by mark.
func Clip(text string, limit int, mark string) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:max(limit, 0)] + mark
}
