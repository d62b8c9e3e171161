package patch_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"arenabridge/internal/change"
	"arenabridge/internal/change/patch"
	"arenabridge/internal/platform/fault"
)

func gitMove(verb, from, to string) string {
	return fmt.Sprintf("diff --git a/%[2]s b/%[3]s\n%[1]s from %[2]s\n%[1]s to %[3]s\n", verb, from, to)
}

func moveTo(from, to string) string {
	return "*** Update File: " + from + "\n*** Move to: " + to + "\n"
}

func TestFileOperations(t *testing.T) {
	start := tree{"p": "P\n", "q": "Q\n"}
	for name, c := range map[string]struct {
		request request
		want    tree
		story   string
	}{
		"create":            {parsed("--- /dev/null\n+++ b/d/n\n@@ -0,0 +1,3 @@\n+1\n\n+3\n"), tree{"p": "P\n", "q": "Q\n", "d/n": "1\n\n3\n"}, "create d/n"},
		"create empty":      {parsed("diff --git b/n b/n\nnew file mode 100644\n"), tree{"p": "P\n", "q": "Q\n", "b/n": ""}, "create b/n"},
		"create by diff -N": {parsed("--- a/n\n+++ b/n\n@@ -0,0 +1 @@\n+N\n"), tree{"p": "P\n", "q": "Q\n", "n": "N\n"}, "create n"},
		"create over":       {envelope("*** Add File: p\n+N\n"), tree{"p": "N\n", "q": "Q\n"}, "create p!"},
		"delete":            {parsed("--- a/p\n+++ /dev/null\n@@ -1 +0,0 @@\n-P\n"), tree{"q": "Q\n"}, "delete p"},
		"delete by diff -N": {parsed("--- a/p\n+++ b/p\t1970-01-01 08:00:00.000000000 +0800\n@@ -1 +0,0 @@\n-P\n"), tree{"q": "Q\n"}, "delete p"},
		"delete and add":    {envelope("*** Delete File: p\n*** Add File: p\n+N\n"), tree{"p": "N\n", "q": "Q\n"}, "create p!"},
		"rename and edit":   {parsed("--- a/p\n+++ b/n\n@@\n-P\n+N\n"), tree{"n": "N\n", "q": "Q\n"}, "rename p>n"},
		"rename, then edit": {envelope(moveTo("p", "n") + "*** Update File: n\n-P\n+N\n"), tree{"n": "N\n", "q": "Q\n"}, "rename p>n"},
		"rename and refill": {envelope(moveTo("p", "n") + "*** Add File: p\n+N\n"), tree{"n": "P\n", "p": "N\n", "q": "Q\n"}, "rename p>n, create p"},
		"rename over":       {envelope(moveTo("p", "q")), tree{"q": "P\n"}, "rename p>q!"},
		"over the deleted":  {envelope(moveTo("p", "q") + "*** Delete File: q\n"), tree{"q": "P\n"}, "rename p>q!"},
		"swap":              {parsed(gitMove("rename", "p", "q") + gitMove("rename", "q", "p")), tree{"p": "Q\n", "q": "P\n"}, "rename q>p, rename p>q"},
		"swap by a third":   {envelope(moveTo("p", "t") + moveTo("q", "p") + moveTo("t", "q")), tree{"p": "Q\n", "q": "P\n"}, "rename q>p, rename p>q"},
		"chain":             {envelope(moveTo("p", "q") + moveTo("q", "r")), tree{"q": "P\n", "r": "Q\n"}, "rename p>q, rename q>r"},
		"two hops":          {envelope(moveTo("p", "m") + moveTo("m", "n")), tree{"n": "P\n", "q": "Q\n"}, "rename p>n"},
		"two onto one":      {envelope(moveTo("p", "n") + moveTo("q", "n")), tree{"n": "Q\n"}, "rename q>n, delete p"},
		"copy the original": {parsed("--- a/p\n+++ b/p\n@@\n-P\n+N\n" + gitMove("copy", "p", "r")), tree{"p": "N\n", "q": "Q\n", "r": "P\n"}, "modify p, create r"},
		"file to folder":    {envelope(moveTo("p", "p/in")), tree{"p/in": "P\n", "q": "Q\n"}, "rename p>p/in"},
	} {
		t.Run(name, func(t *testing.T) {
			var story []string
			for _, change := range c.request.gives(t, start, "", c.want).Diffs {
				line := string(change.Op) + " " + strings.TrimPrefix(change.OldPath+">", ">") + change.Path
				if change.Overwrites {
					line += "!"
				}
				story = append(story, line)
			}
			if got := strings.Join(story, ", "); got != c.story {
				t.Errorf("the changes are %q, want %q", got, c.story)
			}
		})
	}
}

