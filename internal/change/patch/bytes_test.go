package patch_test

import (
	"testing"

	"arenabridge/internal/platform/charset"
)

const bom = "\ufeff"

func TestLineEndings(t *testing.T) {
	check(t, "", map[string]outcome{
		"CRLF, diff":            {"p\r\nq\r\n", hunks("@@\n p\n+n\n-q\n+Q\n"), "p\r\nn\r\nQ\r\n"},
		"CRLF, insert":          {"p\r\n", hunks("@@ -0,0 +1 @@\n+n\n"), "n\r\np\r\n"},
		"CRLF, edit":            {"p\r\nq\r\n", replace("\nq", "\nn\nq"), "p\r\nn\r\nq\r\n"},
		"CRLF, split a line":    {"p q\r\n", replace(" ", "\n"), "p\r\nq\r\n"},
		"CRLF, join lines":      {"p\r\nq\r\n", replace("p\n", "p "), "p q\r\n"},
		"CRLF, all":             {"p;q\r\nr;s", replaceAll(";", "\n"), "p\r\nq\r\nr\r\ns"},
		"CRLF, spelled out":     {"p\r\nq\r\n", replace("p\r\nq", "1\r\n2"), "1\r\n2\r\n"},
		"CRLF, half spelled":    {"p\r\nq\r\n", replace("p\r\nq", "1\n2\n3"), "1\r\n2\r\n3\r\n"},
		"CRLF, whole":           {"p\r\nq\r\n", whole("n\np\nQ"), "n\r\np\r\nQ"},
		"CRLF, last line":       {"p\r\nq", hunks("@@\n-q\n" + noNewline + "+1\n+2\n"), "p\r\n1\r\n2\r\n"},
		"CRLF edit, LF file":    {"p\nq\n", replace("p\r\nq", "1\r\n2"), "1\n2\n"},
		"CRLF hunk, LF file":    {"p\nq\n", hunks("@@\n p\r\n-q\r\n+Q\r\n"), "p\nQ\n"},
		"CR, diff":              {"p\rq\r", hunks("@@\n p\n-q\n+Q\n+n\n"), "p\rQ\rn\r"},
		"CR, edit":              {"p\rq\r", replace("p\nq", "1\n2"), "1\r2\r"},
		"CR, whole":             {"p\rq\r", whole("p\nQ\n"), "p\rQ\r"},
		"a lone CR is text":     {"p\rq\nr\n", replace("r", "R\nS"), "p\rq\nR\nS\n"},
		"or an ending, diff":    {"p\r\nq\rr\ns\r", chunks(" p\n q\n-r\n+R\n s\n"), "p\r\nq\rR\ns\r"},
		"or an ending, edit":    {"p\r\nq\rr\n", replace("p\nq\nr", "P\nQ\nR"), "P\r\nQ\rR\n"},
		"mixed, diff":           {"p\r\nq\nr\r\n", hunks("@@\n-p\n-q\n+P\n+Q\n r\n+n\n"), "P\r\nQ\nr\r\nn\r\n"},
		"mixed, edit":           {"p\r\nq\nr\r\ns\n", replace("p\nq\nr\ns", "P\nr\nS"), "P\r\nr\r\nS\n"},
		"mixed, whole":          {"p\nq\r\nr\ns\r\n", whole("q\nr\nS\n"), "q\r\nr\nS\r\n"},
		"git converts to LF":    {"p\r\n", hunks("@@ -1 +1 @@\n-p\r\n+p\n"), "p\n"},
		"git converts from CR":  {"p\rq\r", hunks("@@ -1 +1,2 @@\n-p\rq\r\n" + noNewline + "+p\n+q\n"), "p\nq\n"},
		"git converts to CRLF":  {"p\n", hunks("@@ -1 +1 @@\n-p\n+p\r\n"), "p\r\n"},
		"an edit converts":      {"p\r\nq\r\n", replaceAll("\r\n", "\n"), "p\nq\n"},
		"whole spells its CRLF": {"p\n", whole("p\r\n"), "p\r\n"},
	})
}

