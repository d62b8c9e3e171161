package proc

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

const adoptsOrphans = true

// executable names our binary even after an upgrade has replaced its file.
func executable() (string, error) { return "/proc/self/exe", nil }

// keeperAttributes has our death wake a keeper that its tree has stopped.
func keeperAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGCONT}
}

func becomeKeeper() error {
	_ = os.WriteFile("/proc/self/comm", []byte(keeperName), 0) // only so that ps doesn't say "exe"
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

func processes() []process {
	var all []process
	entries, _ := os.ReadDir("/proc") // we were started through it
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat, err := os.ReadFile("/proc/" + entry.Name() + "/stat")
		if err != nil {
			continue // it has just exited
		}
		// The line is "PID (NAME) STATE PARENT GROUP SESSION …", and a name
		// may hold anything. Zombies count: their other threads may be alive.
		_, rest, _ := strings.Cut(string(stat), "(")
		name, rest, _ := strings.CutLast(rest, ")")
		p, state := process{pid: pid, name: name}, ""
		if _, err := fmt.Sscan(rest, &state, &p.parent, &p.group, &p.session); err == nil {
			all = append(all, p)
		}
	}
	return all
}
