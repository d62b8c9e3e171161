package workspace

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

const keptAttributes = windows.FILE_ATTRIBUTE_HIDDEN | windows.FILE_ATTRIBUTE_SYSTEM | windows.FILE_ATTRIBUTE_NOT_CONTENT_INDEXED

// imitate gives file, which is at rel, the attributes, access list, owner and
// alternate data streams of the file at like.
func (w *Workspace) imitate(rel string, file *os.File, like string) error {
	var security *windows.SECURITY_DESCRIPTOR
	err := w.inFolder(like, func(dir *os.File, name string) error {
		// Under a list that forbids us to delete, the copy could not be cleared away.
		if err := withAccess(dir, name, windows.DELETE, func(windows.Handle) error { return nil }); errors.Is(err, windows.ERROR_ACCESS_DENIED) {
			return err
		}
		return withAccess(dir, name, windows.READ_CONTROL|windows.FILE_READ_ATTRIBUTES, func(model windows.Handle) (err error) {
			security, err = windows.GetSecurityInfo(model, windows.SE_FILE_OBJECT,
				windows.DACL_SECURITY_INFORMATION|windows.OWNER_SECURITY_INFORMATION|windows.GROUP_SECURITY_INFORMATION)
			return errors.Join(err, copyAttributes(model, windows.Handle(file.Fd())))
		})
	})
	if security == nil {
		return errors.Join(err, w.copyStreams(like, rel))
	}
	return errors.Join(err, w.inFolder(rel, func(dir *os.File, name string) error {
		// Apart, as a file's creator may set its list, though seldom its owner.
		return errors.Join(
			withAccess(dir, name, windows.READ_CONTROL|windows.WRITE_DAC, func(h windows.Handle) error { return setAccessList(h, security) }),
			withAccess(dir, name, windows.READ_CONTROL|windows.WRITE_OWNER, func(h windows.Handle) error { return setOwner(h, security) }))
	}), w.copyStreams(like, rel))
}

func withAccess(dir *os.File, name string, access uint32, do func(windows.Handle) error) error {
	file, err := openAt(dir, name, access, windows.FILE_NON_DIRECTORY_FILE)
	if err != nil {
		return err
	}
	return errors.Join(do(windows.Handle(file.Fd())), file.Close())
}

func copyAttributes(from, to windows.Handle) error {
	var model windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(from, &model); err != nil || model.FileAttributes&keptAttributes == 0 {
		return err
	}
	basic := struct { // FILE_BASIC_INFO, in which a time of zero is left alone
		_          [4]int64
		attributes uint32
		_          uint32
	}{attributes: model.FileAttributes&keptAttributes | windows.FILE_ATTRIBUTE_ARCHIVE}
	return windows.SetFileInformationByHandle(to, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
}

func setAccessList(file windows.Handle, from *windows.SECURITY_DESCRIPTOR) error {
	list, _, listErr := from.DACL()
	control, _, controlErr := from.Control()
	if err := errors.Join(listErr, controlErr); err != nil {
		return err
	}
	var inheritance windows.SECURITY_INFORMATION = windows.UNPROTECTED_DACL_SECURITY_INFORMATION
	if control&windows.SE_DACL_PROTECTED != 0 {
		inheritance = windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	return windows.SetSecurityInfo(file, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION|inheritance, nil, nil, list, nil)
}

func setOwner(file windows.Handle, from *windows.SECURITY_DESCRIPTOR) error {
	owner, _, ownerErr := from.Owner()
	group, _, groupErr := from.Group()
	if err := errors.Join(ownerErr, groupErr); err != nil {
		return err
	}
	return windows.SetSecurityInfo(file, windows.SE_FILE_OBJECT,
		windows.OWNER_SECURITY_INFORMATION|windows.GROUP_SECURITY_INFORMATION, owner, group, nil, nil)
}

// Ownership returns nil, as Windows has none to keep.
func (w *Workspace) Ownership(string) *Ownership { return nil }

func (*Ownership) giveTo(*os.File) error { return nil }
