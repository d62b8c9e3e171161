package cli

import (
	"fmt"

	"arenabridge/internal/operator"
)

type storageCmd struct {
	Free string `placeholder:"KIND" help:"Delete for good: undo (what is over a day old), diffs (and output) or cache."`
}

func (c storageCmd) Run(e *env) error {
	if c.Free != "" {
		return show(e, e.bridge.FreeStorage, c.Free, storageText)
	}
	return list(e, e.bridge.Storage, storageText)
}

func storageText(s operator.Storage) string {
	mebibytes := func(bytes int64) string { return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20)) }
	pairs := []string{"State", s.Path, "Budget", mebibytes(s.Counted) + " of " + mebibytes(s.Budget)}
	for _, use := range s.Uses {
		text := mebibytes(use.Bytes)
		if use.Freeable > 0 {
			text += ", of which " + mebibytes(use.Freeable) + " can be freed"
		}
		pairs = append(pairs, use.Kind, text)
	}
	return facts(pairs...)
}
