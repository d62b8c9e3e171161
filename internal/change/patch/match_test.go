package patch_test

import (
	"fmt"
	"strings"
	"testing"

	"arenabridge/internal/change/patch"
)

func TestPlacement(t *testing.T) {
	const classes = "class A:\n  def f():\n    pass\nclass B:\n  def f():\n    pass\n"
	check(t, "", map[string]outcome{
		"by number":             {"x\nx\nx\n", hunks("@@ -2 +2 @@\n-x\n+y\n"), "x\ny\nx\n"},
		"by drifted number":     {"n\na\nb\nx\nx\n", hunks("@@ -1 +1 @@\n-a\n+A\n@@ -3 +3 @@\n-x\n+y\n"), "n\nA\nb\ny\nx\n"},
		"end after an anchor":   {"a\nx\nx\n", chunks("@@ a\n-x\n+y\n*** End of File\n"), "a\nx\ny\n"},
		"loose after an anchor": {" x\na\n x\n", chunks("@@ a\n-x\n"), " x\na\n"},
		"by order":              {"x\na\nx\n", chunks("@@\n-a\n+A\n@@\n-x\n+y\n"), "x\nA\ny\n"},
		"by order alone":        {"x\nx\n", chunks("@@\n-x\n+1\n@@\n-x\n+2\n"), "1\n2\n"},
		"by anchor":             {classes, chunks("@@ class B:\n+  n = 1\n"), strings.Replace(classes, "B:\n", "B:\n  n = 1\n", 1)},
		"first after anchor":    {classes, chunks("@@ class A\n-    pass\n+    go\n"), strings.Replace(classes, "pass", "go", 1)},
		"by nested anchors":     {classes, chunks("@@ class B:\n@@ def f():\n-    pass\n"), strings.TrimSuffix(classes, "    pass\n")},
		"anchor as context":     {"a\nb\n", chunks("@@ a\n a\n-b\n"), "a\n"},
		"by end of file":        {"x\nx\n", chunks("-x\n+y\n*** End of File\n"), "x\ny\n"},
		"by missing newline":    {"x\nx", hunks("@@\n-x\n" + noNewline + "+y\n" + noNewline), "x\ny"},
		"insert at a number":    {"a\nb\n", hunks("@@ -1,0 +2 @@\n+n\n"), "a\nn\nb\n"},
		"insert at the top":     {"a\n", hunks("@@ -0,0 +1 @@\n+n\n"), "n\na\n"},
		"append":                {"a\n", chunks("@@\n+n\n"), "a\nn\n"},
		"exact before loose":    {" x\nx\n", chunks("-x\n+y\n"), " x\ny\n"},
		"replace all":           {"aaa a\n", replaceAll("aa", "b"), "ba a\n"},
		"edits in a sequence":   {"a\n", edits(patch.Edit{Path: "f", Old: "a", New: "b"}, patch.Edit{Path: "./f", Old: "b", New: "c"}), "c\n"},
	})
}

func TestLooseMatchesKeepContextAndAreReported(t *testing.T) {
	for name, c := range map[string]outcome{
		"trailing space":   {"a  \nb\t\nc\n", hunks("@@\n a\n-b\n+B\n c \n"), "a  \nB\nc\n"},
		"indentation":      {"\tif a {\n\t\tb\n", chunks(" if a {\n+\t\tn\n   b\n"), "\tif a {\n\t\tn\n\t\tb\n"},
		"inner spacing":    {"a  = 1\nb = 2\n", chunks(" a = 1\n-b = 2\n"), "a  = 1\n"},
		"an edit":          {"a \r\nb\r\nc \r\n", replace("a\nb\nc", "a\nB\nc"), "a \r\nB\r\nc \r\n"},
		"tabs for spaces":  {"{\n\treturn 1\n}\n", replace("    return 1", "    log()\n    return 2"), "{\n\tlog()\n\treturn 2\n}\n"},
		"unknown indent":   {"\ta\n", chunks("-  a\n+    b\n"), "    b\n"},
		"no final newline": {"a \nb", replace("a\nb", "a\nB"), "a \nB"},
	} {
		t.Run(name, func(t *testing.T) {
			plan := c.request.gives(t, tree{"f": c.before}, "", tree{"f": c.after})
			if !strings.Contains(fmt.Sprint(plan.Notes), "only by ignoring") {
				t.Errorf("the notes are %q", plan.Notes)
			}
		})
	}
}

