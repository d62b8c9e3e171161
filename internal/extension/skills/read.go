package skills

import (
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/text/unicode/norm"
)

// The limits of one skill.
const (
	maxManifest = 1 << 20
	maxText     = 8 << 20 // of one file that is read
	maxFiles    = 2000
	maxBytes    = 32 << 20 // of all its files, at install
)

// A Content is the second step of disclosure.
type Content struct {
	Skill
	Body  string   `json:"body"`
	Files []string `json:"files"` // with slashes, SKILL.md among them
	// Withheld counts the links, special files and secret names that Files leaves out.
	Withheld  int  `json:"withheld"`
	Truncated bool `json:"truncated"` // it has more files than are listed
}

// Read returns a skill's body and the names of its files.
func (l *Library) Read(name string) (Content, error) {
	content, root, err := l.open(name)
	if err != nil {
		return Content{}, err
	}
	defer root.Close()
	data, err := readRegular(root, content.manifest, maxManifest)
	if err != nil {
		return Content{}, err
	}
	m, err := parse("", data)
	content.Body = m.body
	return content, err
}

// ReadFile returns the text of one of the files that [Library.Read] lists.
func (l *Library) ReadFile(name, file string) (string, error) {
	content, root, err := l.open(name)
	if err != nil {
		return "", err
	}
	defer root.Close()
	listed := content.Listed(file)
	if listed == "" {
		return "", errNoFile.With("path", file).With("name", content.Name)
	}
	data, err := readRegular(root, listed, maxText)
	if err != nil {
		return "", err
	}
	return decode(listed, data)
}

// Listed returns the entry of Files that an agent's spelling stands for, or "".
func (c Content) Listed(file string) string {
	wanted := norm.NFC.String(path.Clean(strings.ReplaceAll(file, `\`, "/")))
	i := slices.Index(c.Files, wanted)
	if i < 0 {
		i = slices.IndexFunc(c.Files, func(listed string) bool { return fold(listed) == fold(wanted) })
	}
	if i < 0 {
		return ""
	}
	return c.Files[i]
}

// open lists a skill's files, and returns a root that nothing can lead out of.
func (l *Library) open(name string) (Content, *os.Root, error) {
	catalog := l.Scan()
	skill, err := catalog.find(name)
	if err != nil {
		return Content{}, nil, err
	}
	source, err := os.OpenRoot(skill.source)
	if err != nil {
		return Content{}, nil, unreadable(name, err)
	}
	defer source.Close()
	root, err := source.OpenRoot(filepath.FromSlash(skill.folder))
	if err != nil {
		return Content{}, nil, unreadable(name, err)
	}
	content := Content{Skill: skill, Files: []string{}}
	_ = fs.WalkDir(root.FS(), ".", func(file string, entry fs.DirEntry, err error) error { // it returns no error
		switch {
		case file == ".":
		case err != nil, !entry.IsDir() && !entry.Type().IsRegular(), l.Secret(skill.Path, file), l.Secret(skill.source, path.Join(skill.folder, file)):
			content.Withheld++
			return skip(entry)
		case entry.IsDir():
		case len(content.Files) == maxFiles:
			content.Truncated = true
			return fs.SkipAll
		default:
			content.Files = append(content.Files, file)
		}
		return nil
	})
	return content, root, nil
}

// skip has a walk pass over one entry.
func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

// readRegular reads a regular file of at most limit bytes. An os.Root follows
// links that stay inside it, so what was opened is compared with what the name is.
func readRegular(root *os.Root, name string, limit int64) ([]byte, error) {
	named, err := root.Lstat(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	if !named.Mode().IsRegular() {
		return nil, errLink.With("path", name)
	}
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, unreadable(name, err)
	}
	defer file.Close()
	if opened, err := file.Stat(); err != nil || !os.SameFile(named, opened) {
		return nil, errLink.With("path", name)
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return nil, unreadable(name, err)
	}
	if int64(len(data)) > limit {
		return nil, errFileSize.With("path", name).With("mebibytes", limit>>20)
	}
	return data, nil
}
