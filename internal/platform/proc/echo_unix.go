//go:build unix

package proc

import (
	"github.com/charmbracelet/x/termios"
	"golang.org/x/sys/unix"
)

// HidesInput reports whether the tree's terminal is reading a line without
// echo, as at a password prompt. A line editor turns off both, and echoes by itself.
func (t *Tree) HidesInput() (hides bool) {
	if terminal, err := t.Stdout.SyscallConn(); err == nil {
		_ = terminal.Control(func(fd uintptr) { // it fails only once the terminal is closed
			modes, err := termios.GetTermios(int(fd))
			hides = err == nil && modes.Lflag&(unix.ECHO|unix.ICANON) == unix.ICANON
		})
	}
	return hides
}
