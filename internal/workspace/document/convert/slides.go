package convert

import (
	"fmt"
	"slices"
	"strings"

	"arenabridge/internal/workspace/document"
)

// readSlides sets a .pptx in Markdown, with the speaker's notes.
func readSlides(file office, request document.Request) (document.Content, error) {
	deck, err := file.main("presentation")
	if err != nil {
		return document.Content{}, err
	}
	order := slices.Collect(deck.child("sldIdLst").all("sldId")) // the parts' names keep no order
	numbers, err := choose(request, len(order), "slide")
	if err != nil {
		return document.Content{}, err
	}
	var text strings.Builder
	for _, n := range numbers {
		slide, err := file.part(deck.target(order[n-1].attribute("r:id")))
		if err != nil {
			return document.Content{}, err
		}
		hidden := ""
		if show := slide.attribute("show"); show == "0" || show == "false" {
			hidden = " (hidden)"
		}
		fmt.Fprintf(&text, "--- slide %d%s ---\n%s", n, hidden, shapes(slide.element))
		for _, extra := range []struct{ kind, label string }{{"diagramData", "Diagram"}, {"notesSlide", "Notes"}} {
			parts, err := file.related(slide, extra.kind)
			if err != nil {
				return document.Content{}, err
			}
			for _, p := range parts {
				if words := shapes(p.element); words != "" {
					fmt.Fprintf(&text, "%s:\n%s", extra.label, words)
				}
			}
		}
	}
	return finish(document.Count(document.Slides, len(order), "slide"), text.String()), nil
}

// shapes returns the text of all that is drawn in e, each paragraph on its line.
func shapes(e *element) string {
	var text strings.Builder
	for _, child := range e.children {
		role := child.child("nvSpPr", "nvPr", "ph").attribute("type")
		switch {
		case role == "sldNum":
		case role == "title" || role == "ctrTitle":
			if title := strings.Join(strings.Fields(shapes(child)), " "); title != "" {
				text.WriteString("# " + title + "\n")
			}
		case child.name == "tbl":
			text.WriteString(table(child, shapes))
		case child.name == "pic":
			text.WriteString(picture(child.child("nvPicPr", "cNvPr")) + "\n")
		case child.name == "chart":
			text.WriteString("[chart]\n")
		case child.name == "p":
			text.WriteString(slideParagraph(child))
		default:
			text.WriteString(shapes(child))
		}
	}
	return text.String()
}

func slideParagraph(p *element) string {
	var words []byte
	for _, run := range p.children {
		if run.name == "br" {
			words = append(words, '\n')
		}
		for t := range run.all("t") {
			words = append(words, t.text...)
		}
	}
	if len(words) == 0 {
		return ""
	}
	return strings.Repeat("  ", number(p.child("pPr").attribute("lvl"))%listLevels) + string(words) + "\n"
}
