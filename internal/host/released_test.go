package host_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"arenabridge/internal/extension/tasks"
	"arenabridge/internal/host"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/notify"
	"arenabridge/internal/platform/settings"
)

var release = flag.String("release", "", "add a state folder written by this version to testdata/states, under this name")

// A line of released.txt is a listener, a method, a path, and then the status and a
// word of the answer. A POST carries an empty object, which each route refuses in its own way.
func TestEveryReleasedRouteGivesItsAnswer(t *testing.T) {
	h := hosttest.Start(t, nil)
	remote := h.Pair("ask")
	listeners := map[string][2]string{
		"api": {h.URLs.API, h.APIToken.Token()}, "admin": {h.URLs.Admin, h.AdminToken.Token()},
		"mcp": {strings.TrimSuffix(h.URLs.MCP, "/mcp"), h.Local().Token}, "remote": {strings.TrimSuffix(remote.URL, "/mcp"), remote.Token},
	}
	routes, err := os.ReadFile("testdata/released.txt")
	hosttest.Check(t, err)
	for route := range strings.Lines(string(routes)) {
		words := strings.Fields(route)
		listener, body := listeners[words[0]], map[string]any{"POST": args{}}[words[1]]
		got := hosttest.Post(t, listener[0]+words[2], body, map[string]string{"Authorization": "Bearer " + listener[1]})
		if strconv.Itoa(got.Status) != words[3] || !strings.Contains(got.Body, words[4]) {
			t.Errorf("%s: got %d %.300s, want %s with %s", words[:3], got.Status, got.Body, words[3], words[4])
		}
	}
}

// A release's state folder comes with the workspace as it was left, and with what the operator saw then.
type released struct {
	Before, After hosttest.Files
	Grant         string
	Seen          map[string]any
}

// look gathers what the operator can see of a grant's past, as JSON values.
func look(t *testing.T, o *operator.Operator, grant string) (seen map[string]any) {
	events, err := o.Events(ledger.Query{RunID: grant})
	hosttest.Check(t, err)
	actions := map[string]operator.Action{}
	for _, event := range events {
		if event.ActionID != "" {
			actions[event.ActionID], err = o.Show(event.ActionID)
			hosttest.Check(t, err)
		}
	}
	saved, _ := o.Settings()
	runs, err := o.Runs("")
	hosttest.Check(t, err)
	tasks, err := o.Tasks()
	hosttest.Check(t, err)
	skill, err := o.Skill("review")
	hosttest.Check(t, err)
	encoded, err := json.Marshal(args{"events": events, "actions": actions, "settings": saved.Values, "runs": runs, "tasks": tasks, "skill": skill.Body})
	hosttest.Check(t, errors.Join(err, json.Unmarshal(encoded, &seen)))
	return seen
}

func TestReleasedStateFoldersOpenWhole(t *testing.T) {
	if *release != "" {
		writeRelease(t, filepath.Join("testdata", "states", *release))
	}
	folders, _ := filepath.Glob("testdata/states/*")
	if len(folders) == 0 {
		t.Fatal("no state folder is kept")
	}
	for _, folder := range folders {
		var want released
		data, err := os.ReadFile(filepath.Join(folder, "want.json"))
		hosttest.Check(t, errors.Join(err, json.Unmarshal(data, &want)))
		h := hosttest.Start(t, want.After, func(o *host.Options) {
			hosttest.Check(t, os.CopyFS(o.StateDir, os.DirFS(filepath.Join(folder, "state"))))
			dir, err := filepath.EvalSymlinks(filepath.Join(o.StateDir, "..", hosttest.WorkspaceName))
			hosttest.Check(t, err)
			moveWorkspace(t, o.StateDir, dir)
		})

		added := cmp.FilterPath(func(path cmp.Path) bool { // a later version may say more
			_, member := path.Last().(cmp.MapIndex)
			then, _ := path.Last().Values()
			return member && !then.IsValid()
		}, cmp.Ignore())
		// Each file's lines now come as hunks. The action's whole diff is printed from those, and is compared.
		restructured := cmpopts.IgnoreMapEntries(func(key string, value any) bool { return key == "texts" || key == "diff" && value == "" })
		if diff := cmp.Diff(want.Seen, look(t, h.Operator, want.Grant), added, restructured); diff != "" {
			t.Errorf("%s (-then +now):\n%s", folder, diff)
		}
		_, err = h.Operator.UndoRun(want.Grant)
		_, broken := h.Operator.VerifyLog()
		if diff := cmp.Diff(want.Before, h.Tree()); diff != "" || err != nil || broken != nil {
			t.Errorf("%s: undoing: %v; verifying: %v\n%s", folder, err, broken, diff)
		}
	}
}

