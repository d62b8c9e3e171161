package patch_test

import "testing"

// surroundings returns patches with text at each place that is outside them.
func surroundings(text string) map[string]request {
	return map[string]request{
		"before a diff":      parsed(text + plainDiff),
		"before an envelope": parsed(text + plainEnvelope),
		"after an envelope":  parsed(plainEnvelope + text),
		"after a fence":      parsed(fence + "\n" + plainDiff + fence + "\n\n" + text),
		"after a remark":     parsed(plainDiff + "\nAlso:\n" + text),
	}
}

func TestNoChangeIsTakenForProse(t *testing.T) {
	for _, text := range []string{
		"--- a/g\n@@\n-a\n+b\n", "--- a/g\n", "+++ b/g\n", "-a\n", "+b\n", "-  a\n", "- a\n+ b\n", "-- a\n", "  -a\n  +b\n",
		"*** Update File g\n", "*** Remove File: g\n", "***Remove File: g\n", "*** Delete File g ***\n", "*** Move to: g\n", "Delete File: g\n",
		"rename from g\nrename to h\n", "copy from g\n", "new mode 100755\n", "deleted file mode 100644\n", "GIT binary patch\n",
		"diff --cc g\n", "Only in new: g\n", "2c2\n< a\n---\n> b\n", "<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n",
	} {
		for where, r := range surroundings(text) {
			t.Run(text+where, func(t *testing.T) { r.refused(t, tree{"f": "red\ngreen\nblue\n", "g": "a\n"}, "", "outside any hunk") })
		}
	}
	checkRefused(t, "", map[string]refusal{
		"a hunk first":        {"a\n", parsed("@@\n-a\n+b\n" + plainDiff), "Line 1"},
		"behind a hunk":       {"a\n", hunks("@@\n-a\n+b\nrename from g\nrename to h\n"), "Line 6"},
		"behind a fence":      {"a\n", hunks("@@\n-a\n+b\n" + fence + "\n*** Remove File: g\n"), "Line 7"},
		"a marker in a diff":  {"a\n", hunks("@@\n-a\n+b\n*** Move to: g\n"), "Line 6"},
		"half a header":       {"a\n", hunks("@@\n-a\n+b\n+++ b/g\n@@\n+c\n"), "Line 6"},
		"a header with a gap": {"a\n", parsed("diff --git a/f b/g\n\nrename from f\nrename to g\n"), "Line 3"},
	})
}

func TestProseIsForgiven(t *testing.T) {
	for _, text := range []string{
		"- one\n  - within\n- two\n", "+ one\n+ two\n", "* one\n", "1. one\n", "---\n", "***\n", "* * *\n", "- - -\n", "--- What changed ---\n",
		"***Mind this.***\n", "**Update file:** f\n", "--force is not needed\n", "-> done\n", "Rename from the menu.\n", "copy to your clipboard\n",
		"Only in tests: it is slower.\n", " create mode 100644 f\n", "改动如下：\n",
	} {
		for where, r := range surroundings(text) {
			check(t, "", map[string]outcome{text + where: {"red\ngreen\nblue\n", r, "red\nlime\nblue\n"}})
		}
	}
}
