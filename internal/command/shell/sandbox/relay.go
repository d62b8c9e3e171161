package sandbox

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc"
)

// RelayArg is the argument that asks our binary to call [RunRelay].
const RelayArg = "__relay"

var errNoServer = fault.Define(fault.NotFound, "command.no_server",
	"Nothing listens on port {port} in this agent's sandbox.", "Wait until its server has started, and try again.")

var errNoRelay = fault.DefineReason("command.no_relay", "the relay did not start: {cause}")

// A relay carries connections from a port of the host's loopback into a network.
// It is a process, since a Go program can't join a user namespace once it runs.
type relay struct {
	tree *proc.Tree
	url  string
}

// Expose returns an address at which the host's browser reaches the server on
// a port of the network, until the network is closed. It opens no way out.
func (n *Network) Expose(port int) (url string, err error) {
	ports := n.Ports()
	if !slices.Contains(ports, port) {
		return "", errNoServer.With("port", port)
	}
	prefix, held, err := n.join("")
	if err != nil {
		return "", err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	defer closeAll(held)
	if n.closed {
		return "", errNetworkClosed
	}
	for other, r := range n.relays {
		if !slices.Contains(ports, other) { // its server has gone
			r.tree.Close()
			delete(n.relays, other)
		}
	}
	if n.relays == nil {
		n.relays = map[int]*relay{}
	}
	if n.relays[port] == nil {
		r, err := startRelay(prefix, port)
		if err != nil {
			return "", err
		}
		n.relays[port] = r
	}
	return n.relays[port].url, nil
}

func startRelay(prefix []string, port int) (*relay, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		return nil, err
	}
	defer socket.Close()
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	tree, err := proc.Start(context.Background(), proc.Spec{Argv: append(prefix, self, RelayArg, strconv.Itoa(port)), Files: []*os.File{socket}})
	if err != nil {
		return nil, err
	}
	if _, err := tree.Stdout.Read(make([]byte, 1)); err != nil {
		said, _ := io.ReadAll(tree.Stderr)
		tree.Close()
		return nil, errNoRelay.With("cause", strings.TrimSpace(string(said)))
	}
	// Browsers send a host's cookies to all of its ports, so the page gets a host of its own.
	url := fmt.Sprintf("http://sandbox-%s.localhost:%d/", strings.ToLower(rand.Text()[:8]), listener.Addr().(*net.TCPAddr).Port)
	return &relay{tree: tree, url: url}, nil
}

// RunRelay is a relay's main function. It runs inside the network, with a
// listener of the host's as descriptor 3, until it is killed.
func RunRelay(port string) error {
	listener, err := net.FileListener(os.NewFile(3, "listener"))
	if err != nil {
		return err
	}
	if _, err := os.Stdout.WriteString("ready\n"); err != nil {
		return err
	}
	for {
		browser, err := listener.Accept()
		if err != nil {
			return err
		}
		go carry(browser, port)
	}
}

func carry(browser net.Conn, port string) {
	defer browser.Close()
	server, err := net.Dial("tcp", net.JoinHostPort("127.0.0.1", port))
	if err != nil {
		server, err = net.Dial("tcp", net.JoinHostPort("::1", port))
	}
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(server, browser) // either side may just hang up
		_ = server.(*net.TCPConn).CloseWrite()
	}()
	_, _ = io.Copy(browser, server)
}
