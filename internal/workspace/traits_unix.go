//go:build unix

package workspace

import (
	"errors"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// These attributes vouch for a file's bytes, and must not outlive them.
var boundToContent = []string{"security.capability", "security.ima", "security.evm"}

// Ownership returns the owner, group and extended attributes of a regular file,
// or nil if they can't be read. On Linux the attributes include its access list.
func (w *Workspace) Ownership(rel string) (found *Ownership) {
	_ = w.inFolder(rel, func(dir *os.File, name string) error {
		file, err := openFileAt(dir, name)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		var status unix.Stat_t
		if err := unix.Fstat(int(file), &status); err != nil {
			return err
		}
		found = &Ownership{User: int(status.Uid), Group: int(status.Gid), Attributes: map[string][]byte{}}
		names, err := sized(func(room []byte) (int, error) { return unix.Flistxattr(int(file), room) })
		for name := range strings.SplitSeq(string(names), "\x00") {
			if name == "" || slices.Contains(boundToContent, name) {
				continue
			}
			if value, err := sized(func(room []byte) (int, error) { return unix.Fgetxattr(int(file), name, room) }); err == nil {
				found.Attributes[name] = value
			}
		}
		return err
	})
	return found
}

func (w *Workspace) imitate(_ string, file *os.File, like string) error {
	return errors.Join(w.Ownership(like).giveTo(file), w.copyAccessList(like, file))
}

func (o *Ownership) giveTo(file *os.File) error {
	if o == nil {
		return nil
	}
	// Apart from the owner, as a member of the group may set that, though not the owner.
	failed := file.Chown(-1, o.Group)
	_ = unix.Fremovexattr(int(file.Fd()), "system.posix_acl_access") // the folder's default, if it has one
	for name, value := range o.Attributes {
		failed = errors.Join(failed, unix.Fsetxattr(int(file.Fd()), name, value, 0))
	}
	return errors.Join(failed, file.Chown(o.User, -1))
}

// sized makes a call that, given no room, says how much it needs.
func sized(read func(room []byte) (int, error)) ([]byte, error) {
	size, err := read(nil)
	if err != nil || size == 0 {
		return nil, err
	}
	room := make([]byte, size)
	if size, err = read(room); err != nil {
		return nil, err
	}
	return room[:size], nil
}
