//go:build bench && linux

package bench

import (
	"fmt"
	"os"
	"strings"
	"time"
)

// A process is watched from outside, by its id. One that is gone reads as zeros.
type process int

func (p process) read(name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p, name))
	return string(text)
}

// resident returns the megabytes in memory now, the program's own code included.
func (p process) resident() float64 { return p.megabytes("VmRSS:") }

// peak returns the most that resident has been.
func (p process) peak() float64 { return p.megabytes("VmHWM:") }

func (p process) megabytes(field string) float64 {
	_, rest, _ := strings.Cut(p.read("status"), field)
	var kibibytes float64
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / 1e6
}

func (p process) handles() int {
	open, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", p))
	return len(open)
}

// busy returns the processor time that it has used.
func (p process) busy() time.Duration {
	const tick, userField = 10 * time.Millisecond, 11
	_, rest, _ := strings.Cut(p.read("stat"), ") ")
	var user, system int64
	if fields := strings.Fields(rest); len(fields) > userField+1 {
		_, _ = fmt.Sscan(fields[userField]+" "+fields[userField+1], &user, &system)
	}
	return time.Duration(user+system) * tick
}

// settle waits for its background work to end.
func (p process) settle() {
	for before := time.Duration(-1); before != p.busy(); time.Sleep(150 * time.Millisecond) {
		before = p.busy()
	}
}
