package journal

import (
	"archive/zip"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
)

// A side is one of the two states that a record holds.
type side string

const (
	before side = "before"
	after  side = "after"
)

func (s side) other() side {
	if s == before {
		return after
	}
	return before
}

// A record holds both sides of a patch. On disk it is a zip file, so that a
// person can get a file back with any tool; the JSON form is its manifest.
type record struct {
	id      string
	Nonce   string   `json:"nonce"`             // in the names of staged files
	Folders []string `json:"folders,omitempty"` // those that the patch makes, outermost first
	Files   []*entry `json:"files"`
}

type entry struct {
	Path   string   `json:"path"`
	Before *version `json:"before"` // nil where there is no file
	After  *version `json:"after"`

	MovedFrom string `json:"moved_from,omitempty"`
}

type version struct {
	SHA256 string      `json:"sha256"`
	Mode   fs.FileMode `json:"mode"`
	data   []byte
}

const manifestName = "manifest.json"

func newRecord(id string, writes change.Set, files Files) (*record, error) {
	r := &record{id: id, Nonce: rand.Text()[:10]}
	for _, w := range writes {
		name := w.Path
		if !fs.ValidPath(name) { // which includes being UTF-8, as the manifest must
			return nil, fault.Newf(fault.Invalid, "The name %q can't be recorded for undo.", name).Hintf("Rename the file.")
		}
		r.Files = append(r.Files, &entry{Path: name, Before: versionOf(w.Before), After: versionOf(w.After), MovedFrom: w.MovedFrom})
		if w.After.Exists() && !w.Before.Exists() {
			_, missing, err := foldersAbove(files, name)
			if err != nil {
				return nil, err
			}
			r.Folders = append(r.Folders, missing...)
		}
	}
	slices.Sort(r.Folders)
	r.Folders = slices.Compact(r.Folders)
	return r, nil
}

func versionOf(v change.Version) *version {
	if !v.Exists() {
		return nil
	}
	data, _ := v.Read() // a patch's content is in memory
	return &version{SHA256: v.Hash, Mode: v.Mode, data: data}
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

func (e *entry) on(s side) *version {
	if s == before {
		return e.Before
	}
	return e.After
}

func (e *entry) file(s side) change.Version {
	if v := e.on(s); v != nil {
		return change.Bytes(v.data, v.Mode)
	}
	return change.Version{}
}

// stagedName returns the name of e's temporary file in a folder.
func (r *record) stagedName(folder string, e *entry) string {
	return path.Join(folder, fmt.Sprintf(".arenabridge-%s-%d.tmp", r.Nonce, slices.Index(r.Files, e)))
}

// eachVersion calls do with every version and its name in the archive.
func (r *record) eachVersion(do func(name string, v *version) error) error {
	for _, e := range r.Files {
		for _, s := range []side{before, after} {
			if v := e.on(s); v != nil {
				if err := do(string(s)+"/"+e.Path, v); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (r *record) writeTo(w io.Writer) error {
	archive := zip.NewWriter(w)
	put := func(name string, data []byte) error {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err == nil {
			_, err = member.Write(data)
		}
		return err
	}
	manifest, err := json.MarshalIndent(r, "", "\t")
	if err != nil {
		return err
	}
	return errors.Join(
		put(manifestName, manifest),
		r.eachVersion(func(name string, v *version) error { return put(name, v.data) }),
		archive.Close())
}

func readRecord(id, file string) (*record, error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = archive.Close() }()
	manifest, err := fs.ReadFile(archive, manifestName)
	if err != nil {
		return nil, err
	}
	r := &record{id: id}
	if err := json.Unmarshal(manifest, r); err != nil {
		return nil, err
	}
	return r, r.eachVersion(func(name string, v *version) (err error) {
		if v.data, err = fs.ReadFile(archive, name); err == nil && digest(v.data) != v.SHA256 {
			return fmt.Errorf("%s does not match its SHA-256", name)
		}
		return err
	})
}
