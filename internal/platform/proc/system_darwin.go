package proc

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const adoptsOrphans = false

func executable() (string, error) { return os.Executable() }

func keeperAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func becomeKeeper() error { return nil }

func processes() []process {
	var all []process
	table, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // the keeper asks again while it has children
	for i := range table {
		row := &table[i]
		pid := int(row.Proc.P_pid)
		session, err := unix.Getsid(pid)
		if err != nil || pid == 0 {
			continue // it has exited
		}
		all = append(all, process{
			pid: pid, parent: int(row.Eproc.Ppid), group: int(row.Eproc.Pgid), session: session,
			name: unix.ByteSliceToString(row.Proc.P_comm[:]),
		})
	}
	return all
}
