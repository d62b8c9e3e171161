package change

import (
	"cmp"
	"fmt"
	"strings"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/workspace"
)

// An Op is what a change does to a file.
type Op string

// The kinds of change.
const (
	Create Op = "create"
	Modify Op = "modify"
	Delete Op = "delete"
	Rename Op = "rename"
)

// A Summary is one file's fate, without its lines.
type Summary struct {
	Op      Op     `json:"op"`
	Path    string `json:"path"`
	OldPath string `json:"old_path,omitempty"`
	// The kinds are set for a link or a folder. A link's one line is its target.
	OldKind Kind `json:"old_kind,omitzero"`
	NewKind Kind `json:"new_kind,omitzero"`
	// The modes are octal, and set only if they differ or a new file is executable.
	OldMode string `json:"old_mode,omitempty"`
	NewMode string `json:"new_mode,omitempty"`
	// Overwrites says that a create or rename replaces a file. The hunks then
	// start from the file that is lost.
	Overwrites bool   `json:"overwrites,omitzero"`
	Binary     bool   `json:"binary,omitzero"`
	Encoding   string `json:"encoding,omitempty"` // empty for UTF-8
	Added      int    `json:"added"`
	Removed    int    `json:"removed"`
}

// A Diff is one file's fate as people are shown it, computed from the real bytes.
type Diff struct {
	Summary
	Hunks []Hunk `json:"hunks,omitempty"`
	// MovedHunks are the edits to a moved file, when Hunks tell what it overwrites.
	MovedHunks []Hunk `json:"moved_hunks,omitempty"`
	// Escaped says that a side is not valid UTF-8, and that whatever reads as \xD6 does in the lines is one spelled-out byte.
	Escaped bool `json:"escaped,omitzero"`
	// Sizes is set when the hunks leave out content that is binary or too large.
	Sizes *Sizes `json:"sizes,omitzero"`
	// Texts are what the hunks compare, for colours and context. They are kept as far as there is room.
	Texts *Texts `json:"texts,omitzero"`
	// Pictures are the two sides of an image, as far as there is room.
	Pictures *Pictures `json:"pictures,omitzero"`
}

// Sizes are a file's lengths in bytes.
type Sizes struct {
	Before int64 `json:"before"`
	After  int64 `json:"after"`
}

// Texts are a file's whole text on both sides of a change.
type Texts struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

// The bounds on what one showing of a set reads and keeps.
const (
	maxCompared = 32 << 20
	maxTexts    = 2 << 20
)

// MaxLines is the most lines that are compared, on both sides together. Each takes memory, however short it is.
const MaxLines = 1_000_000

// ErrTooManyLines refuses a change that an agent wrote, and that can't be shown.
var ErrTooManyLines = fault.Define(fault.TooLarge, "change.too_many_lines",
	"The patch spans over {limit} lines, old and new together, which is more than can be shown.", "Split it into smaller patches.").With("limit", MaxLines)

// A Style says how bytes are shown. The zero Style reads UTF-8.
type Style struct {
	Charset charset.Charset // of files without a byte order mark
	// Authored says that an agent typed the new bytes. They are then shown even
	// if they look binary, or one NUL would hide them from whoever approves them.
	Authored bool

	unread bool // only measure the files
}

func (s Style) charset() charset.Charset {
	if s.Charset.Name == "" {
		return charset.UTF8
	}
	return s.Charset
}

// CountDeleted shows a deleted file by its size and the number of its lines, without them.
func (s Style) CountDeleted(f File) (Diff, error) {
	data, err := f.Before.Read()
	d := Diff{Summary: summarize(f), Sizes: &Sizes{Before: f.Before.Size}}
	if d.Binary = s.charset().For(data).Binary(data); !d.Binary {
		for range strings.Lines(decode(data, s.charset()).body) {
			d.Removed++
		}
	} else {
		d.Pictures = picturesOf(data, nil)
	}
	return d, err
}

