package patch_test

import (
	"testing"

	"arenabridge/internal/change/patch"
)

func TestANamedEncodingStaysOutOfUTF8(t *testing.T) {
	const text, wayOut = "你好\nn\n", "without `encoding`"
	checkRefused(t, "gbk", map[string]refusal{
		"edit":          {text, replace("n", "再见"), wayOut},
		"hunk":          {text, hunks("@@\n n\n+再见\n"), wayOut},
		"whole":         {text, whole("你好\n再见\n"), wayOut},
		"not valid GBK": {"好\nn\n", replace("n", "再见"), wayOut},
		"a second edit": {text, edits(patch.Edit{Path: "f", Old: "n", New: "m"}, patch.Edit{Path: "f", Old: "m", New: "再见"}), wayOut},
		"a wide space":  {"你好\n n\n", replace("\u3000n", "再见"), wayOut},
	})
	// These two characters' GBK is also valid UTF-8.
	twin, bye := encoded(t, "模式", "gbk"), encoded(t, "再见", "gbk")
	checkRefused(t, "gbk", map[string]refusal{"a twin, unquoted": {twin + "\nn\n", replace("n", "再见"), wayOut}})
	check(t, "gbk", map[string]outcome{
		"ASCII into UTF-8":  {text, replace("n", "m"), "你好\nm\n"},
		"into ASCII":        {"n\n", replace("n", "再见"), bye + "\n"},
		"a twin, edit":      {twin + "\nn\n", replace("模式\nn", "模式\n再见"), twin + "\n" + bye + "\n"},
		"a twin, hunk":      {twin + "\nn\n", chunks(" 模式\n-n\n+再见\n"), twin + "\n" + bye + "\n"},
		"a twin, whole":     {twin + "\nn\n", whole("模式\n再见\n"), twin + "\n" + bye + "\n"},
		"a twin of our own": {"m n", edits(patch.Edit{Path: "f", Old: "m", New: "模式"}, patch.Edit{Path: "f", Old: "n", New: "再见"}), twin + " " + bye},
	})
}

func TestNewUTF16GetsOneMark(t *testing.T) {
	for _, r := range []request{whole("a\n"), whole(bom + "a\n"), replace("", "a\n"), envelope("*** Add File: f\n+a\n")} {
		r.gives(t, tree{}, "utf-16", tree{"f": "\xff\xfea\x00\n\x00"})
		r.gives(t, tree{}, "utf-16be", tree{"f": "\xfe\xff\x00a\x00\n"})
	}
}
