//go:build unix

package store

import "golang.org/x/sys/unix"

// Free implements [Disk].
func (OS) Free(dir string) (int64, error) {
	var drive unix.Statfs_t
	err := unix.Statfs(dir, &drive)
	return int64(drive.Bavail * uint64(drive.Bsize)), err
}
