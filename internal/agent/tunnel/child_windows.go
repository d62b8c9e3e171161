package tunnel

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// hidden keeps the child from opening a console window, and from hearing
// Ctrl-C in the parent's.
func hidden() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{HideWindow: true, CreationFlags: windows.CREATE_NO_WINDOW}
}
