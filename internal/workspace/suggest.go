package workspace

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	maxSuggestions = 3
	suggestTime    = time.Second // in a huge tree, a quick answer beats a full one
)

// Missing returns the error for a name that doesn't exist, with the real names
// that it most likely stands for.
func (w *Workspace) Missing(name string) error {
	missing := errNoSuchName.With("name", name)
	if rel, err := w.Resolve(name); err == nil {
		var near []string
		if w.hints.spend(func() { near = w.nearMisses(rel) }); len(near) > 0 {
			return missing.Hintf("Did you mean %s?", strings.Join(near, " or "))
		}
	}
	return missing
}

// nearMisses first mends rel one element at a time. Failing that, it looks
// for the same name in other folders.
func (w *Workspace) nearMisses(rel string) []string {
	near := []string{"."}
	for _, name := range elements(rel) {
		if near = w.alike(near[0], name); len(near) == 0 {
			near = w.namesakes(rel)
			break
		}
	}
	near = slices.DeleteFunc(near, func(other string) bool { return other == rel })
	return near[:min(len(near), maxSuggestions)]
}

// alike returns the entries of dir that are equally nearest to name.
func (w *Workspace) alike(dir, name string) []string {
	opened, err := w.openFolder(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = opened.Close() }()
	names, _ := opened.Readdirnames(-1) // what was read will do
	if slices.Contains(names, name) {
		return []string{join(dir, name)}
	}
	wanted, stem := []rune(gist(name)), gist(strings.TrimSuffix(name, path.Ext(name)))
	allowed := min(len(wanted)/4, 2)
	best, near := allowed+1, []string(nil)
	for _, other := range names {
		distance := editDistance(wanted, []rune(gist(other)))
		if stem != "" && stem == gist(strings.TrimSuffix(other, path.Ext(other))) {
			distance = min(distance, allowed+1) // only the extension differs
		} else if distance > allowed {
			continue
		}
		if distance > best || w.Classify(join(dir, other)) == Secret {
			continue
		}
		if distance < best {
			best, near = distance, nil
		}
		near = append(near, join(dir, other))
	}
	slices.Sort(near)
	return near
}

// namesakes returns the paths that end in rel's name, the most similar first.
func (w *Workspace) namesakes(rel string) []string {
	ctx, cancel := context.WithTimeout(context.Background(), suggestTime)
	defer cancel()
	var mu sync.Mutex
	var near []string
	wanted := gist(path.Base(rel))
	_ = w.Scan(ctx, WalkOptions{}, func(n Node) error { // what was found in time will do
		if n.Class != Secret && !n.Ignored && gist(n.Name) == wanted {
			mu.Lock()
			defer mu.Unlock()
			near = append(near, n.Path)
		}
		return nil
	})
	distances := map[string]int{}
	for _, other := range near {
		distances[other] = editDistance([]rune(rel), []rune(other))
	}
	slices.SortFunc(near, func(a, b string) int { return cmp.Or(distances[a]-distances[b], cmp.Compare(a, b)) })
	return near
}

// gist drops what changes when a name is retyped: case, spacing, dashes,
// quotes, and the width of punctuation.
func gist(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.White_Space, unicode.Pd, unicode.Pc, unicode.Quotation_Mark) {
			return -1
		}
		return r
	}, fold(norm.NFKC.String(name)))
}

// editDistance counts the insertions, deletions and replacements from a to b.
func editDistance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
