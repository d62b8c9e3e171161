package tools_test

import (
	"fmt"
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
)

func TestWhatToolsSay(t *testing.T) {
	h := hosttest.Start(t, files{"a.txt": "one\ntwo\n", "gbk.txt": "\xc4\xe3\xba\xc3\n", "app.exe": "MZ\x90\x00", "AGENTS.md": "rules\n", "设计v2.md": "x"})
	agent := h.Local()
	for _, tc := range []struct {
		tool    string
		args    args
		isError bool
		says    string
	}{
		{"bridge_health", nil, false, "workspace: my 项目"},
		{"bridge_health", nil, false, "skills_can_execute: false"},
		{"bridge_health", nil, false, "AGENTS.md: yes"},

		// Forgiven.
		{"read_files", args{"files": `[{"path": "a.txt", "start_line": "2"}]`}, false, "(lines 2-2) <==\ntwo\n"},
		{"read_files", args{"files": args{"path": "a.txt", "end_line": 1.0, "offset": nil}}, false, "(lines 1-1)"},
		{"read_files", args{"files": []string{"a.txt"}}, false, "one\ntwo\n"},
		{"search_files", args{"pattern": "ONE", "ignore_case": "True", "limit": "5", "context": ""}, false, "one"},
		{"write_file", args{"path": "b.json", "content": `["stays text"]`, "preview": "true"}, false, `+["stays text"]`},

		// Refused by name.
		{"search_files", args{"pattern": "one", "ignorecase": true}, true, `no argument named "ignorecase"`},
		{"read_files", args{"files": []args{{"file": "a.txt"}}}, true, `"files[0].file"`},
		{"write_file", args{"path": "a.txt"}, true, "content is missing"},
		{"write_file", args{"path": "a.txt", "content": nil}, true, "content is missing"},
		{"read_files", args{"files": []args{{"path": "a.txt", "pages": 2}}}, true, "a.txt has no pages"},
		{"write_file", args{"path": "a.json", "content": args{"a": 1}}, true, "content must be a string"},
		{"find_files", args{"glob": "*", "limit": -1}, true, "limit must be a whole number from 0 up"},
		{"apply_patch", nil, true, "either patch or patch_id"},
		{"report_progress", args{"todos": []args{{"text": "x", "status": "maybe"}}}, true, "one of pending, in_progress, done"},

		// Each file succeeds or fails alone.
		{"read_files", args{"files": []string{"nope.txt", "a.txt"}}, false, "nope.txt: not read"},
		{"read_files", args{"files": []string{"app.exe"}}, true, "binary file"},
		{"read_files", args{"files": []string{"gbk.txt"}}, false, `encoding: "gbk"`},
		{"read_files", args{"files": []string{"gbk.txt"}, "encoding": "GBK"}, false, "你好"},
		{"read_files", args{"files": make([]string, 201)}, true, "at most 200"},
		{"edit_files", args{"edits": args{"path": "设计 v2.md", "old_string": "x", "new_string": "y"}}, true, "设计v2.md"},
	} {
		if got := agent.Call(tc.tool, tc.args); got.IsError != tc.isError || !strings.Contains(got.Text, tc.says) {
			t.Errorf("%s %.100v: got %+v, want %q", tc.tool, tc.args, got, tc.says)
		}
	}
}

func TestAFullReplySaysHowToGoOn(t *testing.T) {
	line := strings.Repeat("汉", 50_000) + "END"
	agent := hosttest.Start(t, files{"line.txt": line, "next.txt": "next"}).Local()
	first := agent.Call("read_files", args{"files": []string{"line.txt", "next.txt"}})
	if !*first.Truncated || len(first.Text) > 64<<10 || !strings.Contains(first.Text, `Not read: the last 1 of your files, from "next.txt"`) {
		t.Errorf("got %d bytes that end %q", len(first.Text), first.Text[len(first.Text)-300:])
	}

	var whole string
	for offset := 0; ; {
		page := agent.Call("read_files", args{"files": args{"path": "line.txt", "start_line": 1, "offset": offset}})
		whole += strings.Split(page.Text, "\n")[1]
		if !*page.Truncated {
			break
		}
		_, err := fmt.Sscanf(page.Text[strings.LastIndex(page.Text, "offset"):], "offset %d", &offset)
		hosttest.Check(t, err)
	}
	if whole != line {
		t.Errorf("the pages add up to %d bytes, not %d", len(whole), len(line))
	}
}

func TestProgressReachesTheOperator(t *testing.T) {
	h := hosttest.Start(t, nil)
	agent := h.Pair("ask")
	agent.Call("report_progress", args{"message": "reading", "todos": []any{"first", args{"text": "second", "status": "done"}}})
	agent.Call("report_progress", args{"message": "thinking"})
	grants, err := h.Operator.Grants()
	hosttest.Check(t, err)
	if got := grants[0].Progress; got.Message != "thinking" || fmt.Sprint(got.Todos) != "[{first } {second done}]" {
		t.Errorf("got %+v", got)
	}
}
