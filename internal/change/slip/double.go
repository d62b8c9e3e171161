package slip

import "arenabridge/internal/platform/fault"

var noticeDoubled = fault.DefineNotice("slip.doubled",
	"From {path}:{line} on, the patch adds what the file holds already, so it would be there twice.",
	"The file is not empty: read it, then edit it, or replace it with write_file.")

// doubling finds a file's own text added before or after it.
func doubling(t *text) []Slip {
	const fewestLines = 3
	if len(t.Runs) == 0 || len(t.old) < fewestLines || t.is(tables) {
		return nil
	}
	run := t.Runs[0]
	var added []string
	for _, other := range t.Runs {
		if other.Removed > 0 {
			return nil
		}
		added = append(added, t.lines[other.Line-1:other.Line-1+other.Added]...)
	}
	if 2*len(added) < len(t.old) || t.share(added) < 0.8 || len(t.oldSet) < fewestLines {
		return nil
	}
	return []Slip{{Notice: noticeDoubled, Line: run.Line, Certain: t.After == t.Before+t.Before && t.is(source)}}
}
