package mask_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"

	"arenabridge/internal/action"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/platform/charset"
	"arenabridge/internal/workspace/mask"
	"arenabridge/internal/workspace/mask/masktest"
)

func TestASecretIsHiddenAndRestoredInEveryWideEncoding(t *testing.T) {
	password := masktest.New(1).Password()
	h := hosttest.Start(t, nil)
	agent := h.Pair("code")
	for _, mark := range []string{"\xff\xfe", "\xfe\xff", "\xff\xfe\x00\x00", "\x00\x00\xfe\xff"} {
		set := charset.UTF8.For([]byte(mark))
		saved := func(name, value string) string {
			text, err := set.NewEncoder().String("# 配置\n" + name + ` = "` + value + "\"\n")
			hosttest.Check(t, err)
			return mark + text
		}
		h.Write("config.py", saved("password", password))
		text := read(agent, "config.py").Text
		mask := masktest.Mask.FindString(text)
		if got := text + agent.Call("search_files", args{"pattern": "password"}).Text; masktest.Leaked(got, password) != "" || mask == "" {
			t.Fatalf("%s: got %q, want a mask", set.Name, got)
		}
		if got := agent.Call("read_files", args{"files": []string{"config.py"}, "encoding": "base64"}); !got.IsError {
			t.Errorf("%s: got %q, want its bytes refused", set.Name, got.Text)
		}
		copied := base64.StdEncoding.EncodeToString([]byte(saved("password", mask)))
		if got := agent.Call("write_file", args{"path": "copy.py", "content": copied, "encoding": "base64", "wait": 0}); !got.IsError {
			t.Errorf("%s: got %q, want a mask in another file refused", set.Name, got.Text)
		}
		edit := replacing("config.py", `password = "`+mask, `db_password = "`+mask)
		edit["wait"] = 0
		proposed := agent.Call("edit_files", edit)
		if proposed.Status != action.Pending {
			t.Fatalf("%s: got %+v, want it pending", set.Name, proposed)
		}
		h.Approve(proposed.ID)
		if agent.Outcome(proposed.ID); h.Tree()["config.py"] != saved("db_password", password) {
			t.Errorf("%s: got %q, want %q", set.Name, h.Tree()["config.py"], saved("db_password", password))
		}
	}
}

func TestADiffHidesWhatAReadHides(t *testing.T) {
	const pin, tail = "8374" + "9201", "kqZp9"
	h := hosttest.Start(t, files{
		"pod.yml": "- name: DB_PASSWORD\n  value: " + pin + "\n1\n2\nreplicas: 3\n",
		"app.yml": "password: Xy7abc9&" + tail + "\n",
		"app.log": "retrying with password=Xy7abc9&" + tail + " now\n",
	})
	agent := h.Pair("plan")
	below := replacing("pod.yml", "replicas: 3", "replicas: 4")
	below["preview"] = true
	for _, got := range []hosttest.Result{
		agent.Call("edit_files", below),
		agent.Call("write_file", args{"path": "pod.yml", "content": "", "preview": true}),
		agent.Call("write_file", args{"path": "app.yml", "content": "", "preview": true}),
		agent.Call("read_files", args{"files": []string{"app.log"}}),
	} {
		if strings.Contains(got.Text, pin) || strings.Contains(got.Text, tail) || !masktest.Mask.MatchString(got.Text) {
			t.Errorf("got %q, want a mask and nothing of the value", got.Text)
		}
	}
}

func TestWhatAnAgentWritesCannotTestPartOfASecret(t *testing.T) {
	const password = "Xy7abc" + "9kqZp9"
	h := hosttest.Start(t, files{"app.ini": "db(password='" + password + "').connect2();\n"})
	agent := h.Pair("ask")
	want := read(agent, "app.ini").Text
	h.Write("guess.ini", `password = "9').connect2"`+"\n")
	if got := read(agent, "guess.ini").Text; !masktest.Mask.MatchString(got) {
		t.Fatalf("got %q, want the guess taken for a secret", got)
	}
	if got := read(agent, "app.ini").Text; got != want {
		t.Errorf("after a right guess at the last letter: got %q, want %q", got, want)
	}
}

func TestASearchFindsAMaskAsAReadShowsIt(t *testing.T) {
	agent := hosttest.Start(t, files{"app.ini": "password='Xy7abc" + "9kqZp9'\n"}).Pair("ask")
	shown := masktest.Mask.FindString(read(agent, "app.ini").Text)
	for _, search := range []args{{"pattern": shown}, {"pattern": `\[secret:\w+`, "regex": true}} {
		if got := agent.Call("search_files", search); got.IsError || *got.Total != 1 {
			t.Errorf("%v: got %q, want the line with %s", search, got.Text, shown)
		}
	}
}

func TestAPasswordUnderAChineseNameIsHiddenAndRestoredInEveryEncoding(t *testing.T) {
	for name, set := range map[string]encoding.Encoding{
		"gbk": simplifiedchinese.GBK, "big5": traditionalchinese.Big5,
		"utf-16le": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "utf-16be": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		d := masktest.New(1)
		passwords := []string{d.Password(), d.Password(), d.Password(), d.Password()}
		text := func(host string, values []string) string {
			return fmt.Sprintf("地址：%s\r\n密碼：%s，其他\r\n口令是%s。\r\npassword：%s\r\n\r\n姓名,密碼\r\n王,%s\r\n", host, values[0], values[1], values[2], values[3])
		}
		saved := func(host string) string {
			data, err := set.NewEncoder().String(text(host, passwords))
			hosttest.Check(t, err)
			return data
		}
		h := hosttest.Start(t, files{"notes.txt": saved("db1")})
		agent := h.Pair("code")
		readAs := func(label string) hosttest.Result {
			return agent.Call("read_files", args{"files": []string{"notes.txt"}, "encoding": label})
		}
		if got, want := masktest.Mask.ReplaceAllString(readAs(name).Text, "§"), text("db1", []string{"§", "§", "§", "§"}); !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
		if got := readAs("windows-1252").Text + agent.Call("search_files", args{"pattern": ".", "regex": true}).Text; masktest.Leaked(got, passwords...) != "" {
			t.Errorf("%s: got %q, want no password", name, got)
		}
		if got := readAs("base64"); !got.IsError {
			t.Errorf("%s: got %q, want its bytes refused", name, got.Text)
		}
		shown := masktest.Mask.FindAllString(readAs(name).Text, -1)
		h.Approve(agent.Call("write_file", args{"path": "notes.txt", "content": text("db2", shown), "encoding": name, "wait": 0}).ID)
		if got, want := h.Tree()["notes.txt"], saved("db2"); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestAChineseNameIsSeenInUTF32(t *testing.T) {
	for _, mark := range []string{"\xff\xfe\x00\x00", "\x00\x00\xfe\xff"} {
		password, set := masktest.New(1).Password(), charset.UTF8.For([]byte(mark))
		note, err := set.NewEncoder().String("密码：" + password + "\n")
		hosttest.Check(t, err)
		got, err := set.NewDecoder().String(hide(t, new(mask.Known), note))
		if got = masktest.Mask.ReplaceAllString(got, "§"); err != nil || got != "密码：§\n" {
			t.Errorf("%s: got %q and %v, want the password masked", set.Name, got, err)
		}
	}
}
