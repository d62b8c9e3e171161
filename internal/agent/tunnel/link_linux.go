package tunnel

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// boundRetransmission gives up on data that the edge has not acknowledged in
// half a minute. Keep-alives pause while data is in flight, and Linux would go
// on sending it into a dead link for a quarter of an hour.
func boundRetransmission(_, _ string, socket syscall.RawConn) error {
	return socket.Control(func(fd uintptr) {
		// A kernel without the option still makes a good connection.
		_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_USER_TIMEOUT, 30_000)
	})
}