func moveWorkspace(t *testing.T, stateDir, path string) {
	l, err := ledger.Open(filepath.Join(stateDir, ledger.FileName), &notify.Hub{})
	hosttest.Check(t, err)
	hosttest.Check(t, errors.Join(l.Update(func(tx *sql.Tx) error {
		_, err := tx.Exec("UPDATE workspaces SET path = ?", path)
		return err
	}), l.Close()))
}

func writeRelease(t *testing.T, folder string) {
	before := hosttest.Files{"a.txt": "\ufeffone\r\n你好\r\n", "old.txt": "moved\n", "gone.txt": "gone\n"}
	h := hosttest.Start(t, before)
	hosttest.Check(t, h.UpdateSettings(ledger.ByBridge, "settings", func(s *settings.Settings) error {
		s.Language, s.Protected.Secret, s.Retention.Days = "zh", []string{"密码*"}, 3650
		s.Gateway.Models = []settings.Model{{Alias: "mine", BaseURL: "http://127.0.0.1:11434/v1", ID: "real-id", KeyEnv: "MY_KEY"}}
		s.Servers = map[string]settings.Server{"notes": {Tier: "exec", Command: []string{"no-such-notes-server"}, Env: map[string]string{"KEY": "${MY_KEY}"}}}
		s.Navigation.Servers = []settings.LanguageServer{{Name: "zls", Command: []string{"zls"}, Languages: map[string]string{".zig": "zig"}}}
		return nil
	}))
	skill := filepath.Join(t.TempDir(), "review")
	hosttest.Check(t, os.CopyFS(skill, fstest.MapFS{"SKILL.md": {Data: []byte("---\nname: review\ndescription: A test's skill.\n---\nRead first.\n")}}))
	_, err := h.Operator.InstallSkill(operator.InstallRequest{Path: skill})
	hosttest.Check(t, err)
	for _, text := range []string{"to be done", "to stay queued"} {
		_, err := h.Operator.AddTask(tasks.Order{Text: text})
		hosttest.Check(t, err)
	}

	agent := h.PairOn(operator.PairRequest{Tier: "exec", Commands: "open"})
	agent.Call("read_files", args{"files": []string{"a.txt", "密码.txt"}})
	agent.Call("finish_task", args{"id": agent.Call("next_task", nil).ID, "result": "好了"})
	agent.Call("run_command", args{"command": "echo ran"})
	_, err = h.Operator.Deny(operator.DenyRequest{ID: propose(agent).ID, Reason: "no"})
	hosttest.Check(t, err)
	for _, patch := range []string{
		"*** Update File: a.txt\n@@\n-你好\n+再见\n*** Delete File: gone.txt",
		"*** Update File: old.txt\n*** Move to: new/name.txt\n@@\n-moved\n+here\n*** Add File: made.txt\n+made",
	} {
		h.Approve(agent.Call("apply_patch", args{"patch": "*** Begin Patch\n" + patch + "\n*** End Patch", "wait": 0}).ID)
	}
	hosttest.Check(t, h.Operator.Disconnect())
	want, err := json.MarshalIndent(released{before, h.Tree(), agent.GrantID, look(t, h.Operator, agent.GrantID)}, "", " ")
	hosttest.Check(t, err)
	h.Close()

	for _, pattern := range []string{"*.token", "workspaces/*/*.token", "lock"} {
		names, _ := filepath.Glob(filepath.Join(h.StateDir, pattern))
		for _, name := range names {
			hosttest.Check(t, os.Remove(name))
		}
	}
	hosttest.Check(t, errors.Join(os.CopyFS(filepath.Join(folder, "state"), os.DirFS(h.StateDir)), os.WriteFile(filepath.Join(folder, "want.json"), want, 0o644)))
}