func TestAFolderGivesWayOnlyIfThePatchEmptiesIt(t *testing.T) {
	files := tree{"d/in": "x\n"}
	envelope("*** Add File: d\n+y\n*** Delete File: d/in\n").gives(t, files, "", tree{"d": "y\n"})
	envelope("*** Add File: d\n+y\n").refused(t, files, "", "is a folder")
	envelope("*** Delete File: d\n").refused(t, files, "", "is a folder")
	envelope("*** Add File: n\n*** Add File: n/in\n").refused(t, files, "", "both a file and the folder")
}

func TestDeletingChecksTheLinesGiven(t *testing.T) {
	parsed("--- a/f\n+++ /dev/null\n@@ -1 +0,0 @@\n-a\n").refused(t, tree{"f": "a\nnew work\n"}, "", "holds more")
}

func TestAMissingFileIsNamed(t *testing.T) {
	for _, r := range []request{replace("a", "b"), hunks("@@\n-a\n"), chunks("+a\n"), envelope("*** Delete File: f\n"), envelope(moveTo("f", "g"))} {
		_, err := r.plan(tree{}, "")
		if missing, ok := errors.AsType[*patch.MissingError](err); !ok || missing.Name != "f" || fault.CodeOf(err) != fault.NotFound {
			t.Errorf("got %v", err)
		}
	}
}

func TestModes(t *testing.T) {
	files := tree{"run.sh": "a\n", "text": "a\n"}
	for text, want := range map[string]fs.FileMode{
		"--- run.sh\n+++ run.sh\n@@\n-a\n+b\n":                               0o750,
		"*** Delete File: run.sh\n*** Add File: run.sh\n+b\n*** End Patch\n": 0o750,
		gitMove("rename", "run.sh", "go"):                                    0o750,
		"diff --git a/text b/text\nold mode 100644\nnew mode 100755\n":       0o750,
		"diff --git a/run.sh b/run.sh\nold mode 100755\nnew mode 100644\n":   0o640,
		"diff --git a/new b/new\nnew file mode 100755\n":                     0o755,
	} {
		if got := parsed(text).mustPlan(t, files, "").Set[0].After.Mode; got != want {
			t.Errorf("%q gave mode %o, want %o", text, got, want)
		}
	}
}

