package mask

import (
	"bytes"
	"io"
	"regexp"
	"slices"
	"strings"

	"arenabridge/internal/platform/fault"
)

// A View is a file as an agent sees it, with the means to turn an edit of that into an edit of the file.
type View struct {
	Data []byte // masked

	real   []byte
	spans  []Span          // in real
	byMask map[string]Span // one place of each value
}

// View returns the view of the workspace's file at path, given its real bytes.
func (m *Masker) View(path string, data []byte) (View, error) {
	v := View{Data: data, real: data, byMask: map[string]Span{}}
	stream := m.Stream(path, bytes.NewReader(data), int64(len(data)))
	stream.onSpan = func(span Span) {
		v.spans = append(v.spans, span)
		if first, ok := v.byMask[span.Mask]; !ok || first.bare {
			v.byMask[span.Mask] = span
		}
	}
	if _, err := io.Copy(io.Discard, stream); err != nil {
		return View{}, err
	}
	if len(v.spans) > 0 {
		v.Data = Append(nil, data, v.spans, 0, len(data))
	}
	return v, nil
}

// A Secret is one of a file's hidden values, for the operator.
type Secret struct {
	ID    string
	Line  int    // from 1
	Value string // as the file holds it
	Later bool   // it is a private key's, and not its first line
}

// Secrets lists what the view hides, in order.
func (v View) Secrets() []Secret {
	var secrets []Secret
	line, counted := 1, 0
	for _, span := range v.spans {
		line, counted = line+bytes.Count(span.form.project(v.real[counted:span.Start]), []byte("\n")), span.Start
		id := idOf(string(span.form.decode([]byte(span.Mask))))
		secrets = append(secrets, Secret{ID: id, Line: line, Value: string(span.form.decode(v.real[span.Start:span.End])), Later: span.later})
	}
	return secrets
}

// Conceal puts masks in the place of the view's whole values in text. It is for
// an edit from someone who knows the real value, and quotes it.
func (v View) Conceal(text string) string {
	secrets := slices.DeleteFunc(v.Secrets(), func(s Secret) bool { return len(s.Value) < minSecret || !strings.Contains(text, s.Value) })
	slices.SortStableFunc(secrets, func(a, b Secret) int { return len(b.Value) - len(a.Value) })
	var pairs []string
	for _, secret := range secrets {
		pairs = append(pairs, secret.Value, opening+secret.ID+closing)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// maskLike matches a mask, and what a model makes of one that it copies badly.
var maskLike = regexp.MustCompile(`(?i)\[ ?secret ?:(?:[0-9a-z]{1,40}| ?[0-9.…*]{3,40} ?\\?)\]|secret(?::|%3A)\d{9,}`)

// Restore returns the real bytes for path, given an edit of the view from: each
// mask is its value again. The zero View stands for a new file. No mask is ever
// written as text, and no secret is left where it would no longer be hidden.
func (m *Masker) Restore(path string, edited []byte, from View) ([]byte, error) {
	var masks []Span // in edited, each with its value as Mask
	for _, f := range formsOf(edited) {
		found, err := from.masksIn(edited, f, path)
		if err != nil {
			return nil, err
		}
		masks = append(masks, found...)
	}
	if len(masks) == 0 {
		return edited, nil
	}
	masks = merge(masks)
	restored := Append(nil, edited, masks, 0, len(edited))
	after, err := m.View(path, restored)
	if err != nil {
		return nil, err
	}
	shift := 0
	for _, mask := range masks {
		start, text := mask.Start+shift, string(edited[mask.Start:mask.End])
		shift += len(mask.Mask) - len(text)
		span, hidden := covering(after.spans, start)
		// One that is hidden only as a learned value would show after a restart.
		if !hidden || span.End < start+len(mask.Mask) || !from.byMask[text].bare && after.byMask[span.Mask].bare {
			return nil, fault.Newf(fault.Invalid, "After this change, the value behind %s would no longer be recognised as a secret in %s.", mask.form.decode([]byte(text)), path).
				Hintf("Keep it in quotes, beside a name that says what it is, such as password or api_key, and out of exempt files.")
		}
	}
	return restored, nil
}

// masksIn returns the places of the view's masks in an edit of it, each with its
// value as Mask. It refuses any other that the file did not hold as text.
func (v View) masksIn(edited []byte, f form, path string) (masks []Span, err error) {
	text := f.project(edited)
	for _, place := range findMaskLike(text) {
		written := f.encode(string(text[place[0]:place[1]]))
		if span, ok := v.byMask[written]; ok {
			masks = append(masks, Span{Start: place[0], End: place[1], Mask: string(v.real[span.Start:span.End])})
		} else if !bytes.Contains(v.real, []byte(written)) {
			return nil, fault.Newf(fault.Invalid, "%s stands for no secret in %s, so it would be written as it is, in place of a value.", text[place[0]:place[1]], path).
				Hintf("A mask turns back into its value only in the file where you read it, and must be copied exactly. " +
					"Read that file again. To use the secret elsewhere, have the code load it, or ask the operator.")
		}
	}
	return f.widen(masks), nil
}

// findMaskLike is maskLike.FindAllIndex, but quick on a large file.
func findMaskLike(text []byte) (places [][]int) {
	for at := 0; ; {
		next := bytes.IndexAny(text[at:], ":%")
		if next < 0 {
			return places
		}
		colon := at + next
		from := max(colon-len("[ secret "), at)
		if at = colon + 1; !bytes.Contains(bytes.ToLower(text[from:colon]), []byte("secret")) {
			continue
		}
		if place := maskLike.FindIndex(text[from:min(colon+48, len(text))]); place != nil && from+place[0] < colon {
			places, at = append(places, []int{from + place[0], from + place[1]}), from+place[1]
		}
	}
}
