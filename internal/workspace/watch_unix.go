//go:build unix

package workspace

import "github.com/fsnotify/fsnotify"

// A systemWatch has the system watch each wanted folder.
type systemWatch struct{ events *fsnotify.Watcher }

func newSystemWatch(string) (*systemWatch, error) {
	events, err := fsnotify.NewWatcher()
	return &systemWatch{events}, err
}

// set replaces the watched folders, which are absolute.
func (s *systemWatch) set(wanted map[string]bool) {
	// Either call fails for a folder that has just gone, which its parent reports.
	for _, dir := range s.events.WatchList() {
		if !wanted[dir] {
			_ = s.events.Remove(dir)
		}
		delete(wanted, dir)
	}
	for dir := range wanted {
		_ = s.events.Add(dir)
	}
}

// next waits for a change in a watched folder. It reports false once the watch is closed.
func (s *systemWatch) next() (open bool) {
	select {
	case _, open = <-s.events.Events:
	case _, open = <-s.events.Errors: // events were lost, so something changed
	}
	return open
}

func (s *systemWatch) close() error { return s.events.Close() }
