package lsp

import (
	"context"
	"path/filepath"
	"strings"
)

const (
	// maxOpen is the number of open documents past which a fresh start is cheaper.
	maxOpen = 400
	// maxOpenBytes is how much of their text we hold from one question to the next. Past it too, the server starts afresh.
	maxOpenBytes = 20 << 20
)

// catchUp tells the server of all that has changed on disk since the last question.
func (s *session) catchUp(ctx context.Context) error {
	now, changes, err := s.known.next(ctx, s.ws)
	if err != nil {
		return err
	}
	var events []object
	var sources []string
	var held int64
	for _, doc := range s.open {
		held += int64(len(doc.text))
	}
	for name, change := range changes {
		events = append(events, object{"uri": s.uri(name), "type": change})
		if s.server.language(name) != "" && s.open[name] == nil {
			sources, held = append(sources, name), held+s.ws.LoadSize(name)
		}
	}
	if s.warm && (len(s.open)+len(sources) > maxOpen || held > maxOpenBytes) || !s.known.sameFooting(now) {
		s.end(errOutdated)
		return errOutdated
	}
	// A server may act on an event late or never, but takes an open document in
	// order. Those are compared by content, as the snapshot may not cover them.
	for name := range s.open {
		sources = append(sources, name)
	}
	for _, name := range sources {
		if doc, err := load(s.ws, name); err == nil && doc.path == name {
			s.show(doc)
		} else {
			s.hide(name)
		}
	}
	if len(events) > 0 {
		s.notify("workspace/didChangeWatchedFiles", object{"changes": events})
	}
	s.known = now
	return nil
}

// show makes doc the server's text of its file, and reports whether that was news.
func (s *session) show(doc *document) bool {
	old := s.open[doc.path]
	if old != nil && old.text == doc.text {
		return false
	}
	s.open[doc.path] = doc
	if old == nil {
		s.didOpen(doc.path, doc.served)
		return true
	}
	s.version++
	s.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": s.uri(doc.path), "version": s.version},
		"contentChanges": []object{{"text": doc.served}},
	})
	return true
}

func (s *session) didOpen(name, text string) {
	s.version++
	s.notify("textDocument/didOpen", object{
		"textDocument": object{"uri": s.uri(name), "languageId": s.server.language(name), "version": s.version, "text": text},
	})
}

func (s *session) hide(name string) {
	if s.open[name] != nil {
		delete(s.open, name)
		s.notify("textDocument/didClose", s.about(name))
	}
}

// blankSecrets opens each protected source file as empty. A server with no
// sandbox would read it, and could repeat its values in a hover elsewhere.
func (s *session) blankSecrets() {
	for name, folder := range s.known.secrets {
		if !folder && s.server.language(name) != "" {
			s.didOpen(name, "")
			s.blanked++
		}
	}
}

func (s *session) uri(name string) string {
	return uriOf(filepath.Join(s.ws.Root(), filepath.FromSlash(name)))
}

// about returns the parameters of a request about a file.
func (s *session) about(name string) object {
	return object{"textDocument": object{"uri": s.uri(name)}}
}

// relative takes the workspace's own location out of a server's words.
func (s *session) relative(text string) string {
	root := s.ws.Root()
	return strings.NewReplacer(uriOf(root)+"/", "", root+string(filepath.Separator), "").Replace(strings.TrimSpace(text))
}
