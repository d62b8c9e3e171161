package slip_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/change"
	"arenabridge/internal/change/slip"
)

// functions returns Python source of 3 lines for each number from first up to last.
func functions(first, last int) string {
	var text strings.Builder
	for n := first; n < last; n++ {
		fmt.Fprintf(&text, "def f%d():\n    return %d\n\n", n, n)
	}
	return text.String()
}

func listing(text, format string) string {
	var numbered strings.Builder
	for n, line := range slices.Collect(strings.Lines(text)) {
		fmt.Fprintf(&numbered, format, n+1, line)
	}
	return numbered.String()
}

var source = functions(0, 10)

// slipsIn returns each slip as "code:line", with a ! if it is certain.
func slipsIn(t *testing.T, path, before, after string, rewritten bool) string {
	t.Helper()
	file := change.File{Path: path, After: change.Bytes([]byte(after), 0o644)}
	if before != "" {
		file.Before = change.Bytes([]byte(before), 0o644)
	}
	diff, err := change.Style{Authored: true}.Compare(file)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, s := range slip.In(diff, rewritten) {
		found = append(found, fmt.Sprintf("%s:%d%s", strings.TrimPrefix(s.Notice.Key, "slip."), s.Line, map[bool]string{true: "!"}[s.Certain]))
	}
	return strings.Join(found, " ")
}

func TestPlaceholders(t *testing.T) {
	for _, line := range []string{
		"# ... rest of the file unchanged ...", "// ... existing code ...", "/* rest of the code remains the same */",
		"{/* ...existing component code... */}", "<!-- rest of the document unchanged -->", "... (remaining functions unchanged)",
		"# (other methods stay the same)", "// Rest of the file is unchanged.", "// keep existing code here", "[rest of file omitted]",
		"# Existing imports...", "// implementation omitted for brevity", "# 其余代码保持不变", "// ... 省略", "# 此处省略", "# rest unchanged",
		"# ... rest of the code ...", "// The rest of your code goes here", "// ... (unchanged)", "# ...existing code...", "Rest of the file unchanged",
		"// rest of the file", "# remaining code unchanged",
	} {
		if got, want := slipsIn(t, "a.py", source, functions(0, 8)+line+"\n"+functions(9, 10), false), "placeholder:25"; got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
	for _, line := range []string{"...", "    # ...", "// unchanged", "# same as above", "// …"} {
		if got, want := slipsIn(t, "a.py", source, functions(0, 1)+line+"\n", false), "placeholder:4"; got != want {
			t.Errorf("%q for much code: got %q, want %q", line, got, want)
		}
		if got := slipsIn(t, "a.py", source, source+line+"\n", false); got != "" {
			t.Errorf("%q for no code: got %q, want nothing", line, got)
		}
	}
}

func TestSlips(t *testing.T) {
	edited := func(old, fresh string) string { return strings.Replace(source, old, fresh, 1) }
	for name, c := range map[string]struct{ path, before, after, want string }{
		"a file on one line":           {"a.py", source, strings.ReplaceAll(source, "\n", `\n`), "escaped_newlines:1!"},
		"a new file on one line":       {"a.sh", "", `#!/bin/sh\necho "a"\necho 'b'`, "escaped_newlines:1"},
		"escapes in an edit":           {"a.py", source, edited("return 3", `x = 3\n    return x`), "escaped_newlines:11"},
		"our header":                   {"src/a.py", source, "==> src/a.py (lines 1-30) <==\n" + source, "read_header:1!"},
		"another file's header":        {"a.py", source, source + "==> b.py (lines 1-2, gbk) <==\nx = 1\n", "read_header:31"},
		"our cut note":                 {"a.py", source, functions(0, 9) + "[Cut; the file has 99 bytes. Go on with start_line 28.]\n", "cut_note:28!"},
		"numbers and tabs":             {"a.txt", source, listing(source, "%d\t%s"), "line_numbers:1"},
		"numbers and colons":           {"a.txt", source, listing(source, "%4d: %s"), "line_numbers:1"},
		"numbers in a new file":        {"a.py", "", listing(source, "%6d→%s"), "line_numbers:1"},
		"one numbered line":            {"a.py", source, edited("    return 3", "11\t    return 4"), "line_numbers:11"},
		"a conflict":                   {"a.py", source, source + "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n", "marker:31 marker:33 marker:35"},
		"an edit format":               {"a.md", "a\n", "a\n*** End Patch\n+++++++ REPLACE\n", "marker:2 marker:3"},
		"a fence":                      {"a.py", source, "```python\n" + source + "```\n", "fence:1!"},
		"a fence with CRLF":            {"a.py", "", "```\r\nx = 1\r\n```\r\n", "fence:1!"},
		"a fence on an unknown kind":   {"Dockerfile", "", "```dockerfile\nFROM a\n```", "fence:1"},
		"a fence round Markdown":       {"a.md", "", "```markdown\n# A\n```\n", "fence:1"},
		"half a fence":                 {"a.py", source, source + "```\n", "fence:31"},
		"a file twice":                 {"a.py", source, source + source, "doubled:31!"},
		"a file twice, a little other": {"a.py", source, edited("return 0", "return -1") + source, "doubled:2"},
		"most of a file gone":          {"a.py", source, functions(0, 3), "dropped:0"},

		"a marker that was there":  {"a.md", "<<<<<<< HEAD\na\n", "b\n<<<<<<< HEAD\nc\n", ""},
		"a placeholder that moves": {"a.py", "# ... existing code ...\n" + source, source + "    # ... existing code ...\n", ""},
		"a sample in a manual":     {"a.md", "# A\n", "# A\n```js\n// ... existing code ...\n```\n", ""},
		"an honest comment":        {"a.go", source, source + "// The rest of the file is parsed lazily, since it is large.\n// Other callers need the same.\n", ""},
		"escapes in strings":       {"a.js", source, source + `f("a\n\n  b", 'it\'s\n\n', ` + "`\\n\\n`" + `, s.split(/\n\n/))` + "\n", ""},
		"JSON on one line":         {"a.json", "", `{"text": "a\nb\n  c\n"}`, ""},
		"LaTeX":                    {"a.tex", "", `\noindent \newline \nabla`, ""},
		"a heading's underline":    {"a.rst", "", "Changes\n=======\n", ""},
		"a numbered list":          {"a.md", "", "1. a\n2. b\n3. c\n", ""},
		"a table with ids":         {"a.tsv", "a\nb\nc\n", "1\ta\n2\tb\n3\tc\n", ""},
		"a map with number keys":   {"a.py", "", "names = {\n    1: 'a',\n    2: 'b',\n    3: 'c',\n}\n", ""},
		"a patch file":             {"a.patch", "", "@@ -1 +1 @@\n-a\n+b\n", ""},
		"Markdown between samples": {"a.md", "", "```sh\na\n```\ntext\n```sh\nb\n```\n", ""},
		"a short file replaced":    {"a.py", functions(0, 4), "pass\n", ""},
	} {
		if got := slipsIn(t, c.path, c.before, c.after, true); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	if got := slipsIn(t, "a.py", source, functions(0, 3), false); got != "" {
		t.Errorf("a diff that removes most of a file: got %q, want nothing", got)
	}
}
