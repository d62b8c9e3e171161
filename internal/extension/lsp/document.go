package lsp

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/mask"
)

// A document is a file's text, and the arithmetic between bytes and positions.
type document struct {
	path string
	text string // decoded, with no byte order mark
	// served is text as a server gets it. Servers disagree on whether a lone
	// CR ends a line, so each is an LF here. Offsets are the same in both.
	served  string
	starts  []int // of each line
	lossy   bool  // the file is not valid in its encoding
	secrets []mask.Span
}

var lineEndings = strings.NewReplacer("\r\n", "\r\n", "\r", "\n")

func load(ws *workspace.Workspace, name string) (*document, error) {
	file, err := ws.Load(name)
	if err != nil {
		return nil, err
	}
	if !file.Exists {
		return nil, ws.Missing(name)
	}
	encoding := charset.UTF8.For(file.Data)
	text := file.Data[len(encoding.BOM):]
	if !encoding.IsUTF8() {
		if text, err = encoding.NewDecoder().Bytes(text); err != nil {
			return nil, err
		}
	}
	doc := newDocument(file.Path, string(text))
	doc.lossy = workspace.Undecodable(encoding, text)
	return doc, nil
}

func newDocument(path, text string) *document {
	doc := &document{path: path, text: text, served: lineEndings.Replace(text), starts: []int{0}}
	for i := range len(doc.served) {
		if doc.served[i] == '\n' {
			doc.starts = append(doc.starts, i+1)
		}
	}
	return doc
}

// line returns a line without its ending, or "" past the last. The first is 0.
func (d *document) line(n int) string {
	if n < 0 || n >= len(d.starts) {
		return ""
	}
	line, _, _ := strings.Cut(d.served[d.starts[n]:], "\n")
	return strings.TrimSuffix(line, "\r")
}

// offset returns the byte at a position. As the protocol says, one past the end of a line means its end.
func (d *document) offset(at position) int {
	n := int(at.Line)
	if n >= len(d.starts) {
		return len(d.text)
	}
	line, units := d.line(n), 0
	for i, r := range line {
		if units >= int(at.Character) {
			return d.starts[n] + i
		}
		units += utf16.RuneLen(r)
	}
	return d.starts[n] + len(line)
}

var lastName = regexp.MustCompile(`([\pL\pN\pM_$]+)[^\pL\pN\pM_$]*$`)

func inName(r rune) bool {
	return r == '_' || r == '$' || unicode.In(r, unicode.L, unicode.N, unicode.M)
}

// occurrences returns where a symbol stands whole on a line. Of a phrase such
// as "order.Total", the last name is meant.
func (d *document) occurrences(n int, symbol string, nameAt int) []position {
	const most = 8
	first, _ := utf8.DecodeRuneInString(symbol)
	last, _ := utf8.DecodeLastRuneInString(symbol)
	var found []position
	for line, from := d.line(n), 0; len(found) < most; {
		i := strings.Index(line[from:], symbol)
		if i < 0 {
			break
		}
		i += from
		from = i + len(symbol)
		before, _ := utf8.DecodeLastRuneInString(line[:i])
		after, _ := utf8.DecodeRuneInString(line[from:])
		if inName(first) && inName(before) || inName(last) && inName(after) || d.inSecret(d.starts[n]+i, d.starts[n]+from) {
			continue
		}
		found = append(found, position{uint32(n), uint32(len(utf16.Encode([]rune(line[:i+nameAt]))))})
	}
	return found
}

// find returns the places that an agent may mean by a symbol and a line, counted from 1.
func (d *document) find(line int, symbol string) ([]position, error) {
	name := lastName.FindStringIndex(symbol)
	if name == nil {
		return nil, fault.Newf(fault.Invalid, "This action needs a symbol.").Hintf("Give the name as it is written on the line.")
	}
	if found := d.occurrences(line-1, symbol, name[0]); len(found) > 0 {
		return found, nil
	}
	var lines []int
	for n := range d.starts {
		if len(d.occurrences(n, symbol, name[0])) > 0 {
			lines = append(lines, n+1)
		}
	}
	if len(lines) == 0 {
		return nil, fault.Newf(fault.NotFound, "%.80q is nowhere in %s.", symbol, d.path).Hintf("Give the name exactly as it is written there.")
	}
	slices.SortStableFunc(lines, func(a, b int) int { return cmp.Compare(max(a-line, line-a), max(b-line, line-b)) })
	var nearest []string
	for _, n := range lines[:min(len(lines), 5)] {
		nearest = append(nearest, strconv.Itoa(n))
	}
	refusal := fault.Newf(fault.NotFound, "%.80q is not on line %d of %s.", symbol, line, d.path)
	if line < 1 {
		refusal = fault.Newf(fault.Invalid, "This action needs a line, counted from 1.")
	}
	return nil, refusal.Hintf("Lines that have it: %s.", strings.Join(nearest, ", "))
}