func TestFinalNewline(t *testing.T) {
	check(t, "", map[string]outcome{
		"untouched":             {"p\nq", chunks("-p\n+P\n q\n"), "P\nq"},
		"blank last lines":      {"p\n\n\n", chunks("-p\n+P\n"), "P\n\n\n"},
		"unmarked replace":      {"p\nq", hunks("@@\n-q\n+Q\n"), "p\nQ"},
		"unmarked append":       {"p\r\nq", hunks("@@\n q\n+r\n"), "p\r\nq\r\nr"},
		"replace, then append":  {"p", hunks("@@\n-p\n+P\n@@\n+q\n"), "P\nq"},
		"last line deleted":     {"p\nq", hunks("@@\n p\n-q\n"), "p\n"},
		"marker adds":           {"p", hunks("@@\n-p\n" + noNewline + "+p\n"), "p\n"},
		"marker removes":        {"p\r\n", hunks("@@\n-p\n+p\n" + noNewline), "p"},
		"marker in Chinese":     {"p\n", hunks("@@\n-p\n+p\n\\ 文件末尾没有换行符\n"), "p"},
		"mistaken markers":      {"p\n", hunks("@@\n-p\n" + noNewline + "+P\n" + noNewline), "P\n"},
		"marker before the end": {"p\nq\n", hunks("@@\n-p\n+P\n" + noNewline), "P\nq\n"},
		"envelope, replace":     {"p\nq", chunks("-q\n+Q\n"), "p\nQ"},
		"envelope, append":      {"p\r\nq", chunks(" q\n+r\n*** End of File\n"), "p\r\nq\r\nr"},
		"envelope, marker":      {"p", chunks("-p\n" + noNewline + "+p\n"), "p\n"},
		"an edit leaves it":     {"p", replace("p", "q"), "q"},
		"empty, diff":           {"", hunks("@@ -0,0 +1 @@\n+p\n"), "p\n"},
		"empty, edit":           {"", replace("", "p"), "p"},
		"emptied, diff":         {"p\n", hunks("@@ -1 +0,0 @@\n-p\n"), ""},
		"emptied, whole":        {"p\n", whole(""), ""},
	})
}

func TestByteOrderMark(t *testing.T) {
	check(t, "gbk", map[string]outcome{
		"beats the argument": {bom + "天\n", replace("天", "地"), bom + "地\n"},
	})
	check(t, "", map[string]outcome{
		"first line":       {bom + "p\n", chunks("-p\n+q\n"), bom + "q\n"},
		"insert above":     {bom + "p\n", chunks("+n\n p\n"), bom + "n\np\n"},
		"first line gone":  {bom + "p\nq\n", chunks("-p\n"), bom + "q\n"},
		"only a mark":      {bom, chunks("+p\n"), bom + "p\n"},
		"whole":            {bom + "p\n", whole("q\n"), bom + "q\n"},
		"not doubled":      {bom + "p\n", whole(bom + "q\n"), bom + "q\n"},
		"nor by a hunk":    {bom + "p\n", hunks("@@\n-p\n+" + bom + "q\n"), bom + "q\n"},
		"named by git":     {bom + "p\n", hunks("@@ -1 +1 @@\n-" + bom + "p\n+" + bom + "q\n"), bom + "q\n"},
		"removed by name":  {bom + "p\n", replace(bom, ""), "p\n"},
		"added by name":    {"p\n", whole(bom + "p\n"), bom + "p\n"},
		"UTF-16LE":         {"\xff\xfep\x00\r\x00\n\x00", chunks(" p\n+天\n"), "\xff\xfep\x00\r\x00\n\x00\x29\x59\r\x00\n\x00"},
		"UTF-16BE":         {"\xfe\xff\x00p\x4e\x0a", replace("p", "😀"), "\xfe\xff\xd8\x3d\xde\x00\x4e\x0a"},
		"UTF-16, whole":    {"\xff\xfep\x00", whole("q"), "\xff\xfeq\x00"},
		"a lone surrogate": {"\xff\xfe\x00\xd8p\x00", replace("p", "q"), "\xff\xfe\x00\xd8q\x00"},
	})
}

