package checkpoint_test

import (
	"os"
	"syscall"
	"testing"
	"time"
)

func TestAWriteThroughMappedMemoryIsSeen(t *testing.T) {
	r := newRig(t, files{"db": "0"})
	r.check(r.Prepare(t.Context()))
	file, err := os.OpenFile(r.path("db"), os.O_RDWR, 0)
	r.check(err)
	defer func() { _ = file.Close() }()
	memory, err := syscall.Mmap(int(file.Fd()), 0, 1, syscall.PROT_WRITE, syscall.MAP_SHARED)
	r.check(err)
	defer func() { _ = syscall.Munmap(memory) }()
	memory[0] = '1'
	time.Sleep(250 * time.Millisecond) // until its stamp would be trusted
	run := r.begin("c")
	memory[0] = '2'
	run.End()
	r.wantSteps("c", "db: 1 to 2")
}