func TestAChoiceAmongExactPlacesIsReported(t *testing.T) {
	for words, c := range map[string]outcome{
		"hunk 1 fits 2 places. Line 2 was": {"a\nx\nx\n", chunks("@@ a\n-x\n+y\n"), "a\ny\nx\n"},
		"hunk 2 fits 2 places. Line 3 was": {"x\na\nx\n", chunks("@@\n-a\n+A\n@@\n-x\n+y\n"), "x\nA\ny\n"},
		"moved by +1 lines":                {"n\na\nb\n", hunks("@@ -1 +1 @@\n-a\n+A\n@@ -2,0 +3 @@\n+c\n"), "n\nA\nb\nc\n"},
	} {
		if plan := c.request.gives(t, tree{"f": c.before}, "", tree{"f": c.after}); len(plan.Notes) != 1 || !strings.Contains(plan.Notes[0].String(), words) {
			t.Errorf("the notes are %q, want %q", plan.Notes, words)
		}
	}
	for _, sure := range []request{chunks("@@ a\n-x\n"), hunks("@@ -3 +2,0 @@\n-x\n")} {
		if plan := sure.gives(t, tree{"f": "x\na\nx\n"}, "", tree{"f": "x\na\n"}); len(plan.Notes) > 0 {
			t.Errorf("the notes are %q", plan.Notes)
		}
	}
}

func TestAmbiguityIsRefusedWithLineNumbers(t *testing.T) {
	const twice = "a\nx\nb\nx\n"
	checkRefused(t, "", map[string]refusal{
		"edit":               {twice, replace("x", "y"), "lines 2, 4."},
		"edit in a CR file":  {"a\rx\rx\r", replace("x", "y"), "lines 2, 3."},
		"overlapping edit":   {"x\nx\nx\n", replace("x\nx", "y"), "lines 1, 2."},
		"endings aside":      {"x\r\nx\n", replace("x\n", "y\n"), "lines 1, 2."},
		"bare hunk":          {twice, hunks("@@\n-x\n+y\n"), "lines 2, 4."},
		"wrong number":       {twice, hunks("@@ -3 +3 @@\n-x\n+y\n"), "lines 2, 4."},
		"envelope":           {twice, chunks("-x\n+y\n"), "lines 2, 4."},
		"anchor":             {twice, chunks("@@ x\n+y\n"), "more than one place"},
		"loose":              {" x\n  x\n", hunks("@@ -1 +1 @@\n-x\n+y\n"), "lines 1, 2, ignoring indentation"},
		"loose, anchored":    {"a\n\tx\n\tx\n", chunks("@@ a\n-  x\n+  y\n"), "lines 2, 3, ignoring"},
		"number or drift":    {"n\na\nx\nx\n", hunks("@@ -1 +1 @@\n-a\n+A\n@@ -3 +3 @@\n-x\n+y\n"), "lines 3, 4."},
		"drift upwards":      {"a\nx\nx\n", hunks("@@ -2 +2 @@\n-a\n+A\n@@ -3 +3 @@\n-x\n+y\n"), "lines 2, 3."},
		"loose replace_all":  {" a b\n a b\n", replaceAll("a  b", "c"), "lines 1, 2, ignoring"},
		"very many":          {strings.Repeat("x\n", 99), replace("x", "y"), "19, 20 and more"},
		"overlapping hunks":  {twice, hunks("@@\n-a\n+1\n@@\n-a\n+2\n"), "both change line 1"},
		"insertion past end": {twice, hunks("@@ -40,0 +41 @@\n+y\n"), "has 4 lines"},
	})
}

func TestAMissShowsTheNearestLines(t *testing.T) {
	pad := strings.Repeat("// filler\n", 50)
	source := pad + "open(door)\nwalk(through, door)\nclose(door)\n" + pad
	checkRefused(t, "", map[string]refusal{
		"typo":            {source, replace("walk(thru, door)", "run()"), "52\twalk(through, door)\n"},
		"stale context":   {source, hunks("@@\n open(door)\n-run()\n close(door)\n"), "52\twalk(through, door)\n"},
		"names its line":  {source, hunks("@@\n open(door)\n-run()\n close(door)\n"), `expects "run()"`},
		"missing anchor":  {source, chunks("@@ open(doors)\n+x\n"), "51\topen(door)\n"},
		"before anchor":   {source, chunks("@@ close(door)\n-open(door)\n"), `after "close(door)"`},
		"already applied": {source, replace("shut(door)\n", "close(door)\n"), "at line 53 already"},
		"in a huge line":  {strings.Repeat("天", 9000) + "function alpha(){}" + strings.Repeat("地", 9000), replace("function alpha(x)", "y"), "天function alpha(){}地"},
		"empty file":      {"", replace("a", "b"), "is empty"},
		"only spaces":     {"a\n\n", replace("   ", "b"), "not found"},
	})
}
