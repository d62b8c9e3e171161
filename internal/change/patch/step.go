package patch

import (
	"bytes"
	"cmp"
	"unicode/utf8"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
)

// play does one step to the tree.
func (p *planner) play(st step) error {
	at, err := p.source(st)
	if err != nil {
		return err
	}
	body := at.subject(st)
	if body == nil {
		return &MissingError{Name: st.path}
	}
	if err := p.edit(at.before.Path, body, p.mask.conceal(st, body)); err != nil {
		return err
	}
	if st.verb == remove && len(st.hunks) > 0 && !body.recreated {
		p.quoted = append(p.quoted, at.before.Path)
	}
	to := at
	if st.target != "" {
		if to, err = p.target(st, at); err != nil {
			return err
		}
	}
	if body.leave(); st.verb != remove {
		to.put(body)
	}
	return nil
}

func (st step) vacates() bool { return st.verb == move || st.verb == remove }

// creates reports whether the step makes sense for a file that is missing.
func (st step) creates() bool {
	if st.verb != update {
		return st.verb == add || st.verb == rewrite
	}
	if st.edit != nil {
		return st.edit.Old == ""
	}
	return len(st.hunks) == 1 && st.hunks[0].numbered && st.hunks[0].start == 0 && len(st.hunks[0].before()) == 0
}

// edit changes body's mode and bytes as st says.
func (p *planner) edit(path string, body *content, st step) error {
	if st.executable != nil {
		if body.mode &^= 0o111; *st.executable {
			body.mode |= body.mode & 0o444 >> 2 // for those who may read it
		}
	}
	if st.exact {
		return body.replaceBytes(path, []byte(st.content))
	}
	whole := st.verb == add || st.verb == rewrite
	body.recreated = body.recreated || st.verb == add
	if !whole && st.edit == nil && len(st.hunks) == 0 {
		return nil
	}
	if p.charset.For(body.data).Binary(body.data) {
		if !whole {
			return fault.Newf(fault.Invalid, "%s is a binary file.", path).
				Hintf("%s If it is UTF-16 text, pass `encoding`.", binaryHint)
		}
		body.data, body.recreated = nil, true
	}
	if err := p.spend(len(body.data), 1); err != nil {
		return err
	}
	body.edited = true
	d := decode(path, body.data, p.charset)
	splices, err := p.splicesOf(d, st)
	if err != nil {
		return err
	}
	if err := body.checkEncoding(d, st, splices); err != nil {
		return err
	}
	if body.data, err = d.apply(splices); err != nil {
		return err
	}
	if body.data, err = d.marked(body.data); err != nil {
		return err
	}
	switch {
	case len(body.data) > MaxFileSize:
		return tooLarge(path)
	case st.verb == remove && !isBlank(decode(path, body.data, p.charset).body()):
		return fault.Newf(fault.Invalid, "The patch deletes %s, but the file holds more than the lines that it removes.", path).
			Hintf("Read the file again. To delete it whatever it holds, give no hunk.")
	case st.verb != remove && !d.valid:
		p.note(noteInvalid.With("path", path).With("encoding", d.charset.Name))
	}
	return nil
}

// replaceBytes gives a file exact bytes. They are shown as lines unless they
// are plainly no text, and replace none: a stray NUL must not hide a script.
func (c *content) replaceBytes(path string, data []byte) error {
	if len(data) > MaxFileSize {
		return tooLarge(path)
	}
	wasText := len(c.data) > 0 && utf8.Valid(c.data) && !charset.UTF8.Binary(c.data)
	c.data, c.edited, c.opaque = data, true, !wasText && !utf8.Valid(data) && !bytes.HasPrefix(data, []byte("#!"))
	return nil
}

func (p *planner) splicesOf(d document, st step) ([]splice, error) {
	switch {
	case st.edit != nil:
		return eitherWay(d.text, func(separator string) ([]splice, error) { return p.replace(d, separator, *st.edit) })
	case len(st.hunks) > 0:
		if err := cmp.Or(d.checkLines(d.text), p.spend(len(d.text), looseCost)); err != nil {
			return nil, err
		}
		return eitherWay(d.text, func(separator string) ([]splice, error) { return p.applyHunks(d, separator, st.hunks) })
	}
	if err := cmp.Or(d.checkLines(d.text), d.checkLines(st.content)); err != nil {
		return nil, err
	}
	return rewriteText(d, st.content), nil
}
