package cli

import (
	"encoding/json/v2"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"
	"unicode/utf16"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/httpguard"
	"arenabridge/internal/platform/jsonform"
)

// print writes value as one line of JSON, or else text.
func (e *env) print(value any, text string) error {
	if e.json {
		encoded, err := json.Marshal(value, jsonform.Stable)
		if err != nil {
			return err
		}
		text = replaceHidden(string(encoded), jsonEscape)
	} else {
		text = visible(strings.TrimSuffix(text, "\n"))
	}
	_, err := fmt.Fprintln(e.Stdout, text)
	return err
}

func (e *env) fail(err error) {
	refusal := fault.From(err)
	if e.json {
		_ = e.print(httpguard.Failure{Error: refusal}, "") // there is nowhere else to say it
		return
	}
	e.warn(refusal)
}

func (e *env) warn(problem *fault.Error) {
	_, _ = fmt.Fprintln(e.Stderr, visible(strings.TrimSpace("arenabridge: "+problem.Message+"\n"+problem.Hint)))
}

// hidden reports whether r is drawn as nothing, or changes how a terminal draws other text.
func hidden(r rune) bool {
	return r != '\n' && r != '\t' &&
		unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

func replaceHidden(text string, spell func(rune) string) string {
	var shown strings.Builder
	for _, r := range text {
		if hidden(r) {
			shown.WriteString(spell(r))
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

func jsonEscape(r rune) (escaped string) {
	for _, unit := range utf16.AppendRune(nil, r) {
		escaped += fmt.Sprintf(`\u%04x`, unit)
	}
	return escaped
}

// visible spells out hidden characters. A CR that ends a line is harmless, and is left as it is.
func visible(text string) string {
	lines := strings.Split(text, "\r\n")
	for i, line := range lines {
		lines[i] = replaceHidden(line, func(r rune) string { return fmt.Sprintf("<U+%04X>", r) })
	}
	return strings.Join(lines, "\r\n")
}

// oneLine keeps an agent's text from passing for another line or column of ours.
// A line break is not spelled \n, which a shell command may hold as it is.
var oneLine = strings.NewReplacer("\n", "<U+000A>", "\r", "<U+000D>", "\t", "<U+0009>").Replace

// table aligns one row for each item under a heading, or returns empty if there is none.
func table[T any](items []T, empty string, heading []string, row func(T) []string) string {
	if len(items) == 0 {
		return empty
	}
	rows := [][]string{heading}
	for _, item := range items {
		rows = append(rows, row(item))
	}
	return align(rows)
}

func align(rows [][]string) string {
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, cells := range rows {
		for i, cell := range cells {
			cells[i] = oneLine(cell)
		}
		_, _ = fmt.Fprintln(aligned, strings.Join(cells, "\t")) // a Builder takes any write
	}
	_ = aligned.Flush()
	return text.String()
}

// facts aligns names and values, given in turn, and leaves out the empty values.
func facts(pairs ...string) string {
	var rows [][]string
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			rows = append(rows, pairs[i:i+2])
		}
	}
	return align(rows)
}

// localTime turns a stored time into the operator's own, or "" into otherwise.
func localTime(stored, otherwise string) string {
	t, err := time.Parse(time.RFC3339, stored)
	if err != nil {
		return otherwise
	}
	return t.Local().Format(time.DateTime)
}

// words joins the parts that are not empty.
func words(separator string, parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, separator)
}
