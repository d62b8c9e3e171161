package mask

import (
	"bytes"
	"context"
	"io"
	"maps"
	"slices"
	"strings"
)

// A View is a file as an agent sees it, with the means to turn an edit of that into an edit of the file.
type View struct {
	Data []byte // masked

	real      []byte
	spans     []Span          // in real
	byMask    map[string]Span // one place of each value
	concealer *strings.Replacer
}

// View returns the view of the workspace's file at path, given its real bytes.
func (m *Masker) View(path string, data []byte) (View, error) {
	var spans []Span
	stream := m.Stream(path, bytes.NewReader(data), int64(len(data)))
	stream.onSpan = func(span Span) { spans = append(spans, span) }
	if _, err := io.Copy(io.Discard, stream); err != nil {
		return View{}, err
	}
	return newView(data, spans), nil
}

func newView(data []byte, spans []Span) View {
	v := View{Data: data, real: data, spans: spans, byMask: map[string]Span{}}
	if len(spans) == 0 {
		return v
	}
	v.Data = Append(nil, data, spans, 0, len(data))
	for _, span := range spans {
		if first, ok := v.byMask[span.Mask]; !ok || first.bare {
			v.byMask[span.Mask] = span
		}
	}
	places := slices.SortedStableFunc(maps.Values(v.byMask), func(a, b Span) int { return (b.End - b.Start) - (a.End - a.Start) }) // one may begin another
	var pairs []string
	for _, s := range places {
		text := func(from, to int) string { return string(s.form.decode(data[max(from, 0):min(to, len(data))])) }
		value, mask := text(s.Start, s.End), string(s.form.decode([]byte(s.Mask)))
		if !distinctive(value) { // it is hidden only where it stands, and may be a plain word elsewhere
			before, after := text(s.Start-2*s.form.width(), s.Start), text(s.End, s.End+s.form.width())
			value, mask = before+value+after, before+mask+after
		}
		pairs = append(pairs, value, mask)
	}
	v.concealer = strings.NewReplacer(pairs...)
	return v
}

// A Secret is one of a file's hidden values, for the operator.
type Secret struct {
	ID     string
	Offset int    // in bytes
	Line   int    // from 1
	Value  string // as the file holds it
	Later  bool   // it is a private key's, and not its first line
}

// Secrets lists what the view hides, in order.
func (v View) Secrets() []Secret {
	var secrets []Secret
	line, counted := 1, 0
	for _, span := range v.spans {
		line, counted = line+bytes.Count(span.form.project(v.real[counted:span.Start]), []byte("\n")), span.Start
		id := idOf(string(span.form.decode([]byte(span.Mask))))
		secrets = append(secrets, Secret{ID: id, Offset: span.Start, Line: line, Value: string(span.form.decode(v.real[span.Start:span.End])), Later: span.later})
	}
	return secrets
}

// Conceal puts masks in the place of the view's whole values in text. It is for
// an edit from someone who knows the real value, and quotes it.
func (v View) Conceal(text string) string {
	if v.concealer == nil {
		return text
	}
	return v.concealer.Replace(text)
}

// SecretsIn lists what agents don't see of some text from the workspace's file at path.
func (m *Masker) SecretsIn(path, text string) ([]Secret, error) {
	if err := m.Refresh(context.Background()); err != nil {
		return nil, err
	}
	view, err := m.View(path, []byte(text))
	return view.Secrets(), err
}
