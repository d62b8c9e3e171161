// Package change is the changeset: files, each with a before and an after.
//
// A patch, a command's writes, an undo and a run's net change are all a [Set].
// A set can be inverted, narrowed to some files and hunks, and merged onto
// newer bytes. People are shown it as [Diff]s, whose hunks are structured;
// the text of a unified diff is printed from those and never read back.
//
// The package does no I/O of its own. A file's content is held by a [Store],
// so a set of any size takes little memory.
package change

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"slices"
	"strings"

	"arenabridge/internal/workspace"
)

// A Kind is what sort of thing stands at a path.
type Kind string

// The kinds.
const (
	Absent  Kind = ""
	Regular Kind = "file"
	Link    Kind = "link" // a symbolic link
	Folder  Kind = "folder"
)

// A Store holds contents, each under its SHA-256 in hex.
type Store interface {
	Open(hash string) (io.ReadCloser, error)
}

// A Version is what stands at a path at one moment. The zero Version is nothing.
type Version struct {
	Kind   Kind
	Mode   fs.FileMode // of a file or a folder
	Size   int64       // of a file
	Hash   string      // of a file: its SHA-256 in hex
	Store  Store       // of a file: where its content is
	Target string      // of a link
	// Owner, if known, is given back to a file that is restored after a deletion.
	Owner *workspace.Ownership
}

// inMemory is the Store of one content.
type inMemory struct{ data []byte }

func (m *inMemory) Open(string) (io.ReadCloser, error) {
	return io.NopCloser(bytes.NewReader(m.data)), nil
}

// Bytes returns a file whose content is in memory.
func Bytes(data []byte, mode fs.FileMode) Version {
	sum := sha256.Sum256(data)
	return Stored(&inMemory{data}, hex.EncodeToString(sum[:]), int64(len(data)), mode)
}

// Stored returns a file whose content is in a store.
func Stored(store Store, hash string, size int64, mode fs.FileMode) Version {
	return Version{Kind: Regular, Mode: mode, Size: size, Hash: hash, Store: store}
}

// LinkTo returns a symbolic link.
func LinkTo(target string) Version { return Version{Kind: Link, Target: target} }

// FolderWith returns a folder. What it holds has versions of its own.
func FolderWith(mode fs.FileMode) Version { return Version{Kind: Folder, Mode: mode} }

// Exists reports whether anything stands at the path.
func (v Version) Exists() bool { return v.Kind != Absent }

// SameContent reports whether two versions differ in their modes at most.
func (v Version) SameContent(other Version) bool {
	return v.Kind == other.Kind && v.Hash == other.Hash && v.Target == other.Target
}

// Same reports whether two versions have the same content and mode.
func (v Version) Same(other Version) bool { return v.SameContent(other) && v.Mode == other.Mode }

// Open opens a file's content.
func (v Version) Open() (io.ReadCloser, error) { return v.Store.Open(v.Hash) }

// Read returns a file's content, which the caller must not change, or a link's target.
func (v Version) Read() ([]byte, error) {
	if v.Kind != Regular {
		return []byte(v.Target), nil
	}
	if held, ok := v.Store.(*inMemory); ok {
		return held.data, nil
	}
	content, err := v.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	return io.ReadAll(content)
}

// A File takes one path from one version to another.
type File struct {
	Path          string // relative, with slashes, spelled as on disk
	Before, After Version
	// MovedFrom is where After's file stood before, if elsewhere. That path has a File of its own.
	MovedFrom string
}

// A Set is a changeset: one File for each path that changes, sorted by path.
type Set []File

// Sort puts the files in order.
func (s Set) Sort() {
	slices.SortFunc(s, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
}

// Find returns the File of a path.
func (s Set) Find(path string) (File, bool) {
	i, found := slices.BinarySearchFunc(s, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return File{}, false
	}
	return s[i], true
}

// Paths returns the paths of the files and links. A folder is among them only
// if nothing in it is.
func (s Set) Paths() []string {
	paths := make([]string, 0, len(s))
	for _, f := range s {
		if !s.implies(f) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// AllPaths returns the path of every File.
func (s Set) AllPaths() []string {
	paths := make([]string, len(s))
	for i, f := range s {
		paths[i] = f.Path
	}
	return paths
}

// implies reports whether f is a folder that comes or goes with what it holds.
func (s Set) implies(f File) bool {
	if f.Before.Exists() && f.After.Exists() || f.Before.Kind != Folder && f.After.Kind != Folder {
		return false
	}
	i, _ := slices.BinarySearchFunc(s, f.Path+"/", func(f File, path string) int { return strings.Compare(f.Path, path) })
	return i < len(s) && strings.HasPrefix(s[i].Path, f.Path+"/")
}

// Invert returns the set that takes this one back.
func (s Set) Invert() Set {
	movedTo := s.movedTo()
	inverse := make(Set, len(s))
	for i, f := range s {
		inverse[i] = File{Path: f.Path, Before: f.After, After: f.Before, MovedFrom: movedTo[f.Path]}
	}
	return inverse
}

func (s Set) movedTo() map[string]string {
	moved := map[string]string{}
	for _, f := range s {
		if f.MovedFrom != "" {
			moved[f.MovedFrom] = f.Path
		}
	}
	return moved
}

// WithMoves returns s with each new file marked as moved that has the very
// content of a deleted one. Empty files are all alike, so they are never moves.
func (s Set) WithMoves() Set {
	movedTo, deleted := s.movedTo(), map[string][]string{}
	for _, f := range s {
		if f.Before.Size > 0 && !f.After.Exists() && movedTo[f.Path] == "" {
			deleted[f.Before.Hash] = append(deleted[f.Before.Hash], f.Path)
		}
	}
	marked := slices.Clone(s)
	for i, f := range marked {
		if from := deleted[f.After.Hash]; len(from) > 0 && !f.Before.Exists() && f.MovedFrom == "" {
			marked[i].MovedFrom, deleted[f.After.Hash] = from[0], from[1:]
		}
	}
	return marked
}
