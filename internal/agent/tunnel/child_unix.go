//go:build unix

package tunnel

import "syscall"

// hidden gives the child its own process group, so that Ctrl-C in a terminal
// reaches only the parent, which then ends the child in good order.
func hidden() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}
