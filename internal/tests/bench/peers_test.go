//go:build bench && linux

package bench

import (
	"bufio"
	"encoding/json"
	"io"
	"os/exec"
	"testing"
	"time"

	"arenabridge/internal/host/hosttest"
)

// ripgrep runs rg on the files that we see, and returns what it printed.
func ripgrep(b *testing.B, dir string, arguments ...string) []byte {
	command := exec.Command("rg", append([]string{"--no-config", "--hidden", "--no-require-git", "--no-ignore-global", "--no-ignore-parent"}, arguments...)...)
	command.Dir = dir
	out, err := command.Output()
	hosttest.Check(b, err)
	return out
}

// A fileServer is @modelcontextprotocol/server-filesystem, which speaks on its standard streams.
type fileServer struct {
	process
	ready time.Duration // from its start to its answer to initialize

	b       *testing.B
	command *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

func serveFiles(b *testing.B, dir string) *fileServer {
	s := &fileServer{b: b, command: exec.Command("node", "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js", dir)}
	out, err := s.command.StdoutPipe()
	hosttest.Check(b, err)
	s.out = bufio.NewReaderSize(out, 1<<20)
	s.in, err = s.command.StdinPipe()
	hosttest.Check(b, err)

	start := time.Now()
	hosttest.Check(b, s.command.Start())
	b.Cleanup(s.close)
	s.ask("initialize", args{"protocolVersion": "2025-11-25", "capabilities": args{}, "clientInfo": args{"name": "bench", "version": "1"}})
	s.ready, s.process = time.Since(start), process(s.command.Process.Pid)
	s.send(args{"method": "notifications/initialized"})
	return s
}

func (s *fileServer) send(message args) {
	message["jsonrpc"] = "2.0"
	hosttest.Check(s.b, json.NewEncoder(s.in).Encode(message))
}

// ask returns the text of the answer, if it has any.
func (s *fileServer) ask(method string, params args) (text string) {
	s.send(args{"id": 1, "method": method, "params": params})
	line, err := s.out.ReadBytes('\n')
	hosttest.Check(s.b, err)
	var answer struct {
		Result struct{ Content []struct{ Text string } }
	}
	hosttest.Check(s.b, json.Unmarshal(line, &answer))
	for _, part := range answer.Result.Content {
		text += part.Text
	}
	return text
}

func (s *fileServer) close() {
	if s.command.Process.Kill() == nil {
		_ = s.command.Wait() // it can only say that it was killed
	}
}
