package journal

import (
	"archive/zip"
	"crypto/rand"
	"encoding/json/v2"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/jsonform"
	"arenabridge/internal/workspace"
)

// A record is one changeset. On disk it is a zip file, so that a person can get
// a file back with any tool.
type record struct {
	id string
	header
	Nonce string
	set   change.Set

	format1Order []string // the paths, in the order of a manifest in format 1
}

// The members of a record's zip file.
const (
	headerName    = "about.json"
	actionName    = "action.json"
	manifestName  = "manifest.json"
	contentFolder = "content/"
)

// A header is what is read of every record when the journal opens.
type header struct {
	Label
	Time   time.Time `json:"time"`
	Shares bool      `json:"shares,omitzero"` // some content is in the shared store
	Weight int64     `json:"weight,omitzero"` // how much of that store counts as this record's
}

type manifest struct {
	Nonce   string       `json:"nonce"`
	Files   []storedFile `json:"files"`
	Folders []string     `json:"folders,omitempty"` // format 1 only: those that the patch makes
}

type storedFile struct {
	Path      string         `json:"path"`
	Before    *storedVersion `json:"before"` // nil where there is nothing
	After     *storedVersion `json:"after"`
	MovedFrom string         `json:"moved_from,omitempty"`
}

type storedVersion struct {
	Kind   change.Kind          `json:"kind,omitzero"`
	Mode   fs.FileMode          `json:"mode"`
	SHA256 string               `json:"sha256,omitempty"`
	Size   int64                `json:"size,omitzero"`
	Shared bool                 `json:"shared,omitzero"` // its content is not in the zip file
	Target string               `json:"target,omitempty"`
	Owner  *workspace.Ownership `json:"owner,omitzero"`
}

func (s *store) newRecord(id string, set change.Set, label Label) (*record, error) {
	if !idPattern.MatchString(id) || s.find(id).phase != absent {
		return nil, errRepeated.With("id", id)
	}
	if i := slices.IndexFunc(set, func(f change.File) bool { return !validPath(f.Path) }); i >= 0 {
		return nil, writeError(set[i].Path, fs.ErrInvalid)
	}
	r := &record{id: id, Label: label, Time: s.nextTime(), Nonce: rand.Text()[:10], set: set}
	r.Shares = slices.ContainsFunc(set, func(f change.File) bool { return s.shares(f.Before) || s.shares(f.After) })
	return r, nil
}

func validPath(name string) bool { return name != "." && fs.ValidPath(strings.ToValidUTF8(name, "?")) }

// escape makes any name fit for JSON, and unescape gives it back.
func escape(name string) string {
	if !utf8.ValidString(name) || strings.HasPrefix(name, `"`) {
		return strconv.Quote(name)
	}
	return name
}

func unescape(name string) string {
	if plain, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		return plain
	}
	return name
}

func (s *store) writeRecord(w io.Writer, r *record) error {
	archive := zip.NewWriter(w)
	put := func(name string, method uint16, fill func(io.Writer) error) error {
		member, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})
		if err != nil {
			return err
		}
		return fill(member)
	}
	asJSON := func(value any) func(io.Writer) error {
		return func(w io.Writer) error { return jsonform.WriteLine(w, value) }
	}
	var inside []change.Version
	taken := map[string]bool{}
	encode := func(v change.Version) *storedVersion {
		if !v.Exists() {
			return nil
		}
		if v.Kind == change.Regular && !s.shares(v) && !taken[v.Hash] {
			inside, taken[v.Hash] = append(inside, v), true
		}
		return &storedVersion{v.Kind, v.Mode, v.Hash, v.Size, s.shares(v), escape(v.Target), v.Owner}
	}
	m := manifest{Nonce: r.Nonce}
	for _, f := range r.set {
		m.Files = append(m.Files, storedFile{escape(f.Path), encode(f.Before), encode(f.After), escape(f.MovedFrom)})
	}
	err := errors.Join(
		put(headerName, zip.Store, asJSON(r.header)),
		put(actionName, zip.Store, func(w io.Writer) error { _, err := w.Write(r.Action); return err }),
		put(manifestName, zip.Store, asJSON(m)))
	if err != nil {
		return err
	}
	for _, v := range inside {
		if err := put(contentFolder+v.Hash, zip.Store, func(w io.Writer) error { return copyChecked(w, v) }); err != nil {
			return err
		}
	}
	return archive.Close()
}

func readJSON(archive fs.FS, name string, into any) error {
	data, err := fs.ReadFile(archive, name)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into, jsonform.Tolerant)
}

// readHeader returns the zero header for a record in format 1, or one that is damaged.
func readHeader(file string) (h header) {
	if archive, err := zip.OpenReader(file); err == nil {
		_ = readJSON(archive, headerName, &h) // reading the record tells what is wrong
		_ = archive.Close()
	}
	return h
}

func (s *store) readRecord(id, file string) (*record, error) {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = archive.Close() }()
	var m manifest
	if err := readJSON(archive, manifestName, &m); err != nil {
		return nil, err
	}
	r := &record{id: id, Nonce: m.Nonce}
	if i := slices.IndexFunc(m.Files, func(f storedFile) bool { return !validPath(unescape(f.Path)) }); i >= 0 {
		return nil, fs.ErrInvalid
	}
	members, err := s.membersOf(id, &archive.Reader)
	if err != nil {
		return nil, err
	}
	if err := readJSON(archive, headerName, &r.header); errors.Is(err, fs.ErrNotExist) {
		return r, readFormat1(r, m, members)
	} else if err != nil {
		return nil, err
	}
	decode := func(v *storedVersion) change.Version {
		if v == nil {
			return change.Version{}
		}
		version := change.Version{Kind: v.Kind, Mode: v.Mode, Size: v.Size, Hash: v.SHA256, Target: unescape(v.Target), Owner: v.Owner}
		if version.Store = members[contentFolder+v.SHA256]; v.Shared {
			version.Store = s.shared
		}
		return version
	}
	for _, f := range m.Files {
		r.set = append(r.set, change.File{Path: unescape(f.Path), Before: decode(f.Before), After: decode(f.After), MovedFrom: unescape(f.MovedFrom)})
	}
	r.Action, err = fs.ReadFile(archive, actionName)
	return r, err
}

// readFormat1 fills in a record of the first release: a patch of regular files,
// whose contents are before/PATH and after/PATH.
func readFormat1(r *record, m manifest, members map[string]member) (err error) {
	decode := func(v *storedVersion, name string) change.Version {
		if v == nil {
			return change.Version{}
		}
		content, found := members[name]
		if !found {
			err = fs.ErrNotExist
		}
		return change.Stored(content, v.SHA256, content.size, v.Mode)
	}
	for _, f := range m.Files {
		r.set = append(r.set, change.File{Path: f.Path, Before: decode(f.Before, "before/"+f.Path), After: decode(f.After, "after/"+f.Path), MovedFrom: f.MovedFrom})
		r.format1Order = append(r.format1Order, f.Path)
	}
	whole := withFolders(r.set)
	for _, folder := range m.Folders {
		if _, listed := whole[folder]; !listed {
			whole[folder] = change.File{Path: folder, After: anyFolder}
		}
	}
	r.set = sorted(whole)
	return err
}
