package patch_test

import (
	"strings"
	"testing"
)

const (
	plainDiff     = "--- a/f\n+++ b/f\n@@ -1,3 +1,3 @@\n red\n-green\n+lime\n blue\n"
	plainEnvelope = "*** Begin Patch\n*** Update File: f\n@@\n red\n-green\n+lime\n blue\n*** End Patch\n"
	fence         = "```"
	noNewline     = "\\ No newline at end of file\n"
)

func TestWrappersChangeNothing(t *testing.T) {
	indent := func(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") }
	for name, wrap := range map[string]func(string) string{
		"none":            func(p string) string { return p },
		"no last newline": func(p string) string { return strings.TrimSuffix(p, "\n") },
		"blank lines":     func(p string) string { return "\n\n" + p + "\n\n" },
		"leading space":   func(p string) string { return " " + p },
		"BOM":             func(p string) string { return "\ufeff" + p },
		"CRLF":            func(p string) string { return strings.ReplaceAll(p, "\n", "\r\n") },
		"CR":              func(p string) string { return strings.ReplaceAll(p, "\n", "\r") },
		"fence":           func(p string) string { return fence + "diff\n" + p + fence },
		"tilde fence":     func(p string) string { return "~~~\n" + p + "~~~\n" },
		"only a closing":  func(p string) string { return p + fence + "\n" },
		"fence with CRLF": func(p string) string { return strings.ReplaceAll(fence+"\n"+p+fence+"\n", "\n", "\r\n") },
		"prose and fence": func(p string) string {
			return "Here:\n- one\n\n" + fence + "\n" + p + fence + "\n\n- two\n---\nDone.\n"
		},
		"prose":             func(p string) string { return "Try this.\n" + p + "That is all.\n" },
		"prose with a list": func(p string) string { return p + "\n改动如下：\n- a colour\n" },
		"here-document":     func(p string) string { return "apply_patch <<'END'\n" + p + "END\n" },
		"indented":          indent,
		"all but the first": func(p string) string { return strings.TrimSpace(indent(p)) },
	} {
		check(t, "", map[string]outcome{
			name + ", diff":     {"red\ngreen\nblue\n", parsed(wrap(plainDiff)), "red\nlime\nblue\n"},
			name + ", envelope": {"red\ngreen\nblue\n", parsed(wrap(plainEnvelope)), "red\nlime\nblue\n"},
		})
	}
}

func TestSloppyHunks(t *testing.T) {
	const body, before, after = " 1\n-2\n+two\n 3\n", "0\n1\n2\n3\n", "0\n1\ntwo\n3\n"
	for _, header := range []string{
		"", "@@\n", "@@ @@\n", "@@ ... @@\n", "@@ -X,Y +X,Y @@\n", "@@ -2 +2 @@\n", "@@ -2,0 +2,0 @@\n", "@@ -2,2 +2,1 @@\n",
		"@@ -2,30 +2,30 @@\n", "@@ -900,3 +900,3 @@ func f() {\n", "@@ -0,3 +0,3 @@\n", "@@ -2,3 +2,3\n",
	} {
		check(t, "", map[string]outcome{
			"diff " + header:     {before, hunks(header + body), after},
			"envelope " + header: {before, chunks(header + body), after},
		})
	}
	check(t, "", map[string]outcome{
		"blank context lost its space": {"a\n\nb\n", hunks("@@ -1,3 +1,3 @@\n a\n\n-b\n+B\n"), "a\n\nB\n"},
		"so in an envelope":            {"x\na\n\nx\n", chunks("@@\n-a\n+A\n@@\n\n+n\n"), "x\nA\n\nn\nx\n"},
		"all context lost its space":   {"a\nb\nc\n", hunks("@@\na\n-b\n+B\nc\n"), "a\nB\nc\n"},
		"blank line between hunks":     {"a\nb\nc\n", hunks("@@\n-a\n+A\n\n@@\n-c\n+C\n"), "A\nb\nC\n"},
		"context past the end":         {"a\nb\n", hunks("@@ -1,3 +1,3 @@\n a\n-b\n+B\n \n"), "a\nB\n"},
		"out of order":                 {"a\nb\nc\n", hunks("@@\n-c\n+C\n@@\n-a\n+A\n"), "A\nb\nC\n"},
		"shared context":               {"a\nb\nc\n", hunks("@@\n-a\n+A\n b\n@@\n b\n-c\n+C\n"), "A\nb\nC\n"},
		"two sections":                 {"a\nb\n", hunks("@@\n-a\n+A\n--- a/f\n+++ b/f\n@@\n A\n-b\n+B\n"), "A\nB\n"},
		"two sections, long counts":    {"a\nb\n", hunks("@@ -1,2 +1,2 @@\n-a\n+A\n--- f\n+++ f\n@@ -2 +2 @@\n-b\n+B\n"), "A\nB\n"},
		"two envelope sections":        {"a\nb\n", chunks("-a\n+A\n*** Update File: ./f\n-b\n+B\n"), "A\nB\n"},
		"two envelopes":                {"red\ngreen\nblue\n", parsed(plainEnvelope + "*** Begin Patch\n*** Update File: f\n-red\n*** End Patch"), "lime\nblue\n"},
		"two fences":                   {"a\nb\n", parsed(fence + "\n--- f\n+++ f\n@@\n-a\n" + fence + "\nAnd:\n" + fence + "\n@@\n-b\n+B\n" + fence), "B\n"},
		"a diff in an envelope":        {"red\ngreen\nblue\n", envelope(plainDiff), "red\nlime\nblue\n"},
		"headers in a section":         {"red\ngreen\nblue\n", chunks(plainDiff), "red\nlime\nblue\n"},
		"padded markers":               {"a\n", parsed(" *** Begin Patch \n  *** Update File:  f \n-a\n+b\n *** End Patch ***\n"), "b\n"},
		"mail":                         {"red\ngreen\nblue\n", parsed("Subject: x\n\n---\n f | 2 +-\n\ndiff --git a/f b/f\n" + plainDiff + "-- \n2.39.5\n\n"), "red\nlime\nblue\n"},
	})
}

func TestContentThatLooksLikeSyntax(t *testing.T) {
	check(t, "", map[string]outcome{
		"comment removed":     {"-- a\nb\n", hunks("@@\n--- a\n b\n"), "b\n"},
		"a header's twin":     {"-- a\nb\n", hunks("@@\n--- a\n+++ c\n b\n"), "++ c\nb\n"},
		"twin before a hunk":  {"-- a\nb\n", hunks("@@ -1 +1 @@\n--- a\n+++ c\n@@ -2 +2 @@\n-b\n+B\n"), "++ c\nB\n"},
		"an empty list item":  {"a\n- \nb\n", hunks("@@ -1 +1 @@\n a\n-- \n b\n"), "a\nb\n"},
		"a fence as context":  {fence + "\na\n", parsed(fence + "\n--- f\n+++ f\n@@\n " + fence + "\n-a\n+b\n" + fence), fence + "\nb\n"},
		"a fence, no space":   {fence + "\na\n", parsed(fence + "\n--- f\n+++ f\n@@\n" + fence + "\n-a\n+b\n" + fence), fence + "\nb\n"},
		"markers as context":  {"*** Begin Patch\n*** End Patch\na\n", chunks(" *** Begin Patch\n *** End Patch\n-a\n+b\n"), "*** Begin Patch\n*** End Patch\nb\n"},
		"markers in a diff":   {"*** Begin Patch\n", hunks("@@\n *** Begin Patch\n+*** End Patch\n"), "*** Begin Patch\n*** End Patch\n"},
		"a hunk header added": {"a\n", hunks("@@\n a\n+@@ -1 +1 @@\n"), "a\n@@ -1 +1 @@\n"},
		"templates":           {"x\n", replace("x", `$1 $& \1 %s`), "$1 $& \\1 %s\n"},
	})
}

func TestNames(t *testing.T) {
	for header, name := range map[string]string{
		"--- f\n+++ f":             "f",
		"--- a/f\n+++ f":           "f",
		"--- a/f\n+++ a/f":         "f",
		"--- a/a/f\n+++ b/a/f":     "a/f",
		"--- b/f\n+++ b/f":         "b/f",
		"--- f.orig\n+++ f":        "f",
		"--- f\n+++ f.new":         "f",
		"--- old/d/f\n+++ new/d/f": "d/f",
		"--- a\\d\\f\n+++ b\\d\\f": "d/f",
		"--- a/x y\t\n+++ b/x y\t": "x y",
		"--- 'f'\n+++ 'f'":         "'f'",
		"Index: f\n====\n--- f\t(revision 3)\n+++ f\t(working copy)":       "f",
		"--- f\t2026-01-02 03:04:05.6 +0800\n+++ f  2026-01-02 03:04:06":   "f",
		`--- "a/\346\226\207 \"x\""` + "\n" + `+++ "b/\346\226\207 \"x\""`: `文 "x"`,
		"diff --git i/f w/f\n--- i/f\n+++ w/f":                             "f",
		"diff --git a/x b/y b/x b/y":                                       "x b/y",
	} {
		t.Run(header, func(t *testing.T) {
			parsed(header+"\n@@ -1 +1 @@\n-a\n+b\n").gives(t, tree{name: "a\n"}, "", tree{name: "b\n"})
		})
	}
}

func TestMalformedPatches(t *testing.T) {
	const git = "diff --git a/f b/f\n"
	checkRefused(t, "", map[string]refusal{
		"empty":               {"a\n", parsed(""), "names no file"},
		"prose":               {"a\n", parsed("Change a to b."), "names no file"},
		"not UTF-8":           {"a\n", hunks("@@\n-a\n+\xff\n"), "not valid UTF-8"},
		"no header":           {"a\n", parsed("@@ -1 +1 @@\n-a\n+b\n"), "before any file"},
		"no hunk":             {"a\n", hunks(""), "no change"},
		"empty envelope":      {"a\n", envelope(""), "names no file"},
		"empty section":       {"a\n", chunks("@@\n"), "no change"},
		"no path":             {"a\n", envelope("*** Add File:\n+a\n"), "names no file"},
		"unknown marker":      {"a\n", chunks("-a\n*** Copy File: g\n"), "Line 4"},
		"cut short":           {"a\n", parsed("*** Begin Patch\n*** Add File: g\n+one\n+tw"), "cut short"},
		"after the end":       {"a\n", parsed(plainEnvelope + "+more\n"), "outside any hunk"},
		"after the fence":     {"a\n", parsed(fence + "\n" + plainDiff + fence + "\n\n-    more\n"), "outside any hunk"},
		"both formats":        {"a\n", parsed(plainDiff + plainEnvelope), "outside any hunk"},
		"added without plus":  {"a\n", envelope("*** Add File: g\n+one\ntwo\n"), "begin with +"},
		"last line lost plus": {"a\n", parsed("--- /dev/null\n+++ b/g\n@@ -0,0 +1,2 @@\n+one\ntwo\n"), "without its +"},
		"link":                {"a\n", parsed("diff --git a/g b/g\nnew file mode 120000\n--- /dev/null\n+++ b/g\n@@ -0,0 +1 @@\n+f\n"), "symbolic link"},
		"submodule":           {"a\n", parsed(git + "index 12..34 160000\n--- a/f\n+++ b/f\n@@\n-a\n+b\n"), "submodule"},
		"binary":              {"a\n", parsed(git + "index 12..34 100644\nGIT binary patch\nliteral 2\nJcmZQz0ssI600RI3\n"), "binary"},
		"binary notice":       {"a\n", parsed(plainDiff + "Binary files a/g and b/g differ\n"), "binary"},
		"only context":        {"a\n", hunks("@@\n a\n"), "changes nothing"},
		"same text":           {"a\n", replace("a", "a"), "changes nothing"},
		"same content":        {"a\r\n", whole("a\n"), "changes nothing"},
		"no edits":            {"a\n", edits(), "no edits"},
		"empty old_string":    {"a\n", replace("", "b"), "old_string is empty"},
	})
}

func TestIgnoredTextIsReported(t *testing.T) {
	plan := hunks("@@\n-a\n+b\nperhaps meant\n").gives(t, tree{"f": "a\n"}, "", tree{"f": "b\n"})
	if len(plan.Notes) != 1 || !strings.Contains(plan.Notes[0].String(), `line 6 of the patch: "perhaps meant"`) {
		t.Errorf("the notes are %q", plan.Notes)
	}
}
