package workspace

import (
	"context"
	"errors"
	"io/fs"
	"strconv"
	"syscall"

	"arenabridge/internal/platform/fault"
)

// The operator meets these too, in the tree and the viewer.
var (
	errSecretName = fault.Define(fault.Forbidden, "workspace.secret",
		"{name} is protected as a secret: it is never read, searched or written.", "Work without it, or ask the operator to exempt it in Settings.")
	errFlawed    = fault.Define(fault.Invalid, "workspace.flawed", "The name {name} {flaw}.", "Use the file's plain name, or choose another.")
	errIsFile    = fault.Define(fault.Invalid, "workspace.is_file", "{name} is a file, not a folder.", "Name a folder, or read the file with read_files.")
	errIsFolder  = fault.Define(fault.Invalid, "workspace.is_folder", "{name} is a folder, not a file.", "Name a file in it; list_directory shows them.")
	errIsSpecial = fault.Define(fault.Invalid, "workspace.is_special", "{name} is a pipe, a socket or a device, not a file.", "Only regular files can be opened.")
	errLinkLoop  = fault.Define(fault.Invalid, "workspace.link_loop", "{name} leads through a loop of links.", "Name the real file.")
	errLinkOut   = fault.Define(fault.Forbidden, "workspace.link_out",
		"{name} leads outside the project folder, through the link {link}.", "Only files inside the project folder can be reached.")
	errNoSuchName = fault.Define(fault.NotFound, "workspace.no_such_name", "{name} does not exist.", "Look for it with find_files.")
	errLongPath   = fault.Define(fault.TooLarge, "workspace.long_path", "A path is longer than {limit} bytes.", "Name one file or folder.")
	errOutside    = fault.Define(fault.Forbidden, "workspace.outside",
		"{name} is outside the project folder.", "Give a path relative to the project folder, such as src/main.go.")
	errTooLargeToEdit = fault.Define(fault.TooLarge, "workspace.too_large_to_edit",
		"{name} has {size} bytes, and an edited file may have {limit} MiB at most.", "It can still be read and searched. Change it with a command, or ask the operator to.")

	errOpenBusy    = fault.Define(fault.Unavailable, "workspace.open_busy", cantOpen, "Try again; another program may be using or changing it.")
	errOpenGone    = fault.Define(fault.NotFound, "workspace.open_gone", cantOpen, "It has just been moved or deleted; look for it with find_files.")
	errOpenDenied  = fault.Define(fault.Forbidden, "workspace.open_denied", cantOpen, "Ask the operator to check its permissions.")
	errOpenTooLong = fault.Define(fault.Invalid, "workspace.open_too_long", cantOpen, "Use a shorter name.")
)

const cantOpen = "{name} can't be opened: {cause}."

func secret(name string) error { return errSecretName.With("name", name) }

func flawed(name, flaw string) error {
	return errFlawed.With("name", strconv.Quote(name)).With("flaw", flaw)
}

func notFolder(rel string) error { return errIsFile.With("name", rel) }

func notFile(rel string, kind fs.FileMode) error {
	if kind.IsDir() {
		return errIsFolder.With("name", rel)
	}
	return errIsSpecial.With("name", rel)
}

// failure explains an error of the operating system, without the absolute
// path that it may hold.
func failure(name string, err error) error {
	if _, ok := errors.AsType[*fault.Error](err); ok || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	refusal := errOpenBusy
	switch {
	case errors.Is(err, fs.ErrNotExist):
		refusal = errOpenGone
	case errors.Is(err, fs.ErrPermission):
		refusal = errOpenDenied
	case errors.Is(err, syscall.ENAMETOOLONG):
		refusal = errOpenTooLong
	}
	return refusal.With("name", name).Because(cause(err))
}
