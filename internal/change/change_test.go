package change_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"arenabridge/internal/change"
	"arenabridge/internal/platform/fault"
)

// A tree maps paths to contents.
type tree map[string]string

func (files tree) at(path string) (change.Version, error) {
	if content, ok := files[path]; ok {
		return change.Bytes([]byte(content), 0o644), nil
	}
	return change.Version{}, nil
}

func (files tree) to(after tree) (set change.Set) {
	all := maps.Clone(files)
	maps.Copy(all, after)
	for path := range all {
		f := change.File{Path: path}
		f.Before, _ = files.at(path)
		f.After, _ = after.at(path)
		set = append(set, f)
	}
	return set.Tidy().WithMoves()
}

func (files tree) with(set change.Set) tree {
	after := maps.Clone(files)
	for _, f := range set {
		if delete(after, f.Path); f.After.Exists() {
			data, _ := f.After.Read()
			after[f.Path] = string(data)
		}
	}
	return after
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

// spellings are the ways in which people's files are saved. U+0A41 holds a line feed's byte in UTF-16.
var spellings = map[string]func(string) string{
	"LF":     func(s string) string { return s },
	"CRLF":   func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") },
	"CR":     func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
	"GBK":    func(s string) string { return strings.ReplaceAll(s, "\n", "\xb4\xba\n") },
	"UTF-16": func(s string) string { return utf16(strings.ReplaceAll(s, "\n", "\u0a41\u0100\n")) },
}

// edited returns forty numbered lines, with the given ones changed, dropped or doubled.
func edited(lines ...int) string {
	var text strings.Builder
	for n := range 40 {
		if !slices.Contains(lines, n) {
			fmt.Fprintln(&text, "line", n)
		} else {
			text.WriteString(strings.Repeat(fmt.Sprintln("new", n), n%3))
		}
	}
	return text.String()
}

func TestEditsToOtherLinesMergeInEverySpelling(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 0))
	for name, spell := range spellings {
		for range 100 {
			order := dice.Perm(40)
			ours, theirs := order[:3], order[3:6]
			now, want := tree{"f": spell(edited(theirs...))}, spell(edited(order[:6]...))
			merged, conflicts, err := tree{"f": spell(edited())}.to(tree{"f": spell(edited(ours...))}).Merge(now.at)
			if got := now.with(merged)["f"]; err != nil || conflicts != nil || got != want {
				t.Fatalf("%s, lines %v and %v: got %q, %v, %v; want %q", name, ours, theirs, got, conflicts, err, want)
			}
		}
	}
}

func TestMerge(t *testing.T) {
	for name, c := range map[string]struct{ before, after, now, want tree }{ // no want is a conflict
		"the same line":        {tree{"f": "a\n"}, tree{"f": "b\n"}, tree{"f": "c\n"}, nil},
		"the same place":       {tree{"f": "a\n"}, tree{"f": "a\nb\n"}, tree{"f": "a\nc\n"}, nil},
		"inside what goes":     {tree{"f": "a\nb\nc\n"}, tree{"f": "c\n"}, tree{"f": "a\nx\nb\nc\n"}, nil},
		"after a lost ending":  {tree{"f": "a\n"}, tree{"f": "a"}, tree{"f": "a\nb\n"}, nil},
		"edited, then deleted": {tree{"f": "a\n"}, tree{}, tree{"f": "a\nb\n"}, nil},
		"the name is taken":    {tree{}, tree{"f": "a\n"}, tree{"f": "b\n"}, nil},
		"gone":                 {tree{"f": "a\n"}, tree{"f": "b\n"}, tree{}, nil},
		"binary":               {tree{"f": "\x00\na\n"}, tree{"f": "\x00\nb\n"}, tree{"f": "x\n\x00\na\n"}, nil},
		"done already":         {tree{"f": "a\n"}, tree{"f": "b\n"}, tree{"f": "b\n"}, tree{"f": "b\n"}},
		"partly done":          {tree{"f": "a\n-\nb\n"}, tree{"f": "A\n-\nB\n"}, tree{"f": "A\n-\nb\n"}, tree{"f": "A\n-\nB\n"}},
		"a move takes edits":   {tree{"f": "a\n"}, tree{"g": "a\n"}, tree{"f": "a\nb\n"}, tree{"g": "a\nb\n"}},
		"a move onto a file":   {tree{"f": "a\n"}, tree{"g": "a\n"}, tree{"f": "a\n", "g": "mine\n"}, nil},
	} {
		merged, conflicts, err := c.before.to(c.after).Merge(c.now.at)
		if got := c.now.with(merged); err != nil || (conflicts != nil) != (c.want == nil) || c.want != nil && !maps.Equal(got, c.want) {
			t.Errorf("%s: got %q with %d conflicts, %v; want %q", name, got, len(conflicts), err, c.want)
		}
	}
}