func TestACaseOnlyRenameWhereCaseIsIgnored(t *testing.T) {
	files := tree{"docs/readme": "a\n"}
	p, err := envelope(moveTo("docs/readme", "DOCS/README"))()
	if err != nil {
		t.Fatal(err)
	}
	plan, err := p.Plan(t.Context(), func(name string) (patch.File, error) { return files.load(strings.ToLower(name)) }, "")
	if diff := cmp.Diff(tree{"docs/README": "a\n"}, files.after(plan)); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestWhatPeopleAreShown(t *testing.T) {
	const header = "--- a/f\n+++ b/f\n"
	for name, c := range map[string]struct {
		files    tree
		request  request
		encoding string
		want     change.Summary
		text     string
	}{
		"the real lines": {tree{"f": "1\n2\n3\n4\n5\n\t6\n7\n8\n9\n10\n11\n"}, hunks("@@ -90 +90 @@\n-6\n"), "",
			change.Summary{Removed: 1}, header + "@@ -3,7 +3,6 @@\n 3\n 4\n 5\n-\t6\n 7\n 8\n 9\n"},
		"endings alone": {tree{"f": "a\r\n"}, replace("\r\n", "\n"), "",
			change.Summary{Added: 1, Removed: 1}, header + "@@ -1,1 +1,1 @@\n-a␍\n+a\n"},
		"a mark alone": {tree{"f": "a\n"}, whole(bom + "a\n"), "",
			change.Summary{Added: 1, Removed: 1}, header + "@@ -1,1 +1,1 @@\n-a\n+<utf-8 BOM>a\n"},
		"bad bytes": {tree{"f": "\xb4\xba a\n"}, replace("a", "b"), "",
			change.Summary{Added: 1, Removed: 1}, header + "@@ -1,1 +1,1 @@\n-\\xB4\\xBA a\n+\\xB4\\xBA b\n"},
		"decoded": {tree{"f": "\xb4\xba\n"}, replace("春", "秋"), "GB2312",
			change.Summary{Encoding: "gbk", Added: 1, Removed: 1}, header + "@@ -1,1 +1,1 @@\n-春\n+秋\n"},
		"a mode": {tree{"f": "a\n"}, parsed("diff --git a/f b/f\nnew mode 100755\n"), "",
			change.Summary{OldMode: "640", NewMode: "750"}, header},
		"what a move loses": {tree{"f": "lost\n", "g": "kept\n"}, envelope(moveTo("g", "f")), "",
			change.Summary{OldPath: "g", Overwrites: true, Added: 1, Removed: 1}, header + "@@ -1,1 +1,1 @@\n-lost\n+kept\n--- a/g\n+++ b/f\n"},
		"a binary moved": {tree{"g": "\x00"}, parsed(gitMove("rename", "g", "f")), "",
			change.Summary{OldPath: "g", Binary: true}, "--- a/g\n+++ b/f\n"},
		"a binary deleted": {tree{"f": "\x00"}, parsed("diff --git a/f b/f\ndeleted file mode 100644\nBinary files a/f and /dev/null differ\n"), "",
			change.Summary{Binary: true}, "--- a/f\n+++ /dev/null\nBinary file: 1 bytes before, 0 after\n"},
		"a binary replaced": {tree{"f": "\x00"}, whole("a\n"), "",
			change.Summary{Binary: true, Overwrites: true, Added: 1}, header + "@@ -0,0 +1,1 @@\n+a\nBinary file: 1 bytes before, 2 after\n"},
		"a NUL hides nothing": {tree{"f": "a\n"}, replace("a\n", "a\n#\x00\nb\n"), "",
			change.Summary{Binary: true, Added: 2}, header + "@@ -1,1 +1,3 @@\n a\n+#␀\n+b\n"},
	} {
		t.Run(name, func(t *testing.T) {
			got := c.request.mustPlan(t, c.files, c.encoding).Diffs
			if diff := cmp.Diff(c.want, got[0].Summary, cmpopts.IgnoreFields(c.want, "Op", "Path")); diff != "" {
				t.Error(diff)
			}
			if text := change.Unified(got); text != c.text {
				t.Errorf("got %q, want %q", text, c.text)
			}
		})
	}
}

func TestLimits(t *testing.T) {
	adding := func(n int) request {
		var sections strings.Builder
		for i := range n {
			fmt.Fprintf(&sections, "*** Add File: f%d\n", i)
		}
		return envelope(sections.String())
	}
	if got := adding(patch.MaxFiles).mustPlan(t, nil, "").Set; len(got) != patch.MaxFiles {
		t.Errorf("got %d writes", len(got))
	}
	full := "x" + strings.Repeat("-", patch.MaxFileSize-1)
	replace("x", "y").mustPlan(t, tree{"f": full}, "")
	same := strings.Repeat("x\n", 100_000)
	checkRefused(t, "", map[string]refusal{
		"files":        {"", adding(patch.MaxFiles + 1), "more than 200 files"},
		"size before":  {full + "-", replace("x", "y"), "16 MiB"},
		"size after":   {full, replace("x", "yy"), "16 MiB"},
		"an explosion": {same, replaceAll("x", full), "16 MiB"},
		"searching":    {same, chunks(strings.Repeat(" x\n", 50_000) + "+y\n"), "too much searching"},
	})
}

func BenchmarkPlan(b *testing.B) {
	var text strings.Builder
	for i := 0; text.Len() < patch.MaxFileSize-100; i++ {
		fmt.Fprintf(&text, "\tvalue%d := compute(%d, options)\n", i, i)
	}
	files := tree{"f": text.String()}
	for name, r := range map[string]request{
		"edit": replace("value200000 ", "renamed "),
		"hunk": chunks("-\tvalue200000 := compute(200000, options)\n"),
	} {
		b.Run(name+" in 16 MiB", func(b *testing.B) {
			for b.Loop() {
				r.mustPlan(b, files, "")
			}
		})
	}
}

func TestNamesThatWouldMakeSomethingElse(t *testing.T) {
	write := func(name string) request {
		return func() (patch.Patch, error) { return patch.FromContent(name, "x"), nil }
	}
	for name, words := range map[string]string{"d/": "a folder", `d\`: "a folder", "d/.": "a folder", "f/": "a folder", "~/x": "home", `~\x`: "home", "~": "home"} {
		for _, r := range []request{write(name), envelope("*** Add File: " + name + "\n+x\n"), envelope(moveTo("f", name))} {
			r.refused(t, tree{"f": "a"}, "", words)
		}
	}
	write("~/x").gives(t, tree{"~/y": ""}, "", tree{"~/x": "x", "~/y": ""})
	write("./~/x").gives(t, tree{}, "", tree{"~/x": "x"})
	write("~x").gives(t, tree{}, "", tree{"~x": "x"})
}
