package shell

import (
	"sync"

	"arenabridge/internal/command/shell/output"
	"arenabridge/internal/platform/charset"
)

// A Reading says which part of a command's output an agent wants.
type Reading struct {
	Offset int
	// InTurn asks for the page at Offset. Without it, output that is too long loses its middle.
	InTurn bool
	// Encoding, if set, decodes the output anew, as that. Its offsets are then its own.
	Encoding string
}

// undecoded is what a command printed, kept in case it was read in the wrong encoding.
type undecoded struct {
	stdout, stderr output.Undecoded

	mu       sync.Mutex
	encoding string // of final
	final    *output.Log
}

func (u *undecoded) ascii() bool { return u.stdout.ASCII() && u.stderr.ASCII() }

// Read returns some of the agent's view of the output, and the offset that continues it.
func (p *Process) Read(r Reading) (text string, next int, truncated bool, err error) {
	log, err := p.logIn(r.Encoding)
	if err != nil {
		return "", 0, false, err
	}
	read := log.Text
	if r.InTurn {
		read = log.Page
	}
	text, next, truncated = read(r.Offset)
	return text, next, truncated, nil
}

// Backlog reports whether there is more from offset on than one read returns.
func (p *Process) Backlog(offset int) bool { return p.log.Backlog(offset) }

// logIn returns the output as it reads in an encoding, or for "", in the one that the command was run with.
func (p *Process) logIn(encoding string) (*output.Log, error) {
	set, err := charset.Named(encoding)
	u := &p.undecoded
	if err != nil || encoding == "" || set.Name == p.charset.Name || u.ascii() {
		return p.log, err
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.encoding == set.Name {
		return u.final, nil
	}
	ended := false
	select {
	case <-p.done:
		ended = true
	default:
	}
	log := output.New()
	log.Find = p.log.Find
	if err = u.stdout.Decode(log.Stdout(), set, log.Find, ended); err == nil {
		err = u.stderr.Decode(log.Stderr(), set, log.Find, ended)
	}
	if err == nil && ended {
		log.Flush()
		u.encoding, u.final = set.Name, log
	}
	return log, err
}
