package document_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/workspace/document"
	"arenabridge/internal/workspace/document/convert"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == document.ChildArg {
		if convert.RunChild(os.Stdin, os.Stdout, os.Args[2]) != nil {
			os.Exit(1)
		}
		return
	}
	hosttest.Main(m)
}

type args = hosttest.Args

// token is built here so that no scanner takes this file for a leak.
var token = "ghp_" + "oHwLMeaZqo9DZDNjN1GT" + "PdVKsb1DS2S5yXB6"

// saved returns a file that LibreOffice 7.4 saved.
func saved(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	hosttest.Check(t, err)
	return string(data)
}

// A reader is an agent of the lowest tier.
type reader struct {
	*hosttest.Agent
	t testing.TB
}

// expect reads a file, and checks that the answer holds each piece, but none that follows a "!".
func (r reader) expect(call args, pieces ...string) {
	r.t.Helper()
	got := r.Call("read_files", call).Text
	for _, piece := range pieces {
		if text, unwanted := strings.CutPrefix(piece, "!"); strings.Contains(got, text) == unwanted {
			r.t.Errorf("%v: got\n%.2000s\nwant %q", call, got, piece)
		}
	}
}

// file makes the arguments that read one file, with pairs of further options.
func file(path string, options ...any) args {
	one := args{"path": path}
	for ; len(options) > 1; options = options[2:] {
		one[fmt.Sprint(options[0])] = options[1]
	}
	return args{"files": []args{one}}
}

func bytesOf(path string) args { return args{"files": []string{path}, "encoding": "base64"} }

func zipOf(t testing.TB, parts map[string]string) string {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range parts {
		part, err := archive.Create(name)
		hosttest.Check(t, err)
		_, err = part.Write([]byte(content))
		hosttest.Check(t, err)
	}
	hosttest.Check(t, archive.Close())
	return out.String()
}

func docx(t testing.TB, body string) string {
	return zipOf(t, map[string]string{
		"_rels/.rels":       `<Relationships><Relationship Id="1" Type="a/officeDocument" Target="/word/document.xml"/></Relationships>`,
		"word/document.xml": "<document><body>" + body + "</body></document>",
	})
}

func TestOfficeFilesThatLibreOfficeSaved(t *testing.T) {
	h := hosttest.Start(t, hosttest.Files{"需求.DOCX": saved(t, "brief.docx"), "b.xlsx": saved(t, "budget.xlsx"), "d.pptx": saved(t, "deck.pptx")})
	r := reader{h.Pair("ask"), t}
	r.expect(file("需求.DOCX"),
		"# 需求说明\n登录页必须支持 SSO & 短信[footnote 2]，见[规范](https://example.com/spec)。[comment 0]\n", "!已删除",
		"一、 注册\n  a) 邮箱\n  b) 手机\n二、 登录\n- a bullet\n## Budget\n",
		"| 项目 | 金额 | 备注 |\n|---|---|---|\n| 合计 a\\|b |  | 含税 |\n",
		"[image: 标志]", "文本框", "--- header ---\n内部资料", "仅限国内号码", "[comment 0]: 待确认")
	r.expect(file("b.xlsx"), "workbook, 2 sheets", "--- sheet 1: 预算 ---\n| row | A | B | C | D |\n",
		"| 2 | 服务器 | 1200.5 | 2026年3月9日 | 12.5% |\n| 4 |  | 2401 |\n", "sheet 2: Old (hidden)", "| 007 |")
	r.expect(file("b.xlsx", "pages", "2"), "007", "!预算")
	r.expect(file("d.pptx"), "--- slide 1 ---\n# 季度汇报\n收入增长\n  华东\nNotes:\n先讲结论\n--- slide 2 ---\n# Numbers\n| Q1 | Q2 |\n|---|---|\n| 10 | 12 |")
	r.expect(file("d.pptx", "pages", "3"), "has no slide 3")
	r.expect(file("d.pptx", "pages", "two"), "names no slides")
	r.expect(file("d.pptx", "start_line", 2, "end_line", 2), "lines 2-2) <==\n# 季度汇报\n", "!收入")
}

func TestBadFilesAreRefusedByName(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "word/document.xml", UncompressedSize64: 1 << 40})
	hosttest.Check(t, err)
	hosttest.Check(t, archive.Close())
	bad := map[string][2]string{
		"cut.docx":    {saved(t, "brief.docx")[:3000], "damaged Word document"},
		"deck.docx":   {saved(t, "deck.pptx"), "no document part"},
		"deep.docx":   {docx(t, strings.Repeat("<p>", 100_000)), "not well-formed"},
		"bomb.docx":   {bomb.String(), "unpacks to over"},
		"locked.xlsx": {"\xd0\xcf\x11\xe0 E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00", "encrypted"},
		"page.pdf":    {"<html>Not found</html>", "damaged PDF"},
		"vast.gif":    {"GIF89a\xff\xff\xff\xff\x00\x00\x00", "65535×65535 pixels"},
		"cut.png":     {"\x89PNG\r\n\x1a\n\x00", "damaged image"},
		"cut.ipynb":   {`{"cells": [`, "raw: true"},
		"huge.pptx":   {"PK", "the limit for anything but plain text is 64 MiB"},
		"lfs.png":     {"version https://git-lfs.github.com/spec/v1\n", "git-lfs"},
	}
	h := hosttest.Start(t, hosttest.Files{"good.docx": docx(t, "<p><r><t>still works</t></r></p>")})
	for name, c := range bad {
		h.Write(name, c[0])
	}
	hosttest.Check(t, os.Truncate(filepath.Join(h.Dir, "huge.pptx"), document.MaxSize+1))
	r := reader{h.Pair("ask"), t}
	for name, c := range bad {
		r.expect(file(name), name, c[1])
	}
	r.expect(file("good.docx"), "still works")
}

func TestNoFormOfAFileGivesASecretAway(t *testing.T) {
	split := docx(t, "<p><r><t>key: "+token[:20]+"</t></r><r><t>"+token[20:]+"</t></r></p>")
	h := hosttest.Start(t, hosttest.Files{
		"a.docx": split, "renamed.bin": split, "a.py": "KEY = '" + token + "'\n", "a.bin": "\x00\xff\x01" + token + "\x00",
		"wide.txt": "\xff\xfe" + strings.Join(strings.Split(token, ""), "\x00") + "\x00",
		"a.ipynb":  `{"cells": [{"cell_type": "code", "source": "x", "outputs": [{"text": "` + strings.Repeat(".", 984) + " " + token + `"}]}]}`,
		"env.zip":  zipOf(t, map[string]string{"app/.env": "A=b"}), "code.zip": zipOf(t, map[string]string{"a.py": strings.Repeat("x = 1\n", 99) + token}),
		"fine.docx": saved(t, "brief.docx"),
	})
	r := reader{h.Pair("ask"), t}
	r.expect(file("a.docx"), "key: [secret:")
	r.expect(file("a.ipynb"), "!"+token[:10])
	for _, name := range []string{"a.docx", "renamed.bin", "a.py", "a.bin", "wide.txt", "a.ipynb", "env.zip", "code.zip"} {
		r.expect(bytesOf(name), "holds a secret")
		r.expect(args{"files": file(name, "offset", 9)["files"], "encoding": "base64"}, "holds a secret")
	}
	r.expect(bytesOf("fine.docx"), base64.StdEncoding.EncodeToString([]byte(saved(t, "brief.docx"))))
}