// Compare shows a file that stays where it is.
func (s Style) Compare(f File) (Diff, error) {
	d := Diff{Summary: summarize(f)}
	sizes := &Sizes{f.Before.Size, f.After.Size}
	if s.unread {
		if !f.Before.SameContent(f.After) {
			d.Sizes = sizes
		}
		return d, nil
	}
	oldData, err := f.Before.Read()
	if err != nil {
		return Diff{}, err
	}
	newData, err := f.After.Read()
	if err != nil {
		return Diff{}, err
	}
	named, shown := s.charset(), newData
	if !f.After.Exists() {
		shown = oldData
	}
	if used := named.For(shown); !used.IsUTF8() {
		d.Encoding = used.Name
	}
	measured, pictures := false, picturesOf(oldData, newData)
	if named.For(oldData).Binary(oldData) {
		d.Binary, measured, oldData = true, true, nil
	}
	if named.For(newData).Binary(newData) {
		if d.Binary = true; !s.Authored {
			measured, newData = true, nil
		}
	}
	if measured && !f.Before.SameContent(f.After) {
		d.Sizes = sizes
	}
	old, fresh := decode(oldData, named), decode(newData, named)
	d.Escaped = !d.Binary && (old.escaped || fresh.escaped) && !likeABadByte.Match(oldData) && !likeABadByte.Match(newData)
	texts := Texts{old.display(fresh), fresh.display(old)}
	if linesApart(texts.Before, texts.After) > MaxLines {
		if s.Authored {
			return Diff{}, ErrTooManyLines
		}
		d.Sizes = sizes
		return d, nil
	}
	d.Hunks = hunksBetween(texts.Before, texts.After)
	if len(texts.Before)+len(texts.After) > maxTexts {
		detach(d.Hunks)
	}
	for _, h := range d.Hunks {
		d.Added, d.Removed = d.Added+h.Count(Added), d.Removed+h.Count(Removed)
	}
	if !d.Binary {
		d.Texts = &texts
	} else {
		d.Pictures = pictures
	}
	return d, nil
}

// CompareMoved shows a file that was source at f.MovedFrom.
func (s Style) CompareMoved(f File, source Version) (Diff, error) {
	d, err := s.Compare(File{Path: f.Path, Before: source, After: f.After})
	if err == nil && f.Before.Exists() {
		moved := d.Hunks
		d, err = s.Compare(f)
		d.Overwrites, d.MovedHunks = true, moved
	}
	d.Op, d.OldPath = Rename, f.MovedFrom
	return d, err
}

func summarize(f File) Summary {
	s := Summary{Op: Modify, Path: f.Path}
	if f.Before.Kind != Regular {
		s.OldKind = f.Before.Kind
	}
	if f.After.Kind != Regular {
		s.NewKind = f.After.Kind
	}
	switch {
	case !f.Before.Exists():
		if s.Op = Create; f.After.Kind == Regular && f.After.Mode&0o111 != 0 {
			s.NewMode = fmt.Sprintf("%o", f.After.Mode.Perm())
		}
	case !f.After.Exists():
		s.Op = Delete
	case f.Before.Kind == f.After.Kind && f.Before.Mode != f.After.Mode:
		s.OldMode, s.NewMode = fmt.Sprintf("%o", f.Before.Mode.Perm()), fmt.Sprintf("%o", f.After.Mode.Perm())
	}
	return s
}

// Diffs shows the set, a move as one file. Once 32 MiB have been read, files are only measured.
func (s Set) Diffs() ([]Diff, error) {
	diffs, movedTo, room := []Diff{}, s.movedTo(), int64(maxCompared)
	for _, f := range s {
		if movedTo[f.Path] != "" { // told with the file's new name
			f.Before = Version{}
		}
		if s.implies(f) || !f.Before.Exists() && !f.After.Exists() {
			continue
		}
		source, moved := s.Find(f.MovedFrom)
		size := source.Before.Size + f.Before.Size + f.After.Size
		style := Style{unread: size > room}
		if !style.unread {
			room -= size
		}
		var d Diff
		var err error
		if moved {
			d, err = style.CompareMoved(f, source.Before)
		} else {
			d, err = style.Compare(f)
		}
		if err != nil {
			return nil, err
		}
		d.Path, d.OldPath = workspace.Spell(d.Path), workspace.Spell(d.OldPath)
		diffs = append(diffs, d)
	}
	LimitTexts(diffs)
	return diffs, nil
}

// LimitTexts drops the whole texts that don't fit in 2 MiB, and the pictures past their own limit. The hunks stay.
func LimitTexts(diffs []Diff) {
	limitPictures(diffs)
	room := maxTexts
	for i, d := range diffs {
		if d.Texts == nil {
			continue
		}
		if size := len(d.Texts.Before) + len(d.Texts.After); size <= room {
			room -= size
		} else {
			diffs[i].Texts = nil
		}
	}
}

// String describes the file in a line.
func (s Summary) String() string { return s.Describe() }

// Describe is [Summary.String] with more remarks.
func (s Summary) Describe(more ...string) string {
	name := s.Path
	if s.OldPath != "" {
		name = s.OldPath + " -> " + s.Path
	}
	remarks := []string{fmt.Sprintf("+%d -%d", s.Added, s.Removed)}
	if kind := cmp.Or(s.NewKind, s.OldKind); kind != Absent {
		remarks[0] = string(kind)
	} else if s.Binary {
		remarks[0] = "binary"
	}
	if s.NewMode != "" {
		remarks = append(remarks, "mode "+s.NewMode)
	}
	if s.Overwrites {
		remarks = append(remarks, "overwrites an existing file")
	}
	return fmt.Sprintf("%s %s (%s)", s.Op, name, strings.Join(append(remarks, more...), "; "))
}
