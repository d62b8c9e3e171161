package proc

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// killedCode is the exit code of a killed tree: SIGKILL's, as on Unix.
const killedCode = 137

// RunChild has no use on Windows, where the system ends our trees.
func RunChild() error { return errors.New(ChildArg + " is not used on Windows") }

// A job is a Job Object whose processes die when its one handle, ours, closes.
type job struct{ handle windows.Handle }

func newJob() (*job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
		windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION // or a crash would wait on a dialog
	if err := setLimits(handle, uintptr(unsafe.Pointer(&limits)), unsafe.Sizeof(limits)); err != nil {
		return nil, errors.Join(err, windows.CloseHandle(handle))
	}
	return &job{handle}, nil
}

// setLimits exists for its directive, which keeps limits from moving.
//
//go:uintptrescapes
func setLimits(handle windows.Handle, limits, size uintptr) error {
	_, err := windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation, limits, uint32(size))
	return err
}

func (j *job) close() { _ = windows.CloseHandle(j.handle) }

func (j *job) kill() { _ = windows.TerminateJobObject(j.handle, killedCode) }

// watch waits until the leader exits or ctx ends, and then ends the tree.
func (j *job) watch(ctx context.Context, leader windows.Handle) Exit {
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_, _ = windows.WaitForSingleObject(leader, windows.INFINITE)
	}()
	exit := Exit{Code: -1}
	select {
	case <-exited:
		exit.Leftovers = j.await(ctx, linger)
	case <-ctx.Done():
		exit.Killed = true
	}
	j.kill()
	exit.Survivors = j.await(context.WithoutCancel(ctx), patience)
	select {
	case <-exited:
		var code uint32
		if windows.GetExitCodeProcess(leader, &code) == nil {
			exit.Code = int(code)
		}
	case <-time.After(patience):
	}
	return exit
}

// await gives the job some time to empty, and returns the names of what is left.
func (j *job) await(ctx context.Context, limit time.Duration) []string {
	for until := time.Now().Add(limit); ; time.Sleep(recheck) {
		// A console's host is the system's doing, and leaves with its last client.
		left := slices.DeleteFunc(j.names(), func(name string) bool { return strings.EqualFold(name, "conhost.exe") })
		if len(left) == 0 {
			return nil
		}
		if ctx.Err() != nil || time.Now().After(until) {
			return left
		}
	}
}

func (j *job) names() []string {
	var list struct {
		assigned, listed uint32
		pids             [256]uintptr
	}
	// With more processes than fit, this fails but lists the first ones.
	_ = listProcesses(j.handle, uintptr(unsafe.Pointer(&list)), unsafe.Sizeof(list))
	var all []string
	for _, pid := range list.pids[:list.listed] {
		all = append(all, programName(uint32(pid)))
	}
	return all
}

//go:uintptrescapes
func listProcesses(handle windows.Handle, list, size uintptr) error {
	return windows.QueryInformationJobObject(handle, windows.JobObjectBasicProcessIdList, list, uint32(size), nil)
}

func programName(pid uint32) string {
	const unknown = "a process"
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, pid)
	if err != nil {
		return unknown
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var path [1024]uint16
	size := uint32(len(path))
	if windows.QueryFullProcessImageName(handle, 0, &path[0], &size) != nil {
		return unknown
	}
	return filepath.Base(windows.UTF16ToString(path[:size]))
}
