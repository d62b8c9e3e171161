package patch

import (
	"maps"
	"slices"
)

// A Mask lets a patch be played on files as its author saw them, with their
// secrets hidden. The plan is still of the real bytes.
type Mask interface {
	// Hide returns a file's bytes as the author saw them.
	Hide(file File) ([]byte, error)
	// Conceal hides that file's secrets in some of the patch's own text.
	Conceal(path, text string) string
	// Restore returns the real bytes for path, from an edit of what Hide gave for the file at source.
	Restore(path, source string, edited []byte) ([]byte, error)
}

// Through returns the patch, to be planned through a mask.
func (p Patch) Through(mask Mask) Patch {
	p.mask = mask
	return p
}

// A masking is one planning's use of a Mask. Without one, it changes nothing.
type masking struct {
	Mask
	real map[string][]byte // by canonical path
}

func (m masking) hiding(load func(string) (File, error)) func(string) (File, error) {
	return func(name string) (File, error) {
		file, err := load(name)
		if err == nil && file.Exists && m.Mask != nil {
			m.real[file.Path] = file.Data
			file.Data, err = m.Hide(file)
		}
		return file, err
	}
}

// conceal returns a step whose text has masks wherever it quoted a secret of the content that it edits.
func (m masking) conceal(st step, body *content) step {
	if m.Mask == nil || body.origin == nil {
		return st
	}
	hide := func(text string) string { return m.Conceal(body.origin.before.Path, text) }
	st.content = hide(st.content)
	if st.edit != nil {
		st.edit = &Edit{Path: st.edit.Path, Old: hide(st.edit.Old), New: hide(st.edit.New), All: st.edit.All}
	}
	st.hunks = slices.Clone(st.hunks)
	for i, h := range st.hunks {
		h.lines, h.anchors = slices.Clone(h.lines), slices.Clone(h.anchors)
		for j := range h.lines {
			h.lines[j].text = hide(h.lines[j].text)
		}
		for j := range h.anchors {
			h.anchors[j] = hide(h.anchors[j])
		}
		st.hunks[i] = h
	}
	return st
}

// restore turns a tree that has been played on back into real bytes.
func (m masking) restore(t tree) (err error) {
	if m.Mask == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(t.slots)) {
		s := t.slots[name]
		if s.before.Exists {
			s.before.Data = m.real[name]
		}
		switch {
		case s.now == nil:
		case s.now.origin == s && !s.now.edited:
			s.now.data = s.before.Data
		case s.now.origin != nil:
			s.now.data, err = m.Restore(name, s.now.origin.before.Path, s.now.data)
		default:
			s.now.data, err = m.Restore(name, name, s.now.data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
