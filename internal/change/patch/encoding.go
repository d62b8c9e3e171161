package patch

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"arenabridge/internal/platform/fault"
)

// checkEncoding keeps one `encoding` for a whole patch from mixing its bytes
// into a UTF-8 file. Some short GBK is valid UTF-8 too, so an edit that has
// matched the file's own characters in the named encoding settles the doubt.
func (c *content) checkEncoding(d document, st step, splices []splice) error {
	doubtful := !c.encodingSure && !d.charset.IsUTF8() && d.charset.BOM == "" && utf8.Valid(d.raw) && !isASCII(string(d.raw))
	c.encodingSure = !doubtful || slices.ContainsFunc(st.matched(d, splices), showsEncoding)
	if c.encodingSure || !slices.ContainsFunc(splices, func(s splice) bool { return !isASCII(s.text) }) {
		return nil
	}
	return fault.Newf(fault.Invalid, "%s holds valid UTF-8 text, but this edit would write %s into it.", d.path, d.charset.Name).
		Hintf("Change this file in a patch of its own, without `encoding`. "+
			"If it really is %s, quote some of its non-ASCII text in old_string or as context.", d.charset.Name)
}

// matched returns the texts that st has found in d, to arrive at splices.
func (st step) matched(d document, splices []splice) []string {
	var texts []string
	switch {
	case st.edit != nil:
		return []string{st.edit.Old}
	case len(st.hunks) > 0:
		for _, h := range st.hunks {
			texts = append(append(texts, h.anchors...), h.before()...)
		}
		return texts
	}
	at := 0 // a whole file matches the lines that it keeps
	for _, s := range splices {
		texts, at = append(texts, d.text[at:s.start]), s.end
	}
	return append(texts, d.text[at:])
}

// showsEncoding leaves out white space, which a loose match need not have found.
func showsEncoding(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError && !unicode.IsSpace(r) })
}

// marked returns data, the new bytes of d, with a byte order mark if they are a
// file's first and in UTF-16: without one it would read as binary.
func (d document) marked(data []byte) ([]byte, error) {
	if len(d.raw) > 0 || len(data) == 0 || !strings.HasPrefix(d.charset.Name, "utf-16") || d.charset.For(data).BOM != "" {
		return data, nil
	}
	mark, err := d.encode(bom)
	return append(mark, data...), err
}
