package history_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/journal"
	"arenabridge/internal/platform/fault"
)

// A player does random things to a workspace. It has so few names that files, folders and links often take each other's.
type player struct {
	*rig
	dice *rand.Rand
	ids  []string
}

func (p *player) name() string {
	parts := make([]string, 1+p.dice.IntN(2))
	for i := range parts {
		parts[i] = []string{"a", "b", "文"}[p.dice.IntN(3)]
	}
	return strings.Join(parts, "/")
}

func (p *player) line() string { return fmt.Sprintln("line", p.dice.Int()) }

// file returns one of the regular files, or "".
func (p *player) file() string {
	names := append(slices.Sorted(maps.Keys(p.Tree())), "")
	return names[p.dice.IntN(max(len(names)-1, 1))]
}

// free clears the way for something new, and returns where it goes.
func (p *player) free() string {
	name := p.path(p.name())
	if info, err := os.Lstat(filepath.Dir(name)); err == nil && !info.IsDir() {
		check(p.t, os.Remove(filepath.Dir(name)))
	}
	check(p.t, os.RemoveAll(name))
	check(p.t, os.MkdirAll(filepath.Dir(name), 0o750))
	return name
}

func (p *player) disturb() {
	unix := runtime.GOOS != "windows"
	switch file, choice := p.file(), p.dice.IntN(10); {
	case choice == 0:
		p.free()
	case choice == 1:
		check(p.t, os.Mkdir(p.free(), 0o700))
	case choice == 2 && unix:
		check(p.t, os.Symlink("nowhere"+p.name(), p.free()))
	case choice == 3 && unix && file != "":
		check(p.t, os.Chmod(p.path(file), fs.FileMode(0o600|p.dice.IntN(0o200))))
	case choice == 4 && file != "":
		_ = os.Rename(p.path(file), p.free()) // it may have been in the way itself
	case choice < 8 && file != "":
		lines := strings.SplitAfter(p.Tree()[file], "\n")
		lines[p.dice.IntN(len(lines))] = p.line()
		p.Write(file, strings.Join(lines, ""))
	default:
		check(p.t, os.WriteFile(p.free(), []byte([]string{"", "", "\x00"}[p.dice.IntN(3)]+p.line()+p.line()+p.line()+p.line()), 0o640))
	}
}

// act makes a patch or runs a command.
func (p *player) act() {
	sections := []string{"*** Add File: " + p.name() + "\n+" + p.line(), "*** Delete File: " + p.file() + "\n", "*** Update File: " + p.file() + "\n*** Move to: " + p.name() + "\n"}
	if choice := p.dice.IntN(6); choice < len(sections) {
		if asked := p.agent.Call("apply_patch", args{"patch": "*** Begin Patch\n" + sections[choice] + "*** End Patch\n", "wait": 0}); asked.Status == action.Pending {
			p.ids = append(p.ids, p.Approve(asked.ID).ID)
			return
		}
	}
	p.ids = append(p.ids, p.command(action.Done, p.disturb, func() { p.disturb(); p.disturb() }))
}

func play(t *testing.T, seeds uint64, game func(*player)) {
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := &player{rig: start(t, nil), dice: rand.New(rand.NewPCG(seed, 15))}
			for range 8 {
				p.disturb()
			}
			game(p)
		})
	}
}

func TestGoingBackToAnyActionRestoresEveryByte(t *testing.T) {
	play(t, 6, func(p *player) {
		var pictures []picture
		for range 8 {
			pictures = append(pictures, p.picture())
			p.act()
		}
		end := p.picture()
		for i, id := range p.ids {
			undone, err := p.Operator.TakeBack(undo{ID: id, Since: true})
			if fault.CodeOf(err) == fault.NotFound { // none of them changed anything
				break
			}
			check(p.t, err)
			p.expect(pictures[i], fmt.Sprint("back at action ", i))
			p.takeBack(undo{ID: undone[0].ID, Redo: true})
			p.expect(end, fmt.Sprint("forward from action ", i))
		}
	})
}

func TestAmongHandEditsAnUndoLosesNothing(t *testing.T) {
	written, refused := 0, 0
	play(t, 6, func(p *player) {
		replaced := map[string]bool{}
		for range 14 {
			if p.act(); p.dice.IntN(2) == 0 {
				p.disturb()
			}
			id := p.ids[max(len(p.ids)-1-p.dice.IntN(3), 0)]
			request := []undo{{ID: id}, {ID: id, Since: true}, {Path: p.name()}}[p.dice.IntN(3)]
			before := p.picture()
			undone, err := p.Operator.TakeBack(request)
			if code := fault.CodeOf(err); code == fault.Conflict || code == fault.NotFound {
				refused++
				p.expect(before, fmt.Sprint("after ", err))
				continue
			}
			check(p.t, err)
			if written++; p.dice.IntN(3) > 0 {
				p.takeBack(undo{ID: undone[0].ID, Redo: true})
				p.expect(before, fmt.Sprintf("after %+v and its redo", request))
				continue
			}
			after := p.picture()
			for name, v := range before {
				replaced[v.Hash] = replaced[v.Hash] || v.Kind == change.Regular && !v.SameContent(after[name])
			}
		}
		p.Close()
		kept := p.recorded()
		for hash, wanted := range replaced {
			if wanted && !kept[hash] {
				p.t.Errorf("an undo replaced the content %s, and no record has it", hash)
			}
		}
	})
	if written < 20 || refused < 5 {
		t.Errorf("%d undos were written and %d refused, want at least 20 and 5", written, refused)
	}
}

// recorded returns the hashes of all the contents that can be read from the journal.
func (p *player) recorded() map[string]bool {
	dirs, _ := filepath.Glob(filepath.Join(p.StateDir, "workspaces", "*", "undo"))
	j, err := journal.Open(dirs[0], nil, nil)
	check(p.t, err)
	hashes := map[string]bool{}
	for _, entry := range j.Entries() {
		set, err := j.Set(entry.ID)
		check(p.t, err)
		for _, f := range set {
			data, err := f.Before.Read()
			check(p.t, err)
			hashes[change.Bytes(data, 0).Hash] = true
		}
	}
	return hashes
}
