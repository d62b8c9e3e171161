package patch

import (
	"slices"
	"strings"
	"unicode/utf8"

	"arenabridge/internal/platform/fault"
)

const oldString = "old_string"

// replace returns the splices that edit makes in d.
func (p *planner) replace(d document, separator string, edit Edit) ([]splice, error) {
	start := d.bodyStart()
	if strings.HasPrefix(edit.Old, bom) && d.charset.IsUTF8() {
		start = 0 // the edit names the mark, and so decides its fate
	}
	if !utf8.ValidString(edit.Old) {
		return nil, notUTF8("old_string")
	}
	if edit.Old == "" {
		if start < len(d.text) {
			return nil, fault.Newf(fault.Invalid, "old_string is empty, but %s is not.", d.path).
				Hintf("Give the text to replace, or use write_file for the whole file.")
		}
		return []splice{{start, start, edit.New}}, nil
	}

	// An edit that spells out the file's CRs is taken at its word. Any other is
	// matched with every ending as LF.
	literal := strings.Contains(edit.Old, "\r") && strings.Contains(d.text, edit.Old)
	// Still, LFs in the new text mean "an ending", unless they are the whole point.
	inherit := strings.Contains(edit.New, "\n") && (!literal || flatten(edit.Old, separator).text != edit.New)
	view := flatView{text: d.text[start:]}
	if !literal {
		view = flatten(view.text, separator)
		if strings.Contains(edit.Old, "\r\n") {
			edit.Old, edit.New = strings.ReplaceAll(edit.Old, "\r\n", "\n"), strings.ReplaceAll(edit.New, "\r\n", "\n")
		}
	}
	if edit.All {
		if err := p.spend(strings.Count(view.text, edit.Old), spliceCost); err != nil {
			return nil, err
		}
	}
	found := occurrences(view.text, edit.Old, edit.All)
	switch {
	case len(found) == 0:
		if err := d.checkLines(d.text); err != nil {
			return nil, err
		}
		return p.replaceLoosely(newSheet(d, start, separator), edit)
	case len(found) > 1 && !edit.All:
		for i, at := range found {
			found[i] = strings.Count(view.text[:at], separatorOf(view.text))
		}
		return nil, ambiguous(d.path, oldString, found, exact).Hintf("Add surrounding text until it fits one place only, or set replace_all.")
	case int64(len(found))*int64(len(edit.New)) > 3*MaxFileSize: // in any encoding
		return nil, tooLarge(d.path)
	}

	splices := make([]splice, len(found))
	usual, lineEnd := usualEnding(d.text, separator), -1
	for i, at := range found {
		if goesByIndentation(d.path) && leavesBlock(view.text[:at], edit) {
			return nil, unclearBlock(d.path, oldString, strings.Count(view.text[:at], "\n")+1)
		}
		s := splice{start + view.offset(at), start + view.offset(at+len(edit.Old)), edit.New}
		if inherit && !strings.Contains(edit.New, "\r\n") {
			if lineEnd < s.end {
				lineEnd, usual = nextEnding(d.text, s.end, usual)
			}
			s.text = withEndings(edit.New, splitLines(d.text[s.start:s.end], separator), usual)
		}
		splices[i] = s
	}
	return splices, nil
}

// occurrences returns where old is in text: every place if all is set, or else
// enough places, overlapping ones too, to show that there are several.
func occurrences(text, old string, all bool) []int {
	var found []int
	for from := 0; all || len(found) <= shownPlaces; {
		at := strings.Index(text[from:], old)
		if at < 0 {
			break
		}
		found = append(found, from+at)
		if from += at + 1; all {
			from += len(old) - 1
		}
	}
	return found
}

// nextEnding returns the first LF from offset on and the ending that it
// completes, or else the text's end and fallback.
func nextEnding(text string, offset int, fallback string) (int, string) {
	at := strings.IndexByte(text[offset:], '\n')
	if at < 0 {
		return len(text), fallback
	}
	return offset + at, endingOf(text[:offset+at+1])
}

// withEndings gives text the endings of the lines that it replaces.
func withEndings(text string, old []string, fallback string) string {
	whole := strings.LastIndexByte(text, '\n') + 1
	return strings.Join(inheritEndings(splitLines(text[:whole], "\n"), old, fallback), "") + text[whole:]
}

// replaceLoosely matches an edit as whole lines whose white space may differ.
// The lines that it does not change are context, and keep their own.
func (p *planner) replaceLoosely(s *sheet, edit Edit) ([]splice, error) {
	if !strings.HasSuffix(edit.Old, "\n") {
		edit.Old, edit.New = edit.Old+"\n", edit.New+"\n"
	}
	if err := p.spend(len(s.text), looseCost); err != nil {
		return nil, err
	}
	old, fresh := splitLines(edit.Old, "\n"), splitLines(edit.New, "\n")
	whole := hunk{lines: interleave(old, fresh)}
	h := placement{hunk: &whole, name: oldString, old: old}
	if isBlank(edit.Old) {
		return nil, p.miss(s, &h)
	}
	if err := p.findPlaces(s, &h, 0); err != nil {
		return nil, err
	}
	if len(h.places) > 1 {
		return nil, ambiguous(s.path, oldString, h.places, h.likeness).Hintf("Copy the text exactly as the file has it, with enough round it.")
	}
	return p.splices(s, []placement{h})
}

// A flatView is text with every line ending turned into LF.
type flatView struct {
	text      string
	shortened []int // the offsets in text of the LFs that were CRLF
}

func flatten(text, separator string) flatView {
	view := flatView{text: strings.ReplaceAll(text, "\r\n", "\n"), shortened: occurrences(text, "\r\n", true)}
	for i := range view.shortened {
		view.shortened[i] -= i
	}
	view.text = strings.ReplaceAll(view.text, separator, "\n")
	return view
}

// offset maps an offset in the view to one in the original text.
func (v flatView) offset(at int) int {
	before, _ := slices.BinarySearch(v.shortened, at)
	return at + before
}
