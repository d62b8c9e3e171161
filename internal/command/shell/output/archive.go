package output

import (
	"bytes"
	"compress/flate"
	"io"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	blockSize = 128 << 10
	// archiveBudget is the memory of one archive. Logs pack to a fifth or less.
	archiveBudget = 4 << 20
	// SharedBudget is that of all the archives that share a [Room]. Past it, each may still hold leastBudget.
	SharedBudget, leastBudget = 24 << 20, 256 << 10
)

// A Room counts the memory in which the running commands keep their output. Its zero value is empty.
type Room struct{ used atomic.Int64 }

// An archive holds all of a log's text, so that what an answer cut can be read later. It is packed,
// and stays in memory, since it is not yet masked. Over its budget, it loses its middle.
type archive struct {
	sealed []block // in order; each never changes
	open   block
	cost   int   // of the sealed blocks
	head   int   // how many blocks come before the lost middle, once there is one
	room   *Room // nil if it shares none
}

// A block is a stretch of the log, both streams together.
type block struct {
	start, length int
	data          []byte  // packed once the block is sealed
	turns         []int32 // where the stream changes; stdout has the first turn
}

func (b block) end() int  { return b.start + b.length }
func (b block) cost() int { return len(b.data) + 4*len(b.turns) }

type packer struct {
	writer *flate.Writer
	packed bytes.Buffer
}

var packers = sync.Pool{New: func() any {
	writer, _ := flate.NewWriter(nil, flate.BestSpeed) // that level exists
	return &packer{writer: writer}
}}

func pack(data []byte) []byte {
	p := packers.Get().(*packer)
	defer packers.Put(p)
	p.packed.Reset()
	p.writer.Reset(&p.packed)
	_, _ = p.writer.Write(data) // a buffer takes all
	_ = p.writer.Close()
	return bytes.Clone(p.packed.Bytes())
}

func (a *archive) add(text []byte, stderr bool) {
	open := &a.open
	if stderr != (len(open.turns)%2 == 1) {
		open.turns = append(open.turns, int32(open.length))
	}
	open.data, open.length = append(open.data, text...), open.length+len(text)
	if open.cost() < blockSize {
		return
	}
	sealed := block{open.start, open.length, pack(open.data), slices.Clone(open.turns)}
	a.sealed, a.cost, a.open = append(a.sealed, sealed), a.cost+sealed.cost(), block{start: sealed.end(), data: open.data[:0]}
	overBudget := a.room != nil && a.room.used.Add(int64(sealed.cost())) > SharedBudget
	budget := archiveBudget
	if overBudget {
		budget = min(budget, max(leastBudget, a.cost-sealed.cost()))
	}
	a.shrink(budget)
}

// shrink drops blocks from the middle, and always from the same place, so that there is one gap.
func (a *archive) shrink(budget int) {
	for a.cost > budget && a.head < len(a.sealed)-1 {
		if a.head == 0 {
			for before := 0; before < budget/2 && a.head < len(a.sealed)-1; a.head++ {
				before += a.sealed[a.head].cost()
			}
			continue
		}
		lost := a.sealed[a.head].cost()
		if a.cost -= lost; a.room != nil {
			a.room.used.Add(-int64(lost))
		}
		a.sealed = slices.Delete(a.sealed, a.head, a.head+1)
	}
}

// leave gives back the archive's part of its room.
func (a *archive) leave() {
	if a.room != nil {
		a.room.used.Add(-int64(a.cost))
		a.room = nil
	}
}

// gap returns the stretch that has been lost. It is empty if none has.
func (a *archive) gap() (from, to int) {
	for _, b := range a.sealed {
		if b.start != from {
			return from, b.start
		}
		from = b.end()
	}
	return 0, 0
}

// each calls visit with every piece of one stream that lies between two cursors, and the cursor of that piece.
func (a *archive) each(from, to int, visit func(cursor int, text []byte, stderr bool)) {
	for i, b := range append(slices.Clip(a.sealed), a.open) {
		if b.end() <= from || b.start >= to {
			continue
		}
		if i < len(a.sealed) {
			b.data, _ = io.ReadAll(flate.NewReader(bytes.NewReader(b.data))) // we packed it
		}
		begin := 0
		for turn, next := range append(slices.Clip(b.turns), int32(b.length)) {
			if low, high := max(begin, from-b.start), min(int(next), to-b.start); low < high {
				visit(b.start+low, b.data[low:high], turn%2 == 1)
			}
			begin = int(next)
		}
	}
}
