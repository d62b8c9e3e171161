package workspace

import (
	"io/fs"
	"os"
	"path"
)

// The methods in this file serve the private copies from which a command is
// undone. They reach secret names, so nothing that they give may go to an agent.

// OpenForBackup opens a regular file by its real path, secret or not. It follows no link.
func (w *Workspace) OpenForBackup(rel string) (*Reader, error) { return w.openFile(rel) }

// Mode returns the file's permissions as they were when it was opened.
func (r *Reader) Mode() fs.FileMode { return r.mode }

// Status returns the entry's present Stamp and permissions.
func (n Node) Status() (Stamp, fs.FileMode, error) {
	found, err := statusAt(n.parent.file, n.Name)
	return found.Stamp, found.mode, err
}

// IsOurs reports whether the entry is one of the policy's SecretPaths, such as the state folder.
func (n Node) IsOurs() bool { return n.ours }

// Visit calls visit with the entry at a real path, secret or not, as a walk
// would. It follows no link.
func (w *Workspace) Visit(rel string, visit func(Node) error) error {
	parent, err := w.reach(path.Dir(rel))
	if err != nil {
		return err
	}
	defer parent.release()
	parent.loadRepository()
	parent.loadIgnores()
	name, kind, err := lookUp(parent.file, path.Base(rel))
	if err != nil {
		return err
	} else if name != path.Base(rel) {
		return fs.ErrNotExist // under that spelling
	}
	return visit(parent.node(parent.judge(name, kind)))
}

// LinkTarget returns the text of a symbolic link.
func (w *Workspace) LinkTarget(rel string) (target string, err error) {
	err = w.inParent(rel, func(dir *os.Root, name string) (err error) {
		target, err = dir.Readlink(name)
		return err
	})
	return target, err
}
