package mask_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/workspace/git/gittest"
	"arenabridge/internal/workspace/mask"
	"arenabridge/internal/workspace/mask/masktest"
)

func read(agent *hosttest.Agent, path string) hosttest.Result {
	return agent.Call("read_files", args{"files": []string{path}})
}

func TestTheValuesOfSecretFilesAreHiddenEverywhereAndTheirSettingsAreNot(t *testing.T) {
	d := masktest.New(1)
	var values []string
	value := func() string {
		values = append(values, d.Password())
		return values[len(values)-1]
	}
	project := files{
		".gitignore":           ".env\nsecrets/\n",
		"secrets/eu/prod.env":  "C=" + value() + "\n",
		"secrets/notes.txt":    "shop_production\n",
		".env":                 "export A_TOKEN='" + value() + "'\r\nWHATEVER=" + value() + " # old\nURL=redis://:" + value() + "@h\nPORT=3000\nNODE_ENV=development\nDB_NAME=shop_production\n",
		"api/prod.env":         saved(t, "B="+value()+"\n")["utf-16le"],
		".aws/credentials":     "[default]\naws_secret_access_key = " + value() + "\n",
		".netrc":               "machine h login me password " + value() + "\n",
		"secrets/db_password":  value(),
		"secrets/dev_password": "development\n",
		"config/master.key":    value(),
		"密码.txt":               "\xc3\xdc\xc2\xeb\xa3\xba" + value() + "\r\n", // 密码： in GBK
		"terraform.tfstate":    `{"type": "aws_security_group", "outputs": {"db": {"value": "` + value() + `"}}}`,
	}
	const settings = "3000 development shop_production aws_security_group"
	project["app.log"] = strings.Join(values, " ") + " " + settings
	got := read(hosttest.Start(t, project).Pair("ask"), "app.log")
	if masktest.Leaked(got.Text, values...) != "" || !strings.Contains(got.Text, settings) || *got.Masked != len(values) {
		t.Errorf("got %q, want %d masks and then %q", got.Text, len(values), settings)
	}
}