func TestNarrowingToHunksKeepsEveryOtherByte(t *testing.T) {
	for name, spell := range spellings {
		before := tree{"f": spell(edited()), "other": "1"}
		part, err := before.to(tree{"f": spell(edited(0, 20, 38)), "other": "2"}).Narrow(change.Selection{"f": {3, 1}}, "")
		if got, want := before.with(part), (tree{"f": spell(edited(0, 38)), "other": "1"}); err != nil || !maps.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestNarrowingRefusesWhatCannotStandAlone(t *testing.T) {
	set := tree{"f": "1\n", "old": "moved\n", "d": "file\n"}.to(tree{"f": "2\n", "new": "moved\n", "d/in": "x\n"})
	for key, selected := range map[string]change.Selection{"no_file": {"old": nil}, "no_hunk": {"f": {2}}, "together": {"d/in": nil}} {
		if _, err := set.Narrow(selected, ""); err == nil || fault.From(err).Key != "change."+key {
			t.Errorf("%v: got %v, want %s", selected, err, key)
		}
	}
	if part, err := set.Narrow(change.Selection{"new": nil}, ""); err != nil || !slices.Equal(part.Paths(), []string{"new", "old"}) {
		t.Errorf("a move: got %q, %v; want both its names", part.Paths(), err)
	}
}

func TestComposingLeavesOutWhatOthersDidBetween(t *testing.T) {
	net, err := change.Compose(
		tree{"f": edited(), "a": "moves\n"}.to(tree{"f": edited(1), "b": "moves\n", "brief": "x"}),
		tree{"f": edited(1, 20), "b": "moves\n", "brief": "x"}.to(tree{"f": edited(1, 20, 37), "c": "moves\n"}))
	diffs, _ := net.Diffs()
	if got, want := fmt.Sprint(diffs), "[rename a -> c (+0 -0) modify f (+2 -2)]"; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestLinksFoldersAndHugeFilesAreShown(t *testing.T) {
	diffs, err := change.Set{
		{Path: "empty", After: change.FolderWith(0o755)},
		{Path: "full", Before: change.FolderWith(0o755)},
		{Path: "full/huge", Before: change.Stored(nil, "never read", 1<<30, 0o644)},
		{Path: "link", Before: change.LinkTo("here"), After: change.LinkTo("there")},
	}.Diffs()
	if got, want := fmt.Sprint(diffs), "[create empty (folder) delete full/huge (+0 -0) modify link (link)]"; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	if text := change.Unified(diffs); !strings.Contains(text, "+there") || !strings.Contains(text, "left out, for size: 1073741824 bytes") {
		t.Errorf("got %q, want the link's target and the size", text)
	}
}

func TestADiffSaysWhenItsEscapesAreAllBytes(t *testing.T) {
	for after, want := range map[string]bool{"你好\n": false, "\xc4\xe3\n": true, "\xc4\xe3 \"\\xD6\"\n": false} {
		if diffs, err := (tree{"a": "a\n"}).to(tree{"a": after}).Diffs(); err != nil || diffs[0].Escaped != want {
			t.Errorf("%q: got %+v and %v, want Escaped %t", after, diffs, err, want)
		}
	}
}
