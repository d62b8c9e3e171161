package git

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"
)

// Git LFS keeps a short pointer in a file's place. Its filter is off when we read, so git compares the
// pointer with the file itself, and takes a file for changed as soon as its time is. We work the pointer out instead.
const (
	lfs        = "lfs" // the filter's name
	lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n"
)

// settleLFS puts right a status that has LFS files as edited though they are as the index has them.
// It also returns the filters of the files that it had as edited.
func (r *repository) settleLFS(ctx context.Context, entries []statusEntry) ([]statusEntry, map[string]string, error) {
	filters, err := r.filtered(ctx, editedIn(entries))
	if err != nil || !slices.Contains(slices.Collect(maps.Values(filters)), lfs) {
		return entries, filters, err
	}
	changes, err := r.rawDiff(ctx, nil)
	for i, e := range entries {
		if c := changes[e.name]; filters[e.name] == lfs && c.before.Mode == c.after.Mode && r.isPointerTo(ctx, c.before.ID, e.name) {
			entries[i].state = e.state[:1] + " "
		}
	}
	return slices.DeleteFunc(entries, func(e statusEntry) bool { return e.state == "  " }), filters, err
}

// isPointerTo reports whether the blob with an id is the LFS pointer to a file as it is on disk.
func (r *repository) isPointerTo(ctx context.Context, id, name string) bool {
	rel, _ := r.fromRoot(name)
	file, err := r.workspace.OpenFile(rel)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	content := sha256.New()
	size, err := io.Copy(content, file.Stream(ctx, 0))
	pointer := fmt.Sprintf(lfsPointer, content.Sum(nil), size)
	blob := fmt.Appendf(nil, "blob %d\x00%s", len(pointer), pointer)
	return err == nil && (id == fmt.Sprintf("%x", sha1.Sum(blob)) || id == fmt.Sprintf("%x", sha256.Sum256(blob)))
}

// withoutUnchangedLFS is settleLFS for a diff against the disk.
func (r *repository) withoutUnchangedLFS(ctx context.Context, files []filePatch) ([]filePatch, map[string]string, error) {
	var names []string
	for _, file := range files {
		if file.to != "" {
			names = append(names, file.to)
		}
	}
	filters, err := r.filtered(ctx, names)
	return slices.DeleteFunc(files, func(f filePatch) bool {
		onlyContent := f.from == f.to && !slices.ContainsFunc(f.facts, func(fact string) bool { return fact != binaryFact })
		return filters[f.to] == lfs && onlyContent && r.isPointerTo(ctx, f.oldID, f.to)
	}), filters, err
}