func TestAValueFoundInOneFileIsHiddenInAnother(t *testing.T) {
	password := masktest.New(1).Password()
	agent := hosttest.Start(t, files{"a.py": `password = "` + password + `"`, "app.log": "using " + password}).Pair("ask")
	want := masktest.Mask.FindString(read(agent, "a.py").Text)
	if got := read(agent, "app.log").Text; !strings.Contains(got, "using "+want) {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestAHardLinkToASecretFileIsSecret(t *testing.T) {
	h := hosttest.Start(t, files{"server.key": "words alone\n", "plain.txt": "words too\n"})
	for link, target := range map[string]string{"notes.txt": "server.key", "twin.txt": "plain.txt"} {
		if err := os.Link(filepath.Join(h.Dir, target), filepath.Join(h.Dir, link)); err != nil {
			t.Skip("this disk has no hard links:", err)
		}
	}
	agent := h.Pair("plan")
	for tool, arguments := range map[string]args{
		"read_files": {"files": []string{"notes.txt"}}, "edit_files": {"edits": args{"path": "notes.txt", "old_string": "words", "new_string": "x"}},
	} {
		if got := agent.Call(tool, arguments); got.Code != fault.Forbidden {
			t.Errorf("%s: got %+v, want it forbidden", tool, got)
		}
	}
	if got := agent.Call("read_files", args{"files": []string{"notes.txt"}, "encoding": "base64"}); got.Code != fault.Forbidden {
		t.Errorf("base64: got %+v, want it forbidden", got)
	}
	if got := agent.Call("search_files", args{"pattern": "words"}); *got.Total != 2 || strings.Contains(got.Text, "alone") {
		t.Errorf("got %q, want only the two names of the plain file", got.Text)
	}
}

func TestGitShowsNoHardLinkToASecretFile(t *testing.T) {
	gittest.Isolate(t)
	h := hosttest.Start(t, files{"server.key": "words alone\n", ".gitignore": "*.key\n"})
	gittest.Commit(t, h.Dir, "first", files{"notes.txt": "old\n", "plain.txt": "old\n"})
	h.Write("plain.txt", "shown\n")
	hosttest.Check(t, os.Remove(filepath.Join(h.Dir, "notes.txt")))
	if err := os.Link(filepath.Join(h.Dir, "server.key"), filepath.Join(h.Dir, "notes.txt")); err != nil {
		t.Skip("this disk has no hard links:", err)
	}
	agent := h.Pair("ask")
	for _, action := range []string{"diff", "blame"} {
		if got := agent.Call("git", args{"action": action, "path": "notes.txt"}); got.Code != fault.Forbidden {
			t.Errorf("%s: got %+v, want it forbidden", action, got)
		}
	}
	if got := agent.Call("git", args{"action": "diff"}).Text; strings.Contains(got, "alone") || !strings.Contains(got, "+shown") {
		t.Errorf("got %q, want only the plain file's lines", got)
	}
}

func TestAPasswordLikeAnIdentifierIsHiddenInSettingsOnly(t *testing.T) {
	const left = "password: ${DB_PASS1}\npassword: *db_pass1\npassword: DB_PASSWORD_2\npassword: var.db_pass1\npassword: changeme1\n" +
		"password: Password\nexistingSecret: dbsecret1\npassword_file: keyfile1\nrun: connect(password=password2)\n"
	settings := map[string][2]string{
		"app.yml": {"db:\n  password: § # old\n", "Monkey123"}, "APP.YAML": {"pass: §\r\n", "Winter2031"}, "a.properties": {"db.password=§\n", "Shadow99"},
		"a.ini.bak": {"[db]\npassword = §\n", "Turkey77!"}, ".env.example": {"db_password=§\n", "Donkey_42"},
	}
	project := files{"left.yml": left, "a.ts": "password: Uint8Array\n", "a.py": "password = hashedKey2\n", "same.py": "password = userKey2\n"}
	for name, c := range settings {
		project[name] = strings.Replace(c[0], "§", c[1], 1)
	}
	h := hosttest.Start(t, project)
	agent := h.Pair("code")
	for name := range project {
		c, hidden := settings[name]
		if got := read(agent, name).Text; masktest.Mask.MatchString(got) != hidden || hidden && strings.Contains(got, c[1]) {
			t.Errorf("%s: got %q, want a mask: %t", name, got, hidden)
		}
	}
	shown := masktest.Mask.FindString(read(agent, "app.yml").Text)
	edit := agent.Call("write_file", args{"path": "app.yml", "content": "store:\n  password: " + shown + "\n", "wait": 0})
	h.Approve(edit.ID)
	if got, want := h.Tree()["app.yml"], "store:\n  password: Monkey123\n"; got != want || strings.Contains(edit.Text, "Monkey") {
		t.Errorf("got %q after %q, want %q", got, edit.Text, want)
	}
	b, err := h.Bridge()
	hosttest.Check(t, err)
	old, err := mask.New(mask.Key{}, new(mask.Known), b.Workspace).Quote("gone.yml", "-  password: Hockey456\n")
	if err != nil || strings.Contains(old, "Hockey") {
		t.Errorf("an earlier version: got %q (%v), want a mask", old, err)
	}
}

func TestAHugeFileIsMaskedWhereItIsReadOrMatched(t *testing.T) {
	token, filler := masktest.New(1).Token(), strings.Repeat("nothing to see on this line of the log\n", 250_000)
	agent := hosttest.Start(t, files{"huge.log": filler + "retry with " + token + "\n" + filler}).Pair("ask")
	for _, got := range []hosttest.Result{
		agent.Call("read_files", args{"files": args{"path": "huge.log", "start_line": 250_001, "end_line": 250_001}}),
		agent.Call("search_files", args{"pattern": "retry"}),
	} {
		if !strings.Contains(got.Text, "retry with [secret:") {
			t.Errorf("got %q, want the line with a mask", got.Text)
		}
	}
	if got := agent.Call("search_files", args{"pattern": token[:12]}); *got.Total != 0 {
		t.Errorf("got %q, want no match", got.Text)
	}
}

func TestTheOperatorSeesAndLiftsMasks(t *testing.T) {
	d := masktest.New(1)
	first, second := d.Token(), d.Token()
	h := hosttest.Start(t, files{"a[1].py": "# 😀\n😀 = '" + first + "'\n", "b.py": second + " " + first, ".env": "A=1", "plain.py": "x = 1"})
	agent := h.Pair("plan")
	var holders []mask.Holder
	for range h.Changes.Watch(t.Context()) {
		survey, err := h.Operator.SurveySecrets()
		hosttest.Check(t, err)
		if holders = survey.Files; !survey.Running {
			break
		}
	}
	if want := []mask.Holder{{Path: ".env"}, {Path: "a[1].py", Secrets: 1}, {Path: "b.py", Secrets: 2}}; !slices.Equal(holders, want) {
		t.Errorf("the survey: got %v, want %v", holders, want)
	}
	read(agent, "b.py")
	if got := h.Events(ledger.ToolCalled)[0].Masked; got != 2 {
		t.Errorf("the event says that %d were hidden, want 2", got)
	}

	file, err := h.Operator.ViewFile(operator.FileRequest{Path: "a[1].py"})
	hosttest.Check(t, err)
	if len(file.Hidden) != 1 || file.Hidden[0] != (operator.Hidden{ID: file.Hidden[0].ID, Line: 2, From: 6, To: 46}) {
		t.Fatalf("got the marks %+v, want one on line 2 from 6 to 46", file.Hidden)
	}
	hosttest.Check(t, h.Operator.ExemptFile("a[1].py"))
	preview := agent.Call("edit_files", args{"edits": args{"path": "a[1].py", "old_string": "# ", "new_string": "## "}})
	for _, got := range []string{read(agent, "a[1].py").Text, agent.Call("search_files", args{"pattern": first[:9]}).Text, preview.Text} {
		if !strings.Contains(got, first) {
			t.Errorf("an exempt file: got %q, want %s", got, first)
		}
	}
	if got := read(agent, "b.py"); *got.Masked != 2 {
		t.Errorf("another file: got %q, want two masks", got.Text)
	}
	hosttest.Check(t, h.Operator.NotSecret([]string{file.Hidden[0].ID}))
	if got := read(agent, "b.py").Text; !strings.Contains(got, first) || strings.Contains(got, second) {
		t.Errorf("after a false alarm: got %q, want only %s shown", got, first)
	}
}

func TestWhatCannotBeCheckedIsWithheld(t *testing.T) {
	token := masktest.New(1).Token()
	mask.BreakScanner(t)
	h := hosttest.Start(t, files{"a.py": "x = '" + token + "'\n", token + ".txt": ""})
	agent := h.Pair("plan")
	for tool, arguments := range map[string]args{
		"read_files": {"files": []string{"a.py"}}, "search_files": {"pattern": "x ="}, "list_directory": nil,
		"edit_files": {"edits": args{"path": "a.py", "old_string": "x =", "new_string": "y ="}},
	} {
		if got := agent.Call(tool, arguments); got.Code != fault.Unavailable || masktest.Leaked(got.Text, token) != "" {
			t.Errorf("%s: got %+v, want it withheld", tool, got)
		}
	}
}

func TestOutputHidesAPasswordLikeAnIdentifier(t *testing.T) {
	b, err := hosttest.Start(t, nil).Bridge()
	hosttest.Check(t, err)
	for line, want := range map[string]int{"  password: Monkey123\n": 1, "app.yml:3:pass=Winter2031\n": 1, "  password: Uint8Array;\n": 0} {
		if spans, _, err := b.Mask.FindInOutput([]byte(line)); len(spans) != want || err != nil {
			t.Errorf("%q: got %v (%v), want %d secrets", line, spans, err, want)
		}
	}
}

func TestAKeyInAFilesNameIsHidden(t *testing.T) {
	key := masktest.New(1).Password()
	name := "cache/" + key + ".json"
	agent := hosttest.Start(t, files{".env": "API_KEY=" + key + "\n", name: "needle\n", "old/" + key + ".txt": "not UTF-8: \xff\n"}).Pair("ask")
	for tool, call := range map[string]args{
		"search_files": {"pattern": "needle"}, "find_files": {"glob": "*.json"}, "list_directory": {"depth": 2}, "read_files": {"files": []string{"cache/*.json"}},
	} {
		if got := agent.Call(tool, call).Text; strings.Contains(got, key) || !masktest.Mask.MatchString(got) && tool != "read_files" {
			t.Errorf("%s: got %q, want a mask in the name", tool, got)
		}
	}
}

func TestAValueIsHiddenAsSoonAsItIsSavedInASecretFile(t *testing.T) {
	h, d := hosttest.Start(t, files{"api/.env": ""}), masktest.New(1)
	agent := h.Pair("ask")
	for _, name := range []string{".env", "api/.env", "prod.env", ".env"} {
		value := d.Password()
		h.Write("app.log", "tried "+value+"\n")
		read(agent, "app.log")
		h.Write(name, "A="+value+"\n")
		if got := read(agent, "app.log").Text; strings.Contains(got, value) {
			t.Errorf("after saving %s: got %q, want a mask", name, got)
		}
	}
}

func TestCodeAndHistoryInAnIgnoredFolderOfKeysAreNotLearned(t *testing.T) {
	d := masktest.New(1)
	commit, constant, password := d.Of(masktest.Hex, 40), d.Password(), d.Password()
	got := read(hosttest.Start(t, files{
		".gitignore": "deploy/\n", "deploy/.git/refs/heads/main": commit + "\n", "deploy/.env/lib/a.py": "MAGIC = " + constant + "\n",
		"deploy/node_modules/a/.env": "A=" + constant + "\n", "deploy/.aws/credentials": "key = " + password + "\n",
		"app.log": commit + " " + constant + " " + password,
	}).Pair("ask"), "app.log").Text
	if want := commit + " " + constant + " [secret:"; !strings.Contains(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
