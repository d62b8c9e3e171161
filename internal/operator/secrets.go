package operator

import (
	"slices"
	"strings"
	"unicode/utf16"

	"arenabridge/internal/host/bridge"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/settings"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/mask"
)

// maxMarked bounds the secrets that are marked in one viewed file.
const maxMarked = 5000

var (
	errNoSuchMask = fault.Define(fault.Invalid, "operator.no_such_mask",
		"“{id}” is not the number of a mask.", "Give the twelve digits in [secret:…].")
	errExemptSensitive = fault.Define(fault.Invalid, "operator.exempt_sensitive",
		"{path} is a sensitive file. If it were exempt, a patch to it would no longer always wait for you.",
		"Mark each harmless value as not a secret, or exempt the file in Settings.")
)

// A Hidden is a part of one line that agents see as a mask.
type Hidden struct {
	ID    string `json:"id"`
	Line  int    `json:"line"` // from 1
	From  int    `json:"from"` // in UTF-16 units, as JavaScript counts
	To    int    `json:"to"`
	Later bool   `json:"later"` // it continues the private key before it
}

// markSecrets says what agents don't see of a viewed file.
func markSecrets(b *bridge.Bridge, file File) (File, error) {
	if file.Hidden, file.Exempt = []Hidden{}, b.Workspace.Exempt(file.Path); file.Exempt {
		return file, nil
	}
	secrets, err := b.Mask.SecretsIn(file.Path, file.Text)
	units := func(text string) int { return len(utf16.Encode([]rune(text))) }
	column, counted := 0, 0
	for _, secret := range secrets[:min(len(secrets), maxMarked)] {
		before := file.Text[counted:secret.Offset]
		if end := strings.LastIndexByte(before, '\n'); end >= 0 {
			column, before = 0, before[end+1:]
		}
		column, counted = column+units(before), secret.Offset
		file.Hidden = append(file.Hidden, Hidden{ID: secret.ID, Line: secret.Line, From: column, To: column + units(secret.Value), Later: secret.Later})
	}
	return file, err
}

// SurveySecrets tells which files of this folder hold secrets. It answers at
// once, looks in the background, and announces the files when it has finished.
func (o *Operator) SurveySecrets() (bridge.Survey, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return bridge.Survey{}, err
	}
	return b.Survey(), nil
}

// ExemptFile lets agents see the secrets in one file of this folder.
func (o *Operator) ExemptFile(path string) error {
	if err := o.mayWiden(); err != nil {
		return err
	}
	b, err := o.host.Bridge()
	if err != nil {
		return err
	}
	if path, err = b.Workspace.Resolve(path); err != nil {
		return err
	}
	if err := b.Mask.CheckPath(o.host.Context(), path); err != nil { // a folder, for one, is refused
		return err
	}
	if b.Workspace.Classify(path) == workspace.Sensitive {
		return errExemptSensitive.With("path", path)
	}
	return o.host.UpdateSettings(o.by, "protected.exempt", func(s *settings.Settings) error {
		s.Protected.Exempt = with(s.Protected.Exempt, b.Workspace.PatternFor(path))
		return nil
	})
}

// NotSecret says that the values behind some masks are false alarms, so that agents see them wherever they are.
func (o *Operator) NotSecret(ids []string) error {
	if err := o.mayWiden(); err != nil {
		return err
	}
	for _, id := range ids {
		if !mask.IsID(id) {
			return errNoSuchMask.With("id", id)
		}
	}
	return o.host.UpdateSettings(o.by, "protected.not_secret", func(s *settings.Settings) error {
		s.Protected.NotSecret = with(s.Protected.NotSecret, ids...)
		return nil
	})
}

// with returns a copy of list that has each of the items.
func with(list []string, items ...string) []string {
	list = slices.Clone(list)
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
