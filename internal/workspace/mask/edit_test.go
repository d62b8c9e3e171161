package mask_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"strings"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/change"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/workspace/mask/masktest"
)

// An editing is a project with one password, and an agent that has read its mask.
type editing struct {
	*hosttest.Host
	agent          *hosttest.Agent
	password, mask string
}

func (e editing) config(name, workers string) string {
	return name + ` = "` + e.password + "\"\nworkers = " + workers + "\n"
}

func startEditing(t *testing.T) editing {
	e := editing{password: masktest.New(1).Password()}
	e.Host = hosttest.Start(t, files{"config.py": e.config("password", "4"), "notes.md": "A mask looks like [secret:abc].\n"})
	e.agent = e.Pair("code")
	e.mask = masktest.Mask.FindString(e.agent.Call("read_files", args{"files": []string{"config.py"}}).Text)
	return e
}

// call makes a call in whose patch or content § stands for the mask, and ¶ for the value.
func (e editing) call(tool string, arguments args) hosttest.Result {
	fill := strings.NewReplacer("§", e.mask, "¶", e.password).Replace
	filled := args{"wait": 0}
	for name, value := range arguments {
		filled[name] = fill(value.(string))
	}
	return e.agent.Call(tool, filled)
}

func replacing(path, old, new string) args {
	return args{"edits": fmt.Sprintf(`[{"path": %q, "old_string": %q, "new_string": %q}]`, path, old, new)}
}

func envelope(body string) args { return args{"patch": "*** Begin Patch\n" + body + "*** End Patch\n"} }

func TestEveryEditFormatRestoresAMask(t *testing.T) {
	e := startEditing(t)
	for _, secret := range []string{"§", "¶"} {
		old, renamed := `password = "`+secret+`"`, `db_password = "`+secret+`"`
		hunk := "-" + old + "\n+" + renamed + "\n workers = 4\n"
		for _, tc := range []struct {
			tool string
			args args
			path string
		}{
			{"write_file", args{"path": "config.py", "content": renamed + "\nworkers = 4\n"}, "config.py"},
			{"edit_files", replacing("config.py", old, renamed), "config.py"},
			{"apply_patch", args{"patch": "--- a/config.py\n+++ b/config.py\n@@ -1,2 +1,2 @@\n" + hunk}, "config.py"},
			{"apply_patch", envelope("*** Update File: config.py\n@@\n" + hunk), "config.py"},
			{"apply_patch", envelope("*** Delete File: config.py\n*** Add File: config.py\n+" + renamed + "\n+workers = 4\n"), "config.py"},
			{"apply_patch", envelope("*** Update File: config.py\n*** Move to: moved.py\n@@\n" + hunk), "moved.py"},
		} {
			e.Write("config.py", e.config("password", "4"))
			e.Write("moved.py", "")
			e.agent.Call("read_files", args{"files": []string{"config.py"}})
			proposed := e.call(tc.tool, tc.args)
			if proposed.Status != action.Pending {
				t.Fatalf("%v: got %+v, want it pending", tc.args, proposed)
			}
			e.Approve(proposed.ID)
			e.agent.Outcome(proposed.ID)
			if got, want := e.Tree()[tc.path], e.config("db_password", "4"); got != want {
				t.Errorf("%v: got %q, want %q", tc.args, got, want)
			}
		}
	}
}

func TestAMaskIsNeverWrittenAndNeverCarriesItsValueAway(t *testing.T) {
	e := startEditing(t)
	before := e.Tree()
	const foreign, exposed = "stands for no secret", "no longer be recognised"
	for _, tc := range []struct {
		tool string
		args args
		says string
	}{
		{"write_file", args{"path": "new.py", "content": `password = "§"`}, foreign},
		{"write_file", args{"path": "new.bin", "content": base64.StdEncoding.EncodeToString([]byte("\x00" + e.mask)), "encoding": "base64"}, foreign},
		{"edit_files", replacing("notes.md", "A mask", "§"), foreign},
		{"apply_patch", envelope("*** Update File: config.py\n@@\n-workers = 4\n+workers = 5\n*** Add File: new.py\n+password = \"§\"\n"), foreign},
		{"apply_patch", args{"patch": "diff --git a/config.py b/copy.py\ncopy from config.py\ncopy to copy.py\n"}, foreign},
		{"edit_files", replacing("config.py", "§", e.mask[:12]+"]"), foreign},
		{"edit_files", replacing("config.py", "§", strings.ToUpper(e.mask)), foreign},
		{"edit_files", replacing("config.py", "§", "[secret:...]"), foreign},
		{"edit_files", replacing("config.py", "§", "[secret]"), foreign},
		{"edit_files", replacing("config.py", "]", ""), foreign},
		{"edit_files", replacing("config.py", "[secret:", "x"), foreign},
		{"edit_files", replacing("config.py", e.mask[:16], "x"), foreign},
		{"edit_files", replacing("config.py", e.mask[10:], "x"), foreign},
		{"edit_files", replacing("config.py", "password", "colour"), exposed},
		{"edit_files", args{"edits": `[{"path": "config.py", "old_string": "慰獳", "new_string": "x"}]`, "encoding": "utf-16le"}, "not text in utf-16le"},
	} {
		if got := e.call(tc.tool, tc.args); !got.IsError || !strings.Contains(got.Text, tc.says) || masktest.Leaked(got.Text, e.password) != "" {
			t.Errorf("%v: got %q, want a refusal that says %q", tc.args, got.Text, tc.says)
		}
	}
	if got := e.Tree(); !maps.Equal(got, before) {
		t.Errorf("got %q, want %q", got, before)
	}
	if got := e.call("edit_files", replacing("notes.md", "looks", "is")); got.Status != action.Pending {
		t.Errorf("a file that holds such text already: got %+v, want it pending", got)
	}
}

func TestTheReviewerSeesAllAndIsWarnedOfANewCredential(t *testing.T) {
	e := startEditing(t)
	token := masktest.New(2).Token()
	id := e.call("edit_files", replacing("config.py", "workers = 4", "workers = 4\nclient = Client('"+token+"')")).ID
	waiting := e.Show(id)
	if diff := change.Unified(waiting.Diffs); !strings.Contains(diff, token) || !strings.Contains(diff, e.password) {
		t.Errorf("got %q, want the real bytes", diff)
	}
	if w := waiting.Warnings; len(w) != 1 || w[0].Code != "credential" || w[0].Line != 3 {
		t.Errorf("got the warnings %+v, want one of a credential on line 3", w)
	}
	e.Approve(id)
	e.agent.Outcome(id)
	if diff := change.Unified(e.Show(id).Diffs); masktest.Leaked(diff, token, e.password) != "" || !strings.Contains(e.Tree()["config.py"], token) {
		t.Errorf("the record has %q and the file %q, want the values only in the file", diff, e.Tree()["config.py"])
	}
	if got := e.call("edit_files", replacing("config.py", "§", "***")); !strings.Contains(got.Text, "no longer holds the secret that was on line 1") {
		t.Errorf("got %q, want a note that the secret goes", got.Text)
	}
}
