package convert

import (
	"cmp"
	"slices"
	"strings"

	"arenabridge/internal/workspace/document"
)

// A wordReader sets a .docx in Markdown, as if its tracked changes were accepted.
type wordReader struct {
	part   part                // the one being read
	styles map[string]*element // by id
	lists  lists
}

func readWord(file office) (document.Content, error) {
	body, err := file.main("document")
	if err != nil {
		return document.Content{}, err
	}
	related := map[string][]part{}
	extras := []string{"header", "footer", "footnotes", "endnotes", "comments"}
	for _, kind := range slices.Concat(extras, []string{"styles", "numbering"}) {
		if related[kind], err = file.related(body, kind); err != nil {
			return document.Content{}, err
		}
	}
	w := wordReader{part: body, styles: map[string]*element{}, lists: newLists(related["numbering"])}
	for _, styles := range related["styles"] {
		for style := range styles.all("style") {
			w.styles[style.attribute("styleId")] = style
		}
	}
	sections := []string{w.blocks(body.element)}
	for _, kind := range extras {
		for _, w.part = range related[kind] {
			text := w.blocks(w.part.element)
			if section := "--- " + kind + " ---\n" + text; text != "" && !slices.Contains(sections, section) {
				sections = append(sections, section)
			}
		}
	}
	return finish(string(document.Word), strings.Join(sections, "")), nil
}

// blocks returns the paragraphs and tables in e, each ending its line.
func (w *wordReader) blocks(e *element) string {
	var text strings.Builder
	for _, child := range e.children {
		switch child.name {
		case "p":
			if words := w.inline(child); strings.TrimSpace(words) != "" {
				text.WriteString(w.marker(child.child("pPr")) + words + "\n")
			}
		case "tbl":
			text.WriteString("\n" + table(child, w.blocks) + "\n")
		case "footnote", "endnote", "comment":
			if note := w.blocks(child); note != "" {
				text.WriteString(noteMark(child) + ": " + note)
			}
		default:
			text.WriteString(w.blocks(child))
		}
	}
	return text.String()
}

func noteMark(e *element) string {
	return "[" + strings.TrimSuffix(e.name, "Reference") + " " + e.attribute("id") + "]"
}

func (w *wordReader) inline(e *element) string {
	var text strings.Builder
	for _, child := range e.children {
		switch child.name {
		case "pPr", "rPr", "del", "moveFrom":
		case "t":
			text.Write(child.text)
		case "tab":
			text.WriteByte('\t')
		case "br", "cr":
			text.WriteByte('\n')
		case "noBreakHyphen":
			text.WriteByte('-')
		case "footnoteReference", "endnoteReference", "commentReference":
			text.WriteString(noteMark(child))
		case "txbxContent":
			text.WriteString("\n" + w.blocks(child))
		case "inline", "anchor":
			text.WriteString(cmp.Or(w.inline(child), picture(child.child("docPr"))))
		case "hyperlink":
			words := w.inline(child)
			if address := w.part.target(child.attribute("r:id")); address != "" && address != words {
				words = "[" + words + "](" + address + ")"
			}
			text.WriteString(words)
		default:
			text.WriteString(w.inline(child))
		}
	}
	return text.String()
}

// marker returns what goes before a paragraph: a heading's hashes, a list's number, or both.
func (w *wordReader) marker(properties *element) string {
	const bodyText = 9 // the outline level of what is no heading
	outline, list, level := properties.value("outlineLvl"), properties.value("numPr", "numId"), properties.value("numPr", "ilvl")
	style := w.styles[properties.value("pStyle")]
	name := strings.ToLower(cmp.Or(style.value("name"), properties.value("pStyle"))) // a style's name is English in every language; its id is not
	for hops := 0; style != nil && hops < 16; hops, style = hops+1, w.styles[style.value("basedOn")] {
		outline = cmp.Or(outline, style.value("pPr", "outlineLvl"))
		list, level = cmp.Or(list, style.value("pPr", "numPr", "numId")), cmp.Or(level, style.value("pPr", "numPr", "ilvl"))
	}
	depth := 0
	if rank, ok := strings.CutPrefix(name, "heading"); ok {
		depth = number(rank)
	} else if name == "title" {
		depth = 1
	} else if outline != "" && number(outline) < bodyText {
		depth = number(outline) + 1
	}
	label := w.lists.next(list, number(level))
	if depth > 0 {
		return strings.Repeat("#", min(depth, 6)) + " " + strings.TrimLeft(label, " ")
	}
	return label
}
