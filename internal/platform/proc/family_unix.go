//go:build unix

package proc

import "syscall"

// A process is one row of the system's table of living processes.
type process struct {
	pid, parent, group, session int
	name                        string
}

// family returns the processes that satisfy founder, and their descendants.
func family(founder func(process) bool) []process {
	var members []process
	children := map[int][]process{}
	for _, p := range processes() {
		if founder(p) {
			members = append(members, p)
		} else {
			children[p.parent] = append(children[p.parent], p)
		}
	}
	for i := 0; i < len(members); i++ {
		members = append(members, children[members[i].pid]...)
	}
	return members
}

// kill signals each member's group too, which catches what it has forked since
// it was listed. A tree starts in a session of its own, so it can never share
// a group with a stranger.
func kill(members []process) {
	for _, p := range members {
		if p.group > 1 {
			_ = syscall.Kill(-p.group, syscall.SIGKILL)
		}
		_ = syscall.Kill(p.pid, syscall.SIGKILL)
	}
}

// endWithoutKeeper ends what can still be traced of a tree whose keeper was
// itself killed: the leader's session and its descendants.
func endWithoutKeeper(leader int) Exit {
	kill(family(func(p process) bool { return leader != 0 && p.session == leader }))
	return Exit{Code: -1, Killed: true, Untraced: true}
}

func names(members []process) []string {
	var all []string
	for _, p := range members {
		all = append(all, p.name)
	}
	return all
}
