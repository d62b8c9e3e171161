package edit

import (
	"bytes"
	"context"
	"unicode"

	"arenabridge/internal/action"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace/mask"
)

var (
	warnCredential = fault.DefineNotice("edit.credential", "Line {line} of {path} adds what looks like a password or a key.",
		"Check that it belongs in this file, and that it will not be committed by mistake.")
	noteSecretGone = fault.DefineNotice("edit.secret_gone", "{path} no longer holds the secret that was on line {line}.", "")
)

// planMasked plans a patch on the files as its agent sees them, and restores their secrets.
func (r *reading) planMasked(ctx context.Context, request Request) (patch.Plan, error) {
	named, err := charset.Named(request.Encoding)
	if err != nil {
		return patch.Plan{}, err
	}
	m := &maskedFiles{reading: r, masker: request.Mask.Until(ctx), charset: named, views: map[string]mask.View{}}
	planned, err := request.Patch.Through(m).Plan(ctx, r.load, request.Encoding)
	planned.Notes = append(planned.Notes, m.notes...)
	return planned, err
}

// maskedFiles is the [patch.Mask] of one planning.
type maskedFiles struct {
	*reading
	masker  *mask.Masker
	charset charset.Charset
	views   map[string]mask.View // by real path
	notes   []*fault.Notice
}

func (m *maskedFiles) Hide(file patch.File) (_ []byte, err error) {
	if m.files[file.Path].Links > 1 {
		if err := m.masker.CheckPath(context.Background(), file.Path); err != nil {
			return nil, m.refuse(file.Path, err)
		}
	}
	if m.views[file.Path], err = m.masker.View(file.Path, file.Data); err != nil {
		return nil, err
	}
	return m.views[file.Path].Data, m.legible(file.Path, file.Data, m.views[file.Path].Secrets())
}

func (m *maskedFiles) Conceal(path, text string) string { return m.views[path].Conceal(text) }

func (m *maskedFiles) Restore(path, source string, edited []byte) ([]byte, error) {
	restored, err := m.masker.Restore(path, edited, m.views[source])
	if err != nil {
		return nil, m.refuse(path, err)
	}
	if len(restored.Added) > 0 {
		m.warnings = append(m.warnings, action.Warn(warnCredential, path, restored.Added[0].Line))
	}
	if len(restored.Removed) > 0 {
		m.notes = append(m.notes, noteSecretGone.With("path", path).With("line", restored.Removed[0].Line))
	}
	return restored.Data, m.legible(path, restored.Data, restored.Kept)
}

// legible refuses an encoding that garbles a file's secrets. The diff would
// show them as other characters, in which no mask could find them.
func (m *maskedFiles) legible(path string, data []byte, secrets []mask.Secret) error {
	encoding := m.charset.For(data)
	if encoding.IsUTF8() || len(secrets) == 0 {
		return nil
	}
	text, _ := encoding.NewDecoder().Bytes(data) // what is invalid becomes U+FFFD
	for _, secret := range secrets {
		value := []byte(secret.Value)
		ascii := !bytes.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII })
		if ascii && bytes.Count(text, value) < max(bytes.Count(data, value), 1) {
			return m.refuse(path, fault.Newf(fault.Invalid, "%s holds secrets, and is not text in %s.", path, encoding.Name).
				Hintf("Give its real encoding, or none."))
		}
	}
	return nil
}
