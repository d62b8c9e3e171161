package workspace

import (
	"encoding/binary"
	"errors"
	"path/filepath"
	"strings"
	"sync/atomic"
	"unicode/utf16"

	"golang.org/x/sys/windows"
)

const (
	watchBuffer = 64 << 10 // the most that a network share allows
	watchedFor  = windows.FILE_NOTIFY_CHANGE_FILE_NAME | windows.FILE_NOTIFY_CHANGE_DIR_NAME |
		windows.FILE_NOTIFY_CHANGE_SIZE | windows.FILE_NOTIFY_CHANGE_LAST_WRITE
)

// A systemWatch is one recursive watch on the root, whose events it filters.
// A handle on a subfolder would keep every folder above it from being renamed or deleted.
type systemWatch struct {
	root       string
	folder     windows.Handle
	closing    windows.Handle // an event
	overlapped windows.Overlapped
	buffer     []byte
	pending    bool // a read is under way; only next touches it after the start
	wanted     atomic.Pointer[map[string]bool]
}

func newSystemWatch(root string) (*systemWatch, error) {
	name, err := windows.UTF16PtrFromString(root)
	if err != nil {
		return nil, err
	}
	s := &systemWatch{root: root, buffer: make([]byte, watchBuffer)}
	s.set(nil)
	s.folder, err = windows.CreateFile(name, windows.FILE_LIST_DIRECTORY,
		windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE, nil,
		windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS|windows.FILE_FLAG_OVERLAPPED, 0)
	if err != nil {
		return nil, err
	}
	if s.closing, err = windows.CreateEvent(nil, 1, 0, nil); err == nil {
		s.overlapped.HEvent, err = windows.CreateEvent(nil, 1, 0, nil)
	}
	if err == nil {
		err = s.read()
	}
	if err != nil {
		s.release()
		return nil, err
	}
	return s, nil
}

func (s *systemWatch) read() error {
	err := windows.ReadDirectoryChanges(s.folder, &s.buffer[0], watchBuffer, true, watchedFor, nil, &s.overlapped, 0)
	s.pending = err == nil
	return err
}

// set replaces the watched folders, which are absolute.
func (s *systemWatch) set(wanted map[string]bool) {
	folded := map[string]bool{}
	for dir := range wanted {
		folded[strings.ToLower(filepath.Clean(dir))] = true
	}
	s.wanted.Store(&folded)
}

// next waits for a change in a watched folder. It reports false once the watch is closed.
func (s *systemWatch) next() bool {
	for s.pending {
		which, err := windows.WaitForMultipleObjects([]windows.Handle{s.closing, s.overlapped.HEvent}, false, windows.INFINITE)
		if err != nil || which == windows.WAIT_OBJECT_0 {
			break
		}
		var size uint32
		err = windows.GetOverlappedResult(s.folder, &s.overlapped, &size, false)
		// With no events, there were too many, so something changed. Or the read ended with the thread that began it.
		changed := size == 0 || s.concernsUs(s.buffer[:size])
		if err != nil && !errors.Is(err, windows.ERROR_NOTIFY_ENUM_DIR) && !errors.Is(err, windows.ERROR_OPERATION_ABORTED) {
			s.pending = false // the root has gone
			return true
		}
		if s.read() != nil || changed {
			return true
		}
	}
	_, _ = windows.WaitForSingleObject(s.closing, windows.INFINITE)
	s.release()
	return false
}

// concernsUs reads FILE_NOTIFY_INFORMATION records: the offset of the next, an action, a length and a name.
func (s *systemWatch) concernsUs(records []byte) bool {
	wanted := *s.wanted.Load()
	for {
		units := make([]uint16, binary.LittleEndian.Uint32(records[8:])/2)
		for i := range units {
			units[i] = binary.LittleEndian.Uint16(records[12+2*i:])
		}
		name := string(utf16.Decode(units))
		path := strings.ToLower(filepath.Join(s.root, name))
		if wanted[filepath.Dir(path)] || wanted[path] || strings.Contains(filepath.Dir(name), "~") { // a short name could be any folder's
			return true
		}
		next := binary.LittleEndian.Uint32(records)
		if next == 0 {
			return false
		}
		records = records[next:]
	}
}

func (s *systemWatch) close() error { return windows.SetEvent(s.closing) }

// release waits until the system has let go of the buffer, and frees the handles.
func (s *systemWatch) release() {
	if s.pending {
		_ = windows.CancelIoEx(s.folder, &s.overlapped) // it fails if the read has just ended
		_ = windows.GetOverlappedResult(s.folder, &s.overlapped, new(uint32), true)
	}
	for _, handle := range []windows.Handle{s.folder, s.closing, s.overlapped.HEvent} {
		_ = windows.CloseHandle(handle)
	}
}
