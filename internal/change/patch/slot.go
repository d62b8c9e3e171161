package patch

import "io/fs"

// A slot is one path.
type slot struct {
	before   File
	original *content // what was here before the patch
	now      *content
	vacated  bool // some step takes its file away
}

type content struct {
	data      []byte
	mode      fs.FileMode
	origin    *slot // nil if the patch made it
	home      *slot // where it was last put; nil once deleted
	edited    bool  // the patch wrote some of its bytes
	opaque    bool  // it was given as bytes, which are no text
	recreated bool  // the patch wrote it anew, unaware of what it held

	encodingSure bool // an earlier step left no doubt of its encoding
}

func (s *slot) put(c *content) { s.now, c.home = c, s }

func (c *content) leave() {
	if c.home != nil && c.home.now == c {
		c.home.now = nil
	}
	c.home = nil
}

// survives reports whether c is anywhere in the result.
func (c *content) survives() bool { return c.home != nil && c.home.now == c }

// subject returns the content on which st works, or nil if there is none.
//
// As in git, a file that is moved, copied or deleted is the one that was there
// before the patch, even if another has been moved onto its name since. So
// swaps and chains of renames lose nothing, in whatever order they come.
func (s *slot) subject(st step) *content {
	unmoved := s.original != nil && s.original.home == s
	deleted := s.original != nil && s.original.home == nil
	switch {
	case st.verb == duplicate && s.original != nil:
		return &content{data: s.before.Data, mode: s.before.Mode | 0o200}
	case st.verb == duplicate && s.now != nil:
		return &content{data: s.now.data, mode: s.now.mode | 0o200}
	case st.vacates() && unmoved:
		return s.original
	case s.now != nil || !st.creates():
		return s.now
	case deleted && st.verb == add: // deleting and adding is a way to rewrite
		s.original.data = s.before.Data
		return s.original
	}
	return &content{mode: 0o644}
}
