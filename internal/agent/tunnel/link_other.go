//go:build !linux

package tunnel

import "syscall"

// boundRetransmission leaves the system's own limit in place.
func boundRetransmission(string, string, syscall.RawConn) error { return nil }
