package proc

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
	"unsafe"

	"golang.org/x/sys/windows"

	"arenabridge/internal/platform/fault"
)

var errNUL = fault.DefineReason("proc.nul", "an argument or variable holds a NUL")

// attributeJobList is PROC_THREAD_ATTRIBUTE_JOB_LIST. With it a process is
// born in its job, so there is no moment at which our death would spare it.
// os/exec offers neither this nor a pseudo-console.
const attributeJobList = 0x0002000D

// A startup gathers what CreateProcess needs to connect a child.
type startup struct {
	windows.StartupInfoEx
	attributes *windows.ProcThreadAttributeListContainer
	flags      uint32
	inherit    bool
	files      [3]*os.File    // the child's ends, closed once it has started
	console    windows.Handle // its pseudo-console, if any
}

// launch starts the program in a new job. The function it returns waits until
// the tree is gone, killing it if the context ends first.
func (t *Tree) launch(path string, spec Spec) (func(context.Context) Exit, error) {
	attributes, err := windows.NewProcThreadAttributeList(2)
	if err != nil {
		return nil, err
	}
	defer attributes.Delete()
	j, err := newJob()
	if err != nil {
		return nil, err
	}
	s := &startup{attributes: attributes, flags: windows.CREATE_UNICODE_ENVIRONMENT | windows.EXTENDED_STARTUPINFO_PRESENT}
	if spec.Terminal {
		err = s.useConsole(t)
	} else {
		err = s.usePipes(t, spec.Input)
	}
	var leader windows.Handle
	if err == nil {
		leader, err = s.create(j, path, spec)
	}
	closeAll(s.files[:]...)
	release := func() {
		j.close()
		if s.console != 0 {
			// This ends the output, but may block until the last of it is read.
			go windows.ClosePseudoConsole(s.console)
		}
	}
	if err != nil {
		release()
		return nil, err
	}
	return func(ctx context.Context) Exit {
		defer release()
		defer func() { _ = windows.CloseHandle(leader) }()
		return j.watch(ctx, leader)
	}, nil
}

func (s *startup) usePipes(t *Tree, input bool) (err error) {
	if s.files, err = t.openPipes(input); err != nil {
		return err
	}
	handles := make([]windows.Handle, len(s.files))
	for i, file := range s.files {
		handles[i] = windows.Handle(file.Fd())
		if err := windows.SetHandleInformation(handles[i], windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	s.StdInput, s.StdOutput, s.StdErr = handles[0], handles[1], handles[2]
	s.inherit = true
	s.flags |= windows.CREATE_NO_WINDOW
	return s.attributes.Update(windows.PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
		unsafe.Pointer(&handles[0]), uintptr(len(handles))*unsafe.Sizeof(handles[0]))
}

func (s *startup) useConsole(t *Tree) (err error) {
	if s.files[0], t.Stdin, err = os.Pipe(); err != nil {
		return err
	}
	if t.Stdout, s.files[1], err = os.Pipe(); err != nil {
		return err
	}
	for _, file := range []*os.File{s.files[0], s.files[1], t.Stdin, t.Stdout} {
		// A console that inherited our end of its input would never see it close.
		if err := windows.SetHandleInformation(windows.Handle(file.Fd()), windows.HANDLE_FLAG_INHERIT, 0); err != nil {
			return err
		}
	}
	in, out := windows.Handle(s.files[0].Fd()), windows.Handle(s.files[1].Fd())
	if err := windows.CreatePseudoConsole(windows.Coord{X: Columns, Y: Rows}, in, out, 0, &s.console); err != nil {
		return err
	}
	// This attribute takes the handle itself in place of a pointer to it.
	return s.attributes.Update(windows.PROC_THREAD_ATTRIBUTE_PSEUDOCONSOLE,
		*(*unsafe.Pointer)(unsafe.Pointer(&s.console)), unsafe.Sizeof(s.console))
}

func (s *startup) create(j *job, path string, spec Spec) (windows.Handle, error) {
	if err := s.attributes.Update(attributeJobList, unsafe.Pointer(&j.handle), unsafe.Sizeof(j.handle)); err != nil {
		return 0, err
	}
	path, line, err := commandLine(path, spec)
	if err != nil {
		return 0, err
	}
	dir, err := filepath.Abs(spec.Dir)
	if err != nil {
		return 0, err
	}
	if strings.Contains(path+line+dir+strings.Join(spec.Env, ""), "\x00") {
		return 0, errNUL
	}
	s.Cb = uint32(unsafe.Sizeof(s.StartupInfoEx))
	s.Flags = windows.STARTF_USESTDHANDLES // even with none, or a terminal's child would get ours
	s.ProcThreadAttributeList = s.attributes.List()
	var info windows.ProcessInformation
	err = windows.CreateProcess(wide(path), wide(line), nil, nil, s.inherit, s.flags,
		wide(environmentBlock(spec.Env)), wide(dir), &s.StartupInfo, &info)
	if err != nil {
		return 0, err
	}
	_ = windows.CloseHandle(info.Thread)
	return info.Process, nil
}

// environmentBlock joins env as Windows wants it: sorted, each ended by a NUL.
func environmentBlock(env []string) string {
	key := func(entry string) string { return strings.ToUpper(strings.Replace(entry, "=", "\x00", 1)) }
	sorted := slices.SortedFunc(slices.Values(env), func(a, b string) int { return strings.Compare(key(a), key(b)) })
	return strings.Join(sorted, "\x00") + "\x00"
}

func wide(text string) *uint16 { return &utf16.Encode([]rune(text + "\x00"))[0] }