func encoded(t testing.TB, text, name string) string {
	t.Helper()
	found, err := charset.Named(name)
	if err == nil {
		text, err = found.NewEncoder().String(text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestNamedEncodings(t *testing.T) {
	for name, words := range map[string][2]string{
		"gbk": {"春眠", "秋晓"}, "gb18030": {"春😀", "𠀀晓"}, "big5": {"許功", "蓋世"}, "shift_jis": {"表ソ", "能ｱ"},
		"euc-kr": {"한글", "나라"}, "windows-1252": {"café", "naïve"}, "utf-16le": {"春", "秋"}, "iso-2022-jp": {"春眠", "秋眠"},
	} {
		old, fresh := words[0], words[1]
		before, after := encoded(t, old+"1\r\n"+old+"2\r\n", name), encoded(t, old+"1\r\n"+fresh+"2\r\n", name)
		check(t, name, map[string]outcome{
			name + ", edit":  {before, replace(old+"2", fresh+"2"), after},
			name + ", diff":  {before, hunks("@@\n " + old + "1\n-" + old + "2\n+" + fresh + "2\n"), after},
			name + ", whole": {before, whole(old + "1\n" + fresh + "2\n"), after},
			name + ", new":   {"", whole(fresh), map[string]string{"utf-16le": "\xff\xfe"}[name] + encoded(t, fresh, name)},
		})
	}
	// Shift JIS has two codes for ≒, and its encoder would write 81 E0.
	check(t, "shift_jis", map[string]outcome{
		"no round trip":     {"\x87\x90 a\n", replace("≒ a", "≒ 表"), "\x87\x90 \x95\x5c\n"},
		"nor for the whole": {"\x87\x90\na\n", whole("≒\nb\n"), "\x87\x90\nb\n"},
		"a trail backslash": {"\x95\x5c \\\n", replaceAll(`\`, "/"), "\x95\x5c /\n"},
		"a bad byte":        {"\xff \x95\x5c a\n", replace("表 a", "表 b"), "\xff \x95\x5c b\n"},
	})
	checkRefused(t, "gbk", map[string]refusal{
		"can't hold":   {"a\n", replace("a", "好😀"), `can't hold "😀"`},
		"not that one": {"\xff a\n", replace("a", "好"), "not valid gbk"},
	})
	checkRefused(t, "klingon", map[string]refusal{"unknown": {"a\n", replace("a", "b"), "no encoding named"}})
}

func TestUnnamedEncodingsTakeOnlyASCII(t *testing.T) {
	spring := encoded(t, "春眠", "gbk")
	check(t, "", map[string]outcome{
		"edit":            {spring + " a\n", replace("a", "b"), spring + " b\n"},
		"right after":     {spring + "1\n", replace("1", "2"), spring + "2\n"},
		"Latin-1":         {"caf\xe9 a\n", replace(" a", " b"), "caf\xe9 b\n"},
		"context as read": {"#\xb4\xba\na\n", hunks("@@\n #\ufffd\n-a\n+b\n"), "#\xb4\xba\nb\n"},
		"line as read":    {"a #\xb4\xba\n", hunks("@@\n-a #\ufffd\n+b #\ufffd\n"), "b #\xb4\xba\n"},
		"whole as read":   {"#\xb4\xba\r\na\r\n", whole("#\ufffd\nb\n"), "#\xb4\xba\r\nb\r\n"},
	})
	const argument = "`encoding`"
	checkRefused(t, "", map[string]refusal{
		"UTF-8 mixed in":   {spring + " a\n", replace("a", "秋"), argument},
		"silently recoded": {spring, whole("春眠"), argument},
		"a miss":           {spring, replace("春", "a"), argument},
		"Shift JIS trail":  {encoded(t, "表 \\", "shift_jis"), replaceAll(`\`, "/"), argument},
		"after half-width": {encoded(t, "ｱ表", "shift_jis"), replace(`\`, "/"), argument},
		"Big5 trail":       {encoded(t, "一", "big5"), replace("@", "#"), argument},
		"GBK trail":        {"\x81A", replace("A", "B"), argument},
		"GB18030 digit":    {encoded(t, "😀", "gb18030"), replace("9", "1"), argument},
		"binary":           {"a\x00", replace("a", "b"), "binary"},
	})
}
