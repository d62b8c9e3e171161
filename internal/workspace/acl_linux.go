package workspace

import "os"

// copyAccessList has nothing to do: on Linux the list is an extended attribute.
func (w *Workspace) copyAccessList(string, *os.File) error { return nil }
