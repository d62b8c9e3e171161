package journal

import (
	"slices"

	"arenabridge/internal/workspace"
)

// traits returns what e's file is to have besides its bytes. The record keeps
// only the mode: the rest comes from the file that this one continues, which is
// still there while the transfer is staged.
func (t transfer) traits(e *entry, seen sighting) workspace.Traits {
	traits := workspace.Traits{Mode: seen.modeOn(e, t.to)}
	movedTo := slices.IndexFunc(t.record.Files, func(other *entry) bool { return other.MovedFrom == e.Path })
	switch {
	case t.to == after && e.MovedFrom != "":
		traits.Like = e.MovedFrom
	case t.to == before && movedTo >= 0:
		traits.Like = t.record.Files[movedTo].Path
	case seen.file.Exists && e.MovedFrom == "":
		traits.Like = e.Path
	default:
		traits.Umask = t.to == after
	}
	return traits
}
