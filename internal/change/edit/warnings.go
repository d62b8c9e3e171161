package edit

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/change/slip"
	"arenabridge/internal/platform/fault"
)

// maxSlips bounds the warnings that one patch gets for its slips.
const maxSlips = 50

var warnDisguise = fault.DefineNotice("edit.hidden_characters",
	"{path}:{line} adds the invisible character {character}, with which text can read as other than it is.", "Write it as an escape, or leave it out.")

// findSlips warns of a model's likely mistakes, and refuses those that can be nothing else.
func (r *reading) findSlips(planned patch.Plan, whole bool) error {
	var found []action.Warning
	for _, note := range planned.Notes {
		if note.Key == patch.NoteForEmptyFile.Key {
			found = append(found, action.Warn(note, note.Args["path"], 1))
		}
	}
	for _, d := range planned.Diffs {
		if line, character := addedCharacter(d, disguises); line > 0 {
			found = append(found, action.Warn(warnDisguise.With("character", fmt.Sprintf("%U", character)), d.Path, line))
		}
		for _, s := range slip.In(d, whole || d.Op == change.Create) {
			warning := action.Warn(s.Notice, d.Path, s.Line)
			if s.Certain {
				return fault.Newf(fault.Invalid, "%s", warning.Notice.Message).Hintf("%s", warning.Notice.Hint)
			}
			found = append(found, warning)
		}
	}
	r.warnings = append(r.warnings, found[:min(len(found), maxSlips)]...)
	return nil
}

// disguises reports whether a character reorders its neighbours, or carries text that no one sees.
func disguises(c rune) bool {
	const zeroWidthSpace, wordJoiner, firstTag, lastTag = 0x200b, 0x2060, 0xe0000, 0xe007f
	return c > 0x202f && unicode.Is(unicode.Bidi_Control, c) || 0x202a <= c && c <= 0x202e ||
		c == zeroWidthSpace || c == wordJoiner || firstTag <= c && c <= lastTag
}

// invisible reports whether the window shows a character by its number: it draws
// nothing, or passes for a space. The selector that makes a symbol an emoji is let be.
func invisible(c rune) bool {
	const ideographicSpace, emojiSelector, blankBraille = 0x3000, 0xfe0f, 0x2800
	if c < 0x7f {
		return c < ' ' && c != '\t'
	}
	return c != ideographicSpace && c != emojiSelector &&
		(c == blankBraille || unicode.In(c, unicode.Cc, unicode.Cf, unicode.Z, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point))
}

// addsInvisible reports whether a file's name or its added lines hold an invisible character.
func addsInvisible(d change.Diff) bool {
	line, _ := addedCharacter(d, invisible)
	return line > 0 || strings.ContainsFunc(d.Path, invisible)
}

// addedCharacter returns the first added line that has a character which passes the test, or 0.
func addedCharacter(d change.Diff, test func(rune) bool) (number int, character rune) {
	for _, hunk := range slices.Concat(d.Hunks, d.MovedHunks) {
		number = hunk.New
		for _, run := range hunk.Runs {
			if run.Kind == change.Removed {
				continue
			}
			for _, line := range run.Lines {
				if line = withoutEnding(line); number == 1 {
					line = strings.TrimPrefix(line, "\ufeff")
				}
				if at := strings.IndexFunc(line, test); at >= 0 && run.Kind == change.Added {
					return number, []rune(line[at:])[0]
				}
				number++
			}
		}
	}
	return 0, 0
}
