package proctest

import (
	"context"
	"errors"
	"net"
	"os"
	"testing"
	"time"

	"arenabridge/internal/platform/proc"
)

// A Witness knows whether the processes that connected to it still live.
type Witness struct {
	tb       testing.TB
	listener *net.TCPListener
	held     []net.Conn
}

// NewWitness listens on loopback until the test ends.
func NewWitness(tb testing.TB) *Witness {
	tb.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = listener.Close() })
	return &Witness{tb: tb, listener: listener}
}

// Addr is the ADDR that a role takes.
func (w *Witness) Addr() string { return w.listener.Addr().String() }

// Await waits until n more processes have connected.
func (w *Witness) Await(n int) {
	w.tb.Helper()
	_ = w.listener.SetDeadline(time.Now().Add(Patience))
	for i := range n {
		conn, err := w.listener.Accept()
		if err != nil {
			w.tb.Fatalf("only %d of %d processes started: %v", i, n, err)
		}
		w.tb.Cleanup(func() { _ = conn.Close() })
		w.held = append(w.held, conn)
	}
}

// WantDead fails the test unless every process dies.
func (w *Witness) WantDead() {
	w.tb.Helper()
	if n := w.living(Patience / 4); n > 0 {
		w.tb.Errorf("%d of %d processes survived", n, len(w.held))
	}
}

// WantAlive fails the test if any process has died.
func (w *Witness) WantAlive() {
	w.tb.Helper()
	if n := w.living(20 * time.Millisecond); n < len(w.held) {
		w.tb.Errorf("only %d of %d processes still live", n, len(w.held))
	}
}

func (w *Witness) living(wait time.Duration) (n int) {
	for _, conn := range w.held {
		_ = conn.SetReadDeadline(time.Now().Add(wait))
		if _, err := conn.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
			n++
		}
	}
	return n
}

func app(addr string) error {
	tree, err := proc.Start(context.Background(), proc.Spec{Argv: Argv("family", addr), Env: os.Environ()})
	if err != nil {
		return err
	}
	defer tree.Close()
	tree.Wait()
	return nil
}
