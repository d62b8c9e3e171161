//go:build bench && linux

package bench

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"arenabridge/internal/host/hosttest"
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
func (p process) busy() time.Duration { return p.times(2) }

// familyBusy adds the time of all its descendants, living or not.
func (p process) familyBusy() time.Duration {
	total := p.times(4)
	threads, _ := os.ReadDir(fmt.Sprintf("/proc/%d/task", p))
	for _, thread := range threads {
		for child := range strings.FieldsSeq(p.read("task/" + thread.Name() + "/children")) {
			id, _ := strconv.Atoi(child)
			total += process(id).familyBusy()
		}
	}
	return total
}

// times adds up the first few of its user and system time, and those of its children that have ended.
func (p process) times(count int) (total time.Duration) {
	const tick, userField = 10 * time.Millisecond, 11
	_, rest, _ := strings.Cut(p.read("stat"), ") ")
	if fields := strings.Fields(rest); len(fields) >= userField+count {
		for _, field := range fields[userField : userField+count] {
			ticks, _ := strconv.Atoi(field)
			total += time.Duration(ticks) * tick
		}
	}
	return total
}

// settle waits for its background work to end.
func (p process) settle() {
	for before := time.Duration(-1); before != p.busy(); time.Sleep(150 * time.Millisecond) {
		before = p.busy()
	}
}

// uncache has a program read from the disk at its next start, as an installed one is. Of a file
// that the linker has just written, Linux maps megabytes more, and counts them as resident.
func uncache(b *testing.B, program string) {
	file, err := os.Open(program)
	hosttest.Check(b, err)
	defer file.Close()
	hosttest.Check(b, errors.Join(file.Sync(), unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED)))
}
