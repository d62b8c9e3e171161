package change

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

var signs = map[LineKind]string{Kept: " ", Removed: "-", Added: "+"}

// Unified prints diffs as a unified diff, in valid UTF-8.
func Unified(diffs []Diff) string {
	var out strings.Builder
	for _, d := range diffs {
		from, to := quote("a/"+cmp.Or(d.OldPath, d.Path)), quote("b/"+d.Path)
		switch {
		case d.Overwrites:
			from = quote("a/" + d.Path)
		case d.Op == Create:
			from = "/dev/null"
		case d.Op == Delete:
			to = "/dev/null"
		}
		printHunks(&out, from, to, d.Hunks)
		if d.Sizes != nil && d.Binary {
			fmt.Fprintf(&out, "Binary file: %d bytes before, %d after\n", d.Sizes.Before, d.Sizes.After)
		} else if d.Sizes != nil {
			fmt.Fprintf(&out, "Lines left out, for size: %d bytes before, %d after\n", d.Sizes.Before, d.Sizes.After)
		}
		if d.Overwrites && d.OldPath != "" {
			printHunks(&out, quote("a/"+d.OldPath), to, d.MovedHunks)
		}
	}
	return out.String()
}

func printHunks(out *strings.Builder, from, to string, hunks []Hunk) {
	span := func(first, count int) string {
		if count == 0 { // an empty range names the line before it
			first--
		}
		return fmt.Sprintf("%d,%d", first, count)
	}
	size := 0
	for _, h := range hunks {
		size += len("@@ -0000000,000 +0000000,000 @@\n")
		for _, run := range h.Runs {
			for _, line := range run.Lines {
				size += 1 + len(line)
			}
		}
	}
	out.Grow(size + len(from) + len(to) + 100) // or a large diff would be in memory twice as it grew
	fmt.Fprintf(out, "--- %s\n+++ %s\n", from, to)
	for _, h := range hunks {
		fmt.Fprintf(out, "@@ -%s +%s @@\n", span(h.Old, h.Count(Kept, Removed)), span(h.New, h.Count(Kept, Added)))
		for _, run := range h.Runs {
			for _, line := range run.Lines {
				out.WriteString(signs[run.Kind])
				if out.WriteString(line); !strings.HasSuffix(line, "\n") {
					out.WriteString("\n\\ No newline at end of file\n")
				}
			}
		}
	}
}

// quote keeps a name from passing for more lines of the diff.
func quote(name string) string {
	if !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return strconv.Quote(name)
	}
	return name
}
