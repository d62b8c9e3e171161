//go:build unix

package settings

import "os"

// MakePrivateDir creates a folder that only the user can enter. One that
// exists keeps the permissions that its owner gave it.
func MakePrivateDir(dir string) error { return os.MkdirAll(dir, 0o700) }
