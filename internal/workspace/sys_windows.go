package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

type handle = *os.File

func openFolderAt(dir *os.File, name string) (*os.File, error) {
	return openAt(dir, name, windows.FILE_GENERIC_READ, windows.FILE_DIRECTORY_FILE)
}

func openFileAt(dir *os.File, name string) (handle, error) {
	return openAt(dir, name, windows.FILE_GENERIC_READ, windows.FILE_NON_DIRECTORY_FILE)
}

// openAt opens an entry of dir, and fails on a link or a junction. It shares
// the file fully, so that our reading never stands in an editor's way.
func openAt(dir *os.File, name string, access, options uint32) (*os.File, error) {
	return openSharing(dir, name, access, options, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE)
}

// openSharing opens an entry of dir, or with no name, dir itself.
func openSharing(dir *os.File, name string, access, options, share uint32) (*os.File, error) {
	if strings.ContainsAny(name, `\:`) {
		return nil, fs.ErrInvalid
	}
	object, err := windows.NewNTUnicodeString(name)
	if err != nil {
		return nil, err
	}
	attributes := windows.OBJECT_ATTRIBUTES{RootDirectory: windows.Handle(dir.Fd()), ObjectName: object, Attributes: windows.OBJ_CASE_INSENSITIVE}
	attributes.Length = uint32(unsafe.Sizeof(attributes))
	if options&windows.FILE_OPEN_REPARSE_POINT == 0 {
		attributes.Attributes |= windows.OBJ_DONT_REPARSE
	}
	var opened windows.Handle
	err = windows.NtCreateFile(&opened, access|windows.SYNCHRONIZE, &attributes, &windows.IO_STATUS_BLOCK{}, nil, 0,
		share, windows.FILE_OPEN, options|windows.FILE_SYNCHRONOUS_IO_NONALERT, 0, 0)
	if failed, ok := errors.AsType[windows.NTStatus](err); ok {
		return nil, failed.Errno()
	}
	return os.NewFile(uintptr(opened), filepath.Join(dir.Name(), name)), nil
}

// statusAt asks the file itself, since NTFS updates a folder's listing late.
func statusAt(dir *os.File, name string) (status, error) {
	file, err := openAt(dir, name, windows.FILE_READ_ATTRIBUTES, windows.FILE_OPEN_REPARSE_POINT)
	if err != nil {
		return status{}, err
	}
	defer func() { _ = file.Close() }()
	return statusOf(file)
}

func statusOf(file handle) (status, error) {
	fd := windows.Handle(file.Fd())
	var raw windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(fd, &raw); err != nil {
		return status{}, err
	}
	var basic struct { // FILE_BASIC_INFO
		_       [3]int64
		changed windows.Filetime
		_       [2]uint32
	}
	if err := windows.GetFileInformationByHandleEx(fd, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic))); err != nil {
		return status{}, err
	}
	found := status{
		Size:     int64(raw.FileSizeHigh)<<32 | int64(raw.FileSizeLow),
		modified: raw.LastWriteTime.Nanoseconds(),
		id:       uint64(raw.FileIndexHigh)<<32 | uint64(raw.FileIndexLow),
		kind:     kindFrom(raw.FileAttributes, false),
		mode:     0o666,
		links:    int(raw.NumberOfLinks),
	}
	if raw.FileAttributes&windows.FILE_ATTRIBUTE_READONLY != 0 {
		found.mode = 0o444
	}
	if basic.changed != (windows.Filetime{}) { // FAT keeps none
		found.changed = basic.changed.Nanoseconds()
	}
	return found, nil
}

func kindFrom(attributes uint32, link bool) fs.FileMode {
	switch {
	case link:
		return fs.ModeSymlink
	case attributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0:
		return fs.ModeDir
	}
	return 0
}

// kindOf takes a junction for a link, and a cloud drive's placeholder for the
// file or folder that it is. Package os calls both irregular.
func kindOf(entry fs.DirEntry) fs.FileMode {
	junction := false
	if info, err := entry.Info(); err == nil && entry.Type() == fs.ModeIrregular {
		raw, ok := info.Sys().(*syscall.Win32FileAttributeData)
		junction = ok && raw.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0
	}
	if junction {
		return fs.ModeSymlink
	}
	return entry.Type() & (fs.ModeDir | fs.ModeSymlink)
}

// lookUp returns the type of an entry of dir, and its name as dir spells it:
// the long one, in its own case. The name holds no wildcard.
func lookUp(dir *os.File, name string) (string, fs.FileMode, error) {
	pattern, err := windows.UTF16PtrFromString(extendedPath(filepath.Join(dir.Name(), name)))
	if err != nil {
		return "", 0, err
	}
	var found windows.Win32finddata
	search, err := windows.FindFirstFile(pattern, &found)
	if err != nil {
		return "", 0, err
	}
	const nameSurrogate = 0x20000000 // in a reparse tag: it stands for another name
	link := found.FileAttributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0 && found.Reserved0&nameSurrogate != 0
	return windows.UTF16ToString(found.FileName[:]), kindFrom(found.FileAttributes, link), windows.FindClose(search)
}

// realPath also resolves junctions and substituted drives, which
// filepath.EvalSymlinks leaves alone.
func realPath(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &buffer[0], windows.MAX_LONG_PATH, 0); err != nil {
		return filepath.EvalSymlinks(name) // some RAM disks and virtual drives can't say
	}
	resolved := plainPath(windows.UTF16ToString(buffer))
	if strings.HasPrefix(resolved, `\\`) && !strings.HasPrefix(plainPath(name), `\\`) {
		return filepath.EvalSymlinks(name) // keep a mapped drive's letter: cmd can't start in a UNC path
	}
	return resolved, nil
}

// plainPath removes the \\?\ prefix that extendedPath adds.
func plainPath(name string) string {
	name = filepath.FromSlash(name)
	if share, ok := strings.CutPrefix(name, `\\?\UNC\`); ok {
		return `\\` + share
	}
	return strings.TrimPrefix(name, `\\?\`)
}

// extendedPath frees an absolute path from the limit of 260 characters.
func extendedPath(name string) string {
	name = plainPath(name)
	if share, ok := strings.CutPrefix(name, `\\`); ok {
		return `\\?\UNC\` + share
	}
	return `\\?\` + name
}

// rename goes by name: both folders have just been opened with links refused.
func (w *Workspace) rename(_, _ *os.File, from, to string) error { return w.root.Rename(from, to) }

// remove goes by name where the disk's driver doesn't know Go's way to delete, and says so in words that Go doesn't expect.
func remove(dir *os.Root, name string) error {
	err := dir.Remove(name)
	if errors.Is(err, windows.ERROR_INVALID_FUNCTION) {
		return os.Remove(extendedPath(filepath.Join(dir.Name(), name)))
	}
	return err
}

// heldOpen reports whether err may mean that another program, often a virus
// scanner, has the file open.
func heldOpen(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION) ||
		errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// syncFolder has nothing to do: NTFS journals its folders.
func syncFolder(*os.File) error { return nil }
