package convert

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"path"
	"strings"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace/document"
)

const (
	maxUnpacked = 256 << 20
	maxDepth    = 256
)

// An office file is a zip of XML parts, which name each other in relationships.
type office struct {
	parts    map[string]*zip.File // by name, in lower case
	unpacked uint64
}

func openOffice(request document.Request) (office, error) {
	if bytes.HasPrefix(request.Data, []byte("\xd0\xcf\x11\xe0")) { // the older container, which also wraps an encrypted file
		if bytes.Contains(request.Data, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00")) {
			return office{}, encrypted(request)
		}
		return office{}, fault.Newf(fault.Invalid, "%s is encrypted, or in the format of Office 2003 despite its name.", request.Name).
			Hintf("Ask the operator to save it again in today's format, without a password.")
	}
	archive, err := zip.NewReader(bytes.NewReader(request.Data), int64(len(request.Data)))
	if err != nil {
		return office{}, err
	}
	file := office{parts: map[string]*zip.File{}}
	for _, part := range archive.File {
		// Package zip refuses a part that is larger than it claims.
		if file.unpacked += min(part.UncompressedSize64, maxUnpacked+1); file.unpacked > maxUnpacked {
			return office{}, request.TooLarge(fmt.Sprintf("it unpacks to over %d MiB", maxUnpacked>>20))
		}
		file.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	return file, nil
}

// A part is one XML file of the zip, with the relationships that start from it.
type part struct {
	*element
	links []relationship
}

type relationship struct{ id, kind, target string }

// main returns the part that holds the document itself.
func (o office) main(root string) (part, error) {
	links, err := o.relationships("")
	if err != nil {
		return part{}, err
	}
	found, err := o.related(part{links: links}, "officeDocument")
	if err == nil && (len(found) == 0 || found[0].name != root) {
		err = errors.New("it has no " + root + " part")
	}
	if err != nil {
		return part{}, err
	}
	return found[0], nil
}

// related returns the parts of one kind that a part names.
func (o office) related(from part, kind string) (parts []part, err error) {
	for _, link := range from.links {
		if link.kind == kind {
			found, err := o.part(link.target)
			if err != nil {
				return nil, err
			}
			parts = append(parts, found)
		}
	}
	return parts, nil
}

func (o office) part(name string) (found part, err error) {
	if found.element, err = o.parse(name); err == nil {
		found.links, err = o.relationships(name)
	}
	return found, err
}

func (o office) relationships(name string) (links []relationship, err error) {
	dir, base := path.Split(name)
	list := dir + "_rels/" + base + ".rels"
	if o.parts[strings.ToLower(list)] == nil {
		return nil, nil
	}
	root, err := o.parse(list)
	for link := range root.all("Relationship") {
		target := link.attributes["Target"]
		if absolute, ok := strings.CutPrefix(target, "/"); ok {
			target = absolute
		} else if link.attributes["TargetMode"] != "External" {
			target = path.Join(dir, target)
		}
		links = append(links, relationship{link.attributes["Id"], path.Base(link.attributes["Type"]), target})
	}
	return links, err
}

func (p part) target(id string) string {
	for _, link := range p.links {
		if link.id == id {
			return link.target
		}
	}
	return ""
}

// An element is XML without its namespaces, which differ between the strict
// and the usual form of the standard. Its methods take nil for an empty one.
type element struct {
	name       string
	attributes map[string]string // one that names a relationship begins with "r:"
	children   []*element
	text       []byte
}

func (o office) parse(name string) (*element, error) {
	file := o.parts[strings.ToLower(name)]
	if file == nil {
		return nil, fmt.Errorf("its part %s is missing", name)
	}
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	open := []*element{{}}
	for decoder := xml.NewDecoder(content); len(open) <= maxDepth; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && len(open[0].children) > 0 {
			return open[0].children[0], nil
		} else if err != nil {
			break
		}
		switch last := open[len(open)-1]; token := token.(type) {
		case xml.StartElement:
			e := newElement(token)
			if open = append(open, e); e.name != "Fallback" { // it repeats its sibling, for older programs
				last.children = append(last.children, e)
			}
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			if len(last.children) == 0 || len(bytes.TrimSpace(token)) > 0 { // else it is the space between elements
				last.text = append(last.text, token...)
			}
		}
	}
	return nil, fmt.Errorf("its part %s is not well-formed XML in UTF-8", name)
}

func newElement(start xml.StartElement) *element {
	e := &element{name: start.Name.Local}
	if len(start.Attr) > 0 {
		e.attributes = make(map[string]string, len(start.Attr))
	}
	for _, attribute := range start.Attr {
		if strings.HasSuffix(attribute.Name.Space, "/relationships") {
			attribute.Name.Local = "r:" + attribute.Name.Local
		}
		e.attributes[attribute.Name.Local] = attribute.Value
	}
	return e
}

// child follows a path of names, taking the first child of each.
func (e *element) child(names ...string) *element {
	if e == nil || len(names) == 0 {
		return e
	}
	for _, child := range e.children {
		if child.name == names[0] {
			return child.child(names[1:]...)
		}
	}
	return nil
}

func (e *element) attribute(name string) string {
	if e == nil {
		return ""
	}
	return e.attributes[name]
}

// value returns the setting at a path of names, as Word stores one.
func (e *element) value(names ...string) string { return e.child(names...).attribute("val") }

// all yields the elements of a name at any depth, but none inside another.
func (e *element) all(name string) iter.Seq[*element] {
	return func(yield func(*element) bool) { e.visit(name, yield) }
}

func (e *element) visit(name string, yield func(*element) bool) bool {
	if e == nil {
		return true
	}
	for _, child := range e.children {
		if child.name == name && !yield(child) || child.name != name && !child.visit(name, yield) {
			return false
		}
	}
	return true
}

// table sets a table of Word or PowerPoint in Markdown.
func table(t *element, cellText func(*element) string) string {
	var text strings.Builder
	for row := range t.all("tr") {
		var cells []string
		for cell := range row.all("tc") {
			cells = append(cells, cellText(cell))
			cells = append(cells, make([]string, min(max(number(cell.value("tcPr", "gridSpan")), 1), 64)-1)...)
		}
		first := text.Len() == 0
		if text.WriteString(tableRow(cells)); first {
			text.WriteString(strings.Repeat("|---", len(cells)) + "|\n")
		}
	}
	return text.String()
}

var inCell = strings.NewReplacer("|", `\|`, "\r\n", " <br> ", "\n", " <br> ")

func tableRow(cells []string) string {
	var row strings.Builder
	for _, cell := range cells {
		row.WriteString("| " + inCell.Replace(strings.TrimSpace(cell)) + " ")
	}
	return row.String() + "|\n"
}

// picture stands for an image, by its description if it has one.
func picture(properties *element) string {
	return strings.TrimSuffix("[image: "+properties.attribute("descr"), ": ") + "]"
}

// finish makes the content of a text, cut after a whole line if it is too long.
func finish(summary, text string) document.Content {
	content := document.Content{Summary: summary, Text: text}
	if len(text) > document.MaxText {
		content.Text = text[:strings.LastIndexByte(text[:document.MaxText], '\n')+1]
		content.Rest = fmt.Sprintf("Only the first %d MiB of text can be read. In a workbook or a presentation, pages picks later sheets or slides.", document.MaxText>>20)
	}
	return content
}
