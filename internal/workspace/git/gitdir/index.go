package gitdir

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"path/filepath"
	"slices"
)

// The layout of an index file, from gitformat-index(5).
const (
	maxIndex       = 256 << 20
	indexHeader    = 12 // "DIRC", the version, the number of entries
	entryStatus    = 40 // times, identity, mode and size, before the object's id
	extendedFlag   = 0x4000
	compressedForm = 4 // the version in which a name leans on the one before
)

// IndexFile returns the path of the file that lists the tracked files.
func (r Repository) IndexFile() string { return filepath.Join(r.Dir, "index") }

// Tracked returns the paths in the index, from the top, in no set order. A
// damaged index gives those before the damage.
func (r Repository) Tracked(config Config) []string {
	idSize := 20
	if config["extensions.objectformat"] == "sha256" {
		idSize = 32
	}
	names, extensions := parseIndex(readRegular(r.IndexFile(), maxIndex), idSize)
	// A split index holds only what changed since a shared one, which its first extension names.
	if link, ok := bytes.CutPrefix(extensions, []byte("link")); ok && len(link) >= 4+idSize {
		id, bitmap := link[4:4+idSize], link[4+idSize:]
		shared, _ := parseIndex(readRegular(filepath.Join(r.Dir, "sharedindex."+hex.EncodeToString(id)), maxIndex), idSize)
		blankMarked(shared, bitmap)
		names = append(names, shared...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

func parseIndex(data []byte, idSize int) (names []string, extensions []byte) {
	if len(data) < indexHeader || string(data[:4]) != "DIRC" {
		return nil, nil
	}
	version, count := binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
	data = data[indexHeader:]
	var previous string
	for range count {
		at := entryStatus + idSize + 2
		if len(data) < at+3 {
			return names, nil
		}
		if binary.BigEndian.Uint16(data[at-2:])&extendedFlag != 0 {
			at += 2
		}
		kept := 0
		if version == compressedForm {
			dropped, size := offsetNumber(data[at:])
			kept, at = len(previous)-dropped, at+size
		}
		length := bytes.IndexByte(data[at:], 0)
		if length < 0 || kept < 0 {
			return names, nil
		}
		previous = previous[:kept] + string(data[at:at+length])
		names = append(names, previous)
		if at += length + 1; version != compressedForm {
			at = (at + 7) &^ 7
		}
		data = data[min(at, len(data)):]
	}
	return names, data
}

// offsetNumber reads git's own kind of variable-length number, of up to four bytes.
func offsetNumber(data []byte) (value, size int) {
	for _, b := range data[:min(len(data), 4)] {
		value, size = value<<7|int(b&0x7f), size+1
		if b < 0x80 {
			break
		}
		value++
	}
	return value, size
}

// blankMarked empties the names whose bits are set in an EWAH bitmap: words
// that each give a run of equal words, and how many plain words follow.
func blankMarked(names []string, bitmap []byte) {
	if len(bitmap) < 8 {
		return
	}
	words, plain := bitmap[8:], uint64(0)
	for left := binary.BigEndian.Uint32(bitmap[4:]); left > 0 && len(words) >= 8; left, words = left-1, words[8:] {
		word := binary.BigEndian.Uint64(words)
		covered := names[:min(64, len(names))]
		if plain > 0 {
			plain--
			for i := range covered {
				if word>>i&1 != 0 {
					covered[i] = ""
				}
			}
		} else {
			plain, covered = word>>33, names[:min((word>>1&0xffffffff)*64, uint64(len(names)))]
			if word&1 != 0 {
				clear(covered)
			}
		}
		names = names[len(covered):]
	}
}
