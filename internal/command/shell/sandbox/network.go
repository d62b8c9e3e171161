package sandbox

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc"
)

// A Network is a private localhost that several cells share, and that reaches
// nothing of the host's. The zero value is ready, and is made when first joined.
//
// It is a network namespace and the user namespace that owns it. Open files
// keep the two alive, so it needs no process, and ends with ours. bubblewrap
// can't join a network namespace, so nsenter does that before it.
type Network struct {
	mu     sync.Mutex
	files  []*os.File // those of namespaceFiles; nil until it is made
	closed bool
	relays map[int]*relay // by the server's port
}

// namespaceFiles are opened in /proc/PID: the two namespaces, and then the tables of sockets, of which there may be none for IPv6.
var namespaceFiles = []string{"ns/user", "ns/net", "net/tcp", "net/tcp6"}

var (
	errNetworkClosed = fault.DefineReason("command.grant_ended", "its grant has ended")
	errNoNsenter     = fault.DefineReason("command.no_nsenter", "nsenter, of the util-linux package, is not installed")
	errNoNetwork     = fault.DefineReason("command.no_network", "a shared network can't be made or joined: {cause}")
)

// join returns the arguments that run a program in the network, and the files
// that must stay open until it has started.
func (n *Network) join(root string) (prefix []string, held []*os.File, err error) {
	nsenter, err := proc.LookPath("nsenter", os.Environ())
	if err != nil || within(root, nsenter) {
		return nil, nil, errNoNsenter
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.closed {
		return nil, nil, errNetworkClosed
	} else if n.files == nil {
		if n.files, err = makeNetwork(nsenter); err != nil {
			return nil, nil, err
		}
	}
	for _, file := range n.files[:2] {
		// Its own copies, so that their numbers can't pass to another network's meanwhile.
		own, err := os.Open(procPath(file))
		if err != nil {
			closeAll(held)
			return nil, nil, err
		}
		held = append(held, own)
	}
	return enter(nsenter, held), held, nil
}

// enter names the namespaces by our descriptors. Inherited ones would pass on to the program.
func enter(nsenter string, files []*os.File) []string {
	return []string{nsenter, "--preserve-credentials", "--user=" + procPath(files[0]), "--net=" + procPath(files[1]), "--"}
}

func procPath(file *os.File) string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), file.Fd()) }

// makeNetwork has bubblewrap make the namespaces and bring up their loopback.
func makeNetwork(nsenter string) (files []*os.File, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	maker := exec.CommandContext(ctx, *working.Load(), "--unshare-user", "--unshare-net", "--cap-drop", "ALL", "--ro-bind", "/", "/",
		"/bin/sh", "-c", "echo $$; read line")
	maker.Env = []string{}
	stdin, inErr := maker.StdinPipe()
	stdout, outErr := maker.StdoutPipe()
	if err := errors.Join(inErr, outErr, maker.Start()); err != nil {
		return nil, err
	}
	defer func() {
		_ = stdin.Close()
		_ = maker.Wait() // it has done its work, or we have said why not
	}()
	var pid int
	if _, err := fmt.Fscan(stdout, &pid); err != nil {
		return nil, errNoNetwork.Because(err)
	}
	for i, name := range namespaceFiles {
		if file, err := os.Open(fmt.Sprintf("/proc/%d/%s", pid, name)); err == nil {
			files = append(files, file)
		} else if i < 2 {
			closeAll(files)
			return nil, err
		}
	}
	// Some systems let bubblewrap make a namespace, and nobody join it or nest another in it.
	trial := slices.Concat(enter(nsenter, files), []string{*working.Load()}, isolation, []string{"--share-net", "--ro-bind", "/", "/", "/bin/sh", "-c", ":"})
	if said, err := exec.CommandContext(ctx, trial[0], trial[1:]...).CombinedOutput(); err != nil {
		closeAll(files)
		return nil, errNoNetwork.With("cause", strings.TrimSpace(string(said)))
	}
	return files, nil
}

// Ports returns those on which something in the network listens, in order.
func (n *Network) Ports() []int {
	const listening = "0A"
	n.mu.Lock()
	defer n.mu.Unlock()
	ports := []int{}
	for _, table := range n.files[min(len(n.files), 2):] {
		for rows := bufio.NewScanner(io.NewSectionReader(table, 0, 1<<20)); rows.Scan(); {
			// A row is "0: 0100007F:1F90 00000000:0000 0A …", and those that listen come first.
			fields := strings.Fields(rows.Text())
			if len(fields) < 4 || fields[3] != listening {
				continue
			}
			_, hex, _ := strings.Cut(fields[1], ":")
			if port, err := strconv.ParseUint(hex, 16, 16); err == nil {
				ports = append(ports, int(port))
			}
		}
	}
	slices.Sort(ports)
	return slices.Compact(ports)
}

// Close ends the network's relays, and the network itself once no cell is left in it.
func (n *Network) Close() {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, r := range n.relays {
		r.tree.Close()
	}
	closeAll(n.files)
	n.files, n.relays, n.closed = nil, nil, true
}

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
