package lsp

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

const maxHover = 12_000 // characters

// visible returns the document that a server's URI names, or nil if agents may not read it.
func (q *question) visible(uri string) *document {
	path := pathOf(uri)
	if path == "" {
		return nil
	}
	doc, _ := q.load(path) // the refusal would name the file
	return doc
}

// visit calls show for each place that may be shown, in order, and says how many may not.
func (q *question) visit(places []location, show func(*document, location)) (withheld int) {
	slices.SortFunc(places, func(a, b location) int {
		return cmp.Or(cmp.Compare(pathOf(a.URI), pathOf(b.URI)), cmp.Compare(a.Range.Start.Line, b.Range.Start.Line))
	})
	var doc *document
	for i, place := range places {
		if i == 0 || place.URI != places[i-1].URI {
			doc = q.visible(place.URI)
		} else if place.Range.Start.Line == places[i-1].Range.Start.Line {
			continue
		}
		if doc == nil {
			withheld++
		} else {
			show(doc, place)
		}
	}
	return withheld
}

// list adds each place with its line of code.
func (q *question) list(places []location, what string) {
	withheld := q.visit(places, func(doc *document, place location) {
		n := int(place.Range.Start.Line)
		q.page.add(doc.path, "%s:%d: %s", doc.path, n+1, shorten(strings.TrimSpace(doc.maskedLine(n)), maxExcerpt))
	})
	if withheld > 0 {
		q.page.note("Not shown: %d outside the project folder, protected or unreadable.", withheld)
	} else if len(places) == 0 {
		q.page.say("%s found no %s %.80q.", q.server.Name, what, q.Symbol)
	}
}

func (q *question) definition(ctx context.Context) error {
	_, places, err := q.define(ctx)
	q.list(places, "definition of")
	return err
}

func (q *question) define(ctx context.Context) (params object, places several[location], err error) {
	if params, err = q.target(ctx); err == nil {
		err = q.call(ctx, "textDocument/definition", params, &places)
	}
	return params, places, err
}

func (q *question) references(ctx context.Context) error {
	params, err := q.target(ctx)
	if err != nil {
		return err
	}
	params["context"] = object{"includeDeclaration": true}
	var places []location
	err = q.call(ctx, "textDocument/references", params, &places)
	q.list(places, "reference to")
	return err
}

// hover quotes a symbol's declaration and comment, so it is only asked of one
// that is known to be declared where agents may read.
func (q *question) hover(ctx context.Context) error {
	params, places, err := q.define(ctx)
	if err != nil {
		return err
	}
	var sources []*document
	withheld := q.visit(places, func(doc *document, _ location) { sources = append(sources, doc) })
	if withheld > 0 || len(sources) == 0 {
		q.page.say("%.80q is not declared in a file of this project that you may read, so its description is not shown.", q.Symbol)
		return nil
	}
	var result struct{ Contents several[markup] }
	if err := q.call(ctx, "textDocument/hover", params, &result); err != nil {
		return err
	}
	for _, part := range result.Contents {
		text := q.relative(part.Value)
		for _, source := range sources {
			text = source.conceal(text)
		}
		if text != "" {
			q.page.add(q.doc.path, "%s", shorten(text, maxHover))
		}
	}
	if q.page.Total == 0 {
		q.page.say("%s has nothing to say of %.80q.", q.server.Name, q.Symbol)
		return nil
	}
	for _, source := range sources {
		q.page.shows(source.path)
	}
	return nil
}

// symbols outlines the file, or with a symbol, seeks that name in the whole project.
func (q *question) symbols(ctx context.Context) error {
	var found []symbol
	if q.Symbol == "" {
		err := q.call(ctx, "textDocument/documentSymbol", q.about(q.doc.path), &found)
		if q.outline(found, ""); len(found) == 0 {
			q.page.say("%s found no symbols in %s.", q.server.Name, q.doc.path)
		}
		return err
	}
	err := q.call(ctx, "workspace/symbol", object{"query": q.Symbol}, &found)
	var places []location
	for _, s := range found {
		if s.Location != nil {
			places = append(places, *s.Location)
		}
	}
	q.list(places, "symbol like")
	return err
}

var symbolKinds = strings.Fields(`symbol file module namespace package class method property field constructor enum interface function
	variable constant string number boolean array object key null member struct event operator type-parameter`)

func (q *question) outline(symbols []symbol, indent string) {
	slices.SortStableFunc(symbols, func(a, b symbol) int { return cmp.Compare(a.line(), b.line()) })
	for _, s := range symbols {
		if s.Location == nil || pathOf(s.Location.URI) == pathOf(q.uri(q.doc.path)) {
			q.page.add(q.doc.path, "%s%d: %s %s", indent, s.line(), nameIn(symbolKinds, s.Kind), shorten(q.doc.conceal(s.Name), maxExcerpt))
			q.outline(s.Children, indent+"  ")
		}
	}
}

func (s symbol) line() uint32 {
	if s.Location != nil {
		return s.Location.Range.Start.Line + 1
	}
	return s.SelectionRange.Start.Line + 1
}

// nameIn returns the name of one of the protocol's numbers, or the first for an unknown one.
func nameIn(names []string, number int) string {
	if number < 0 || number >= len(names) {
		return names[0]
	}
	return names[number]
}
