//go:build e2e && linux

package e2e

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A family is a process and all that it has started, by id.
type family []int

func familyOf(pid int) family {
	members := family{pid}
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, stat := range stats {
		child, _ := strconv.Atoi(filepath.Base(filepath.Dir(stat)))
		if fields := statOf(child); fields != nil && fields[1] == strconv.Itoa(pid) {
			members = append(members, familyOf(child)...)
		}
	}
	return members
}

// statOf returns the fields of a process's stat from its state on, or nil once it has ended.
func statOf(pid int) []string {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return nil
	}
	if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); fields[0] != "Z" {
		return fields
	}
	return nil
}

func (f family) gone() bool {
	return !slices.ContainsFunc(f, func(pid int) bool { return statOf(pid) != nil })
}

// listeners returns the TCP sockets of this machine that listen, as ports by inode.
func listeners() map[string]int {
	const listening = "0A"
	ports := map[string]int{}
	table, _ := os.ReadFile("/proc/net/tcp")
	for line := range strings.Lines(string(table)) {
		if fields := strings.Fields(line); fields[3] == listening {
			_, port, _ := strings.Cut(fields[1], ":")
			number, _ := strconv.ParseUint(port, 16, 16)
			ports["socket:["+fields[9]+"]"] = int(number)
		}
	}
	return ports
}

// sockets returns those of the listeners that the family holds.
func (f family) sockets() map[string]int {
	all, held := listeners(), map[string]int{}
	for _, pid := range f {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		for _, descriptor := range descriptors {
			if socket, _ := os.Readlink(descriptor); all[socket] != 0 {
				held[socket] = all[socket]
			}
		}
	}
	return held
}

// freeAddress returns a loopback address that nothing listens on.
func (m *machine) freeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(m.t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// mustEndAll does what should end the app, and checks that no process or port of it is left.
func (w *window) mustEndAll(end func()) {
	w.t.Helper()
	members := familyOf(w.app.cmd.Process.Pid)
	sockets := members.sockets()
	if len(members) < 3 || len(sockets) < 3 {
		w.t.Fatalf("found only the processes %v and the sockets %v to watch", members, sockets)
	}
	end()
	w.app.exitCode()
	eventually(w.t, fmt.Sprint("the end of the processes ", members), members.gone)
	for socket, port := range listeners() {
		if sockets[socket] != 0 {
			w.t.Errorf("port %d is still open", port)
		}
	}
}
