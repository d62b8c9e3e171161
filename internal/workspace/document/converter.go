package document

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc"
)

// ChildArg is the argument that asks our binary to call convert.RunChild. The
// next argument is the folder for the compiled PDF engine.
const ChildArg = "__convert"

// The limits of one conversion. The child ends itself with ExitMemory when it passes MaxMemory.
const (
	MaxMemory  = 768 << 20
	ExitMemory = 12
	maxTime    = 15 * time.Second
)

const (
	// prepareTime bounds the first compilation of the PDF engine, on a slow computer.
	prepareTime = 3 * time.Minute
	// idleTime is how long the child waits for the next page before it gives its memory back.
	idleTime = time.Minute
)

// A Converter converts one file at a time. It costs nothing until it is used.
type Converter struct {
	cacheDir string
	limit    time.Duration
	life     context.Context
	end      context.CancelFunc

	turn  chan struct{} // holds a token while the fields below are in use
	child *child
	idle  *time.Timer
	last  converted // a long text is read in several calls
}

type converted struct {
	key     string
	content Content
}

// NewConverter returns a Converter that keeps the compiled PDF engine in
// cacheDir. That is machine code, so no agent may be able to write there.
func NewConverter(cacheDir string) *Converter {
	c := &Converter{cacheDir: cacheDir, limit: maxTime, turn: make(chan struct{}, 1)}
	c.life, c.end = context.WithCancel(context.Background())
	return c
}

// Close ends the child, and any conversion with it.
func (c *Converter) Close() {
	c.end()
	c.rest()
}

// Active reports whether a conversion is under way, which may need the cache.
func (c *Converter) Active() bool { return len(c.turn) > 0 }

// Convert returns what a file holds, or a refusal that names it.
func (c *Converter) Convert(ctx context.Context, request Request) (Content, error) {
	if request.Kind == PDF && !bytes.Contains(request.Data[:min(len(request.Data), SniffLen)], []byte("%PDF-")) {
		return Content{}, request.Damaged("it does not begin as one")
	}
	select {
	case c.turn <- struct{}{}:
	case <-ctx.Done():
		return Content{}, ctx.Err()
	}
	var content Content
	done := make(chan error, 1)
	go func() {
		defer func() { <-c.turn }()
		var err error
		content, err = c.convert(ctx, request)
		done <- err
	}()
	select {
	case err := <-done:
		return content, err
	case <-ctx.Done():
		return Content{}, ctx.Err()
	}
}

func (c *Converter) convert(ctx context.Context, request Request) (_ Content, err error) {
	if c.idle == nil {
		c.idle = time.AfterFunc(idleTime, c.rest)
	}
	defer c.idle.Reset(idleTime)
	key := fmt.Sprint(sha256.Sum256(request.Data), request.Kind, request.Pages, request.AsImage, request.Enough)
	if c.last.key == key {
		return c.last.content, nil
	}
	if c.child == nil {
		if c.child, err = startChild(c.life, c.cacheDir); err != nil {
			return Content{}, err
		}
	}
	if request.Kind == PDF {
		// This goes on if the caller gives up, or an impatient one would never get a page.
		if _, err := c.ask(c.life, Request{Name: request.Name, Kind: PDF}, prepareTime); err != nil {
			return Content{}, err
		}
	}
	content, err := c.ask(ctx, request, c.limit)
	if err == nil {
		c.last = converted{key, content}
	}
	return content, err
}

// ask puts one request to the child, and ends a child that doesn't answer it.
func (c *Converter) ask(ctx context.Context, request Request, limit time.Duration) (Content, error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	spare := context.AfterFunc(limited, c.child.tree.Kill)
	var reply Reply
	err := c.child.requests.Encode(request)
	if err == nil {
		err = c.child.replies.Decode(&reply)
	}
	if spared := spare(); spared && err == nil {
		if reply.Code != "" {
			return Content{}, fault.Newf(reply.Code, "%s", reply.Message).Hintf("%s", reply.Hint)
		}
		return reply.Content, nil
	}
	select { // its exit code tells why
	case <-c.child.tree.Done():
	case <-time.After(time.Second):
	}
	tree := c.child.tree
	c.dismiss()
	switch {
	case ctx.Err() != nil || c.life.Err() != nil:
		return Content{}, context.Canceled
	case errors.Is(limited.Err(), context.DeadlineExceeded):
		return Content{}, request.TooLarge(fmt.Sprintf("it took over %v", limit))
	case tree.Wait().Code == ExitMemory:
		return Content{}, request.TooLarge(fmt.Sprintf("it needs over %d MiB of memory", MaxMemory>>20))
	}
	return Content{}, request.Damaged("the converter stopped on it")
}

// rest waits for its turn, and frees all that the Converter holds.
func (c *Converter) rest() {
	c.turn <- struct{}{}
	defer func() { <-c.turn }()
	if c.idle != nil {
		c.idle.Stop()
	}
	c.dismiss()
}

func (c *Converter) dismiss() {
	if c.child != nil {
		c.child.tree.Close()
	}
	c.child, c.last = nil, converted{}
}

type child struct {
	tree     *proc.Tree
	requests *gob.Encoder
	replies  *gob.Decoder
}

func startChild(ctx context.Context, cacheDir string) (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	tree, err := proc.Start(ctx, proc.Spec{Argv: []string{self, ChildArg, cacheDir}, Env: os.Environ(), Input: true})
	if err != nil {
		return nil, err
	}
	go func() { _, _ = io.Copy(io.Discard, tree.Stderr) }()
	return &child{tree, gob.NewEncoder(tree.Stdin), gob.NewDecoder(tree.Stdout)}, nil
}
