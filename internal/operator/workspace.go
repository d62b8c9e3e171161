package operator

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/userpath"
	"arenabridge/internal/workspace"
)

//go:embed sample/*.py sample/*.md
var sampleFiles embed.FS

const (
	sampleName = "ArenaBridge Sample"
	maxViewed  = 2 << 20
)

var errSample = fault.Define(fault.Unavailable, "operator.sample",
	"The sample project can't be put in {path}: {cause}.", "Pick a folder of your own instead.")

// OpenWorkspace serves a folder in place of the open one, whose grants end.
func (o *Operator) OpenWorkspace(path string) error {
	if err := o.mayWiden(); err != nil {
		return err
	}
	return o.host.OpenWorkspace(userpath.Parse(path), o.by)
}

// IsOpen reports whether OpenWorkspace would leave everything as it is, because path is the folder
// being served. It fails if path is no folder to open, so that nobody is asked to end work in vain.
func (o *Operator) IsOpen(path string) (bool, error) {
	path = userpath.Parse(path)
	return o.host.IsOpen(path), workspace.Check(path)
}

// IsSampleOpen is IsOpen for OpenSample.
func (o *Operator) IsSampleOpen() (bool, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return false, errSample.With("path", sampleName).Because(err)
	}
	return o.host.IsOpen(filepath.Join(home, sampleName)), nil
}

// OpenSample serves a small project to try things on. It is copied into the
// home folder once, and never over what is there.
func (o *Operator) OpenSample() error {
	if err := o.mayWiden(); err != nil {
		return err
	}
	home, err := os.UserHomeDir()
	dir := filepath.Join(home, sampleName)
	if _, missing := os.Stat(dir); err == nil && errors.Is(missing, fs.ErrNotExist) {
		sample, _ := fs.Sub(sampleFiles, "sample") // the name is valid
		err = os.CopyFS(dir, sample)
	}
	if err != nil {
		return errSample.With("path", dir).Because(err)
	}
	return o.host.OpenWorkspace(dir, o.by)
}

// ListFolder returns the entries of one folder of the workspace; "." is its root.
func (o *Operator) ListFolder(path string) ([]workspace.Entry, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return nil, err
	}
	_, entries, err := b.Workspace.List(path)
	for i, entry := range entries { // JSON can't carry a name that is not UTF-8
		entries[i].Name, entries[i].Path = workspace.Spell(entry.Name), workspace.Spell(entry.Path)
	}
	return append([]workspace.Entry{}, entries...), err
}

// WatchFolders names the folders whose changes are announced, in place of those named before.
func (o *Operator) WatchFolders(paths []string) error {
	b, err := o.host.Bridge()
	if err != nil {
		return err
	}
	return b.WatchFolders(paths)
}

// A FileRequest names a file to view.
type FileRequest struct {
	Path     string `json:"path"`
	Encoding string `json:"encoding,omitempty"`
}

// A File is the first 2 MiB of a file, as text.
type File struct {
	Path      string          `json:"path"`
	Text      string          `json:"text"`
	Size      int64           `json:"size"`
	Class     workspace.Class `json:"class"`
	Encoding  string          `json:"encoding"`
	Invalid   bool            `json:"invalid"` // not valid in Encoding
	Binary    bool            `json:"binary"`
	Truncated bool            `json:"truncated"`
	Picture   string          `json:"picture,omitempty"` // the whole of an image, as a data URL
	Hidden    []Hidden        `json:"hidden"`            // what agents see masked
	Exempt    bool            `json:"exempt"`            // nothing in it is masked
}

// ViewFile reads a file as an agent would, so a secret one is refused here too.
func (o *Operator) ViewFile(request FileRequest) (File, error) {
	b, err := o.host.Bridge()
	if err != nil {
		return File{}, err
	}
	page, err := b.Workspace.Read(o.host.Context(), workspace.ReadRequest{Path: request.Path, Encoding: request.Encoding, Budget: maxViewed})
	if err != nil {
		return File{}, err
	}
	var picture string
	if page.Binary && page.Size <= workspace.MaxEditSize {
		whole, err := b.Workspace.Load(page.Path)
		if err != nil {
			return File{}, err
		}
		picture = change.PictureURL(whole.Data)
	}
	return markSecrets(b, File{
		Picture: picture, Path: workspace.Spell(page.Path), Text: page.Text, Size: page.Size, Class: b.Workspace.Classify(page.Path),
		Encoding: page.Encoding, Invalid: page.Invalid, Binary: page.Binary, Truncated: page.Truncated,
	})
}
