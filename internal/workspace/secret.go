package workspace

import (
	"context"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// maxSecretFiles bounds how many secret-named files are listed, and how many folders are opened for them.
const maxSecretFiles = 2000

// keepsCredentials matches the folders that people ignore in order to keep keys in them. Other ignored ones can be huge.
var keepsCredentials = regexp.MustCompile(`(?i)^[._]?(secrets?|credentials?|creds|keys?|certs?|ssl|tls|private|conf|configs?|envs|deploy|docker|instance)$`)

// holdsCode matches the folders within those whose files are no credentials, whatever their class.
var holdsCode = regexp.MustCompile(`(?i)^(\.git|\.env|\.?venv|node_modules|vendor)$`)

// SecretFiles lists the regular files that are secret by name, ignored or not,
// outside git's folder and most ignored ones. It is for the mask, which must know
// their values to hide them elsewhere.
func (w *Workspace) SecretFiles(ctx context.Context) ([]string, error) {
	var mu sync.Mutex
	var files, folders []string
	err := w.Scan(ctx, WalkOptions{Listings: w.listings}, func(n Node) error {
		if n.Class != Secret && (!n.Dir || !n.Ignored || !keepsCredentials.MatchString(n.Name)) || n.Link || n.Special || n.ours || fold(n.Name) == ".git" {
			return nil
		}
		mu.Lock()
		defer mu.Unlock()
		// A folder called .env is Python's, and full of code.
		if n.Dir && (secretFolders[fold(n.Name)] || n.Class != Secret || !n.Ignored && !strings.Contains(fold(n.Name), "env")) {
			folders = append(folders, n.Path)
		} else if !n.Dir {
			files = append(files, n.Path)
		}
		return nil
	})
	slices.SortFunc(files, func(a, b string) int { return len(a) - len(b) }) // those near the root matter most
	for i := 0; i < min(len(folders), maxSecretFiles) && len(files) < maxSecretFiles && ctx.Err() == nil; i++ {
		for _, entry := range w.entriesOf(folders[i]) {
			if name := path.Join(folders[i], entry.Name()); entry.IsDir() && !holdsCode.MatchString(entry.Name()) {
				folders = append(folders, name)
			} else if w.keepsSecrets(name, entry) {
				files = append(files, name)
			}
		}
	}
	return files[:min(len(files), maxSecretFiles)], err
}

// SecretFilesAtRoot is the part of [Workspace.SecretFiles] that is quick to find.
func (w *Workspace) SecretFilesAtRoot() (files []string) {
	dir, err := w.openFolder(".")
	if err != nil {
		return nil
	}
	defer func() { _ = dir.Close() }()
	root, _ := (&folder{file: dir, path: "."}).read(w.listings) // what could be listed is of use
	judged := root.judgedBy.rules == w.rules.Load()
	for _, entry := range root.entries {
		if !judged {
			entry.class = w.Classify(entry.name)
		}
		if entry.class == Secret && entry.kind.IsRegular() && entry.name != ".git" {
			files = append(files, entry.name)
		}
	}
	return files
}

// keepsSecrets reports whether the entry at rel is a secret file, and neither git's nor ours.
func (w *Workspace) keepsSecrets(rel string, entry fs.DirEntry) bool {
	if !entry.Type().IsRegular() || fold(entry.Name()) == ".git" {
		return false
	}
	v := w.rules.Load().judge(rel)
	return v.class() == Secret && v.fixed != Secret
}

// entriesOf lists a folder whatever its class, or gives nothing if it can't.
func (w *Workspace) entriesOf(rel string) []fs.DirEntry {
	dir, err := w.openFolder(rel)
	if err != nil {
		return nil
	}
	defer func() { _ = dir.Close() }()
	entries, _ := dir.ReadDir(maxSecretFiles)
	return entries
}

// OpenSecret opens a file whatever its class. Nothing read from it may be shown to anyone.
func (w *Workspace) OpenSecret(rel string) (*Reader, error) { return w.openFile(rel) }

// Exempt reports whether the operator has exempted a path, or a folder above it.
func (w *Workspace) Exempt(rel string) bool {
	r := w.rules.Load()
	if len(r.exempt) == 0 {
		return false
	}
	v := r.judge(rel)
	return v.exempt && v.class() != Secret
}

// Linked reports whether the file has other names, as hard links.
func (r *Reader) Linked() bool { return r.links > 1 }

// SameFile reports whether two stamps are of one file, at any version.
func (s Stamp) SameFile(other Stamp) bool { return s.id == other.id && s.id != 0 }
