package mask

import (
	"bytes"
	"regexp"

	"arenabridge/internal/platform/fault"
)

// maskLike matches a mask, and what a model makes of one that it copies badly.
var maskLike = regexp.MustCompile(`(?i)\[ ?secret ?:(?:[0-9a-z]{1,40}| ?[0-9.…*]{3,40} ?\\?)\]|secret(?::|%3A)\d{9,}`)

// maxRemnants bounds the removed secrets whose ids are sought in an edited file.
const maxRemnants = 16

// Restored is an edited file with its secrets back in place.
type Restored struct {
	Data                 []byte
	Kept, Added, Removed []Secret // beside the file that was edited
}

// Restore returns the real bytes for path, given an edit of the view from: each
// mask is its value again. The zero View stands for a new file. No mask is ever
// written as text, and no secret is left where it would no longer be hidden.
func (m *Masker) Restore(path string, edited []byte, from View) (Restored, error) {
	var masks []Span // in edited, each with its value as Mask
	for _, f := range formsOf(edited) {
		found, err := from.masksIn(edited, f, path)
		if err != nil {
			return Restored{}, err
		}
		masks = append(masks, found...)
	}
	masks = merge(masks)
	data := Append(nil, edited, masks, 0, len(edited))
	var after View
	if !m.ws.Exempt(path) {
		spans, err := m.find(data, syntaxOf(path)) // and not View, since nothing may be learned from what is only proposed
		if err != nil {
			return Restored{}, err
		}
		after = newView(data, spans)
	}
	shift := 0
	for _, mask := range masks {
		start, text := mask.Start+shift, string(edited[mask.Start:mask.End])
		shift += len(mask.Mask) - len(text)
		span, hidden := covering(after.spans, start)
		// One that is hidden only as a learned value would show after a restart.
		if !hidden || span.End < start+len(mask.Mask) || !from.byMask[text].bare && after.byMask[span.Mask].bare {
			return Restored{}, fault.Newf(fault.Invalid, "After this change, the value behind %s would no longer be recognised as a secret in %s.", mask.form.decode([]byte(text)), path).
				Hintf("Keep it in quotes, beside a name that says what it is, such as password or api_key, and out of exempt files.")
		}
	}
	restored := Restored{Data: data}
	restored.Kept, restored.Added = after.beside(from)
	_, restored.Removed = from.beside(after)
	// What is left of a mask that an edit has cut into must not take the value's place either.
	remnants := []string{opening, "[secret]", "[redacted]"}
	for _, secret := range restored.Removed[:min(len(restored.Removed), maxRemnants)] {
		remnants = append(remnants, secret.ID[:idDigits-3], secret.ID[3:], secret.ID[idDigits-3:]+closing)
	}
	for _, remnant := range remnants {
		if len(restored.Removed) > 0 && count(data, remnant) > count(from.real, remnant) {
			return Restored{}, errNoSuchMask(remnant, path)
		}
	}
	return restored, nil
}

// count returns how often data has some lower-case ASCII, in any case and form.
func count(data []byte, text string) (n int) {
	for _, f := range formsOf(data) {
		n += bytes.Count(bytes.ToLower(f.project(data)), []byte(text))
	}
	return n
}

func errNoSuchMask(written, path string) error {
	return fault.Newf(fault.Invalid, "%s stands for no secret in %s, so it would be written as it is, in place of a value.", written, path).
		Hintf("A mask turns back into its value only in the file where you read it, and must be copied exactly. " +
			"Read that file again. To use the secret elsewhere, have the code load it, or ask the operator.")
}

// beside splits the view's secrets into those that another has too, and the rest.
func (v View) beside(other View) (shared, own []Secret) {
	for i, secret := range v.Secrets() {
		if _, ok := other.byMask[v.spans[i].Mask]; ok {
			shared = append(shared, secret)
		} else {
			own = append(own, secret)
		}
	}
	return shared, own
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
			return nil, errNoSuchMask(string(text[place[0]:place[1]]), path)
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
