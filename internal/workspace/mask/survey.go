package mask

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync"

	"arenabridge/internal/platform/charset"
	"arenabridge/internal/workspace"
)

// maxSurveyed is the size of the largest file that a survey reads. Larger ones are still masked when read.
const maxSurveyed = 4 << 20

// A Holder is a file that holds secrets.
type Holder struct {
	Path    string `json:"path"`
	Secrets int    `json:"secrets"` // how many values are masked in it; 0 if the whole file is protected by its name
}

// Survey returns the files that hold secrets, by path. Ignored folders are left
// out. If ctx ends, it returns those found so far, and the error.
func (m *Masker) Survey(ctx context.Context) ([]Holder, error) {
	if err := m.RefreshNow(ctx); err != nil {
		return nil, err
	}
	var mu sync.Mutex // one file at a time, so that a survey leaves the other cores to the operator
	var holders []Holder
	err := m.ws.Scan(ctx, workspace.WalkOptions{}, func(n workspace.Node) error {
		mu.Lock()
		defer mu.Unlock()
		switch {
		case n.Class == workspace.Secret && n.Name != ".git":
			holders = append(holders, Holder{Path: n.Path})
		case n.Dir || n.Link || n.Special || n.Class == workspace.Secret:
		default:
			count, err := m.countIn(ctx, n)
			if count > 0 {
				holders = append(holders, Holder{n.Path, count})
			}
			return err
		}
		return nil
	})
	slices.SortFunc(holders, func(a, b Holder) int { return strings.Compare(a.Path, b.Path) })
	return holders, err
}

func (m *Masker) countIn(ctx context.Context, n workspace.Node) (int, error) {
	file, err := n.Open()
	if err != nil {
		return 0, nil //nolint:nilerr // an agent can't read it either
	}
	defer func() { _ = file.Close() }()
	head := make([]byte, min(file.Stamp.Size, charset.SniffLen))
	if _, err := file.ReadAt(head, 0); err != nil || file.Stamp.Size > maxSurveyed || charset.UTF8.For(head).Binary(head) {
		return 0, nil //nolint:nilerr // likewise
	}
	var masks []string
	stream := m.Stream(n.Path, file.Stream(ctx, 0), file.Stamp.Size)
	stream.onSpan = func(span Span) { masks = append(masks, string(span.form.decode([]byte(span.Mask)))) }
	_, err = io.Copy(io.Discard, stream)
	return Count(masks...), err
}
