package mask_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/workspace"
	"arenabridge/internal/workspace/mask"
	"arenabridge/internal/workspace/mask/masktest"
)

type (
	args  = hosttest.Args
	files = hosttest.Files
)

// source returns a text whose layout comes from one seed, and whose secrets from another.
func source(layout, values masktest.Dice, lines int) (text string, secrets []string) {
	var out strings.Builder
	secret := func(value string) string {
		secrets = append(secrets, value)
		return value
	}
	for i := range lines {
		switch layout.IntN(8) {
		case 0:
			fmt.Fprintf(&out, "token_%d = %q\n", i, secret(values.Token()))
		case 1:
			fmt.Fprintf(&out, "url_%d = \"postgres://app:%s@db/app\"\n", i, secret(values.Password()+values.Of(masktest.Base62, values.IntN(9))))
		case 2:
			key, lines := values.PrivateKey()
			out.WriteString(key)
			secrets = append(secrets, lines...)
		default:
			fmt.Fprintf(&out, "value_%d = %d # 设置\n", i, layout.IntN(100))
		}
	}
	return out.String(), secrets
}

// saved returns a text in each of the ways that people save it.
func saved(t *testing.T, text string) map[string]string {
	t.Helper()
	gbk, err := simplifiedchinese.GBK.NewEncoder().String(text)
	hosttest.Check(t, err)
	little, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	hosttest.Check(t, err)
	big, err := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(text)
	hosttest.Check(t, err)
	return map[string]string{"utf-8": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "gbk": gbk, "utf-16le": little, "utf-16be": big}
}

func TestProjectsThatDifferOnlyInTheirSecretsGiveTheSameAnswers(t *testing.T) {
	for seed := range uint64(3) {
		var answers [2][]string
		var guesses []string // at parts of the first project's secrets
		for side := range answers {
			text, secrets := source(masktest.New(seed), masktest.New(100+10*seed+uint64(side)), 24)
			if side == 0 {
				guesses = []string{secrets[0][:9], secrets[1][5:12], secrets[len(secrets)-1][1:]}
			}
			agent := hosttest.Start(t, files{"a.py": text, "wide.py": saved(t, text)["utf-16le"]}).Pair("plan")
			ask := func(tool string, arguments args) {
				got := agent.Call(tool, arguments)
				if piece := masktest.Leaked(got.Text, secrets...); piece != "" && !strings.Contains(fmt.Sprint(arguments), piece) {
					t.Errorf("%s %v leaks %s", tool, arguments, piece)
				}
				said := masktest.Mask.ReplaceAllString(got.Text, "§")
				answers[side] = append(answers[side], fmt.Sprint(tool, arguments, got.Code, *got.Masked, said))
			}
			for _, path := range []string{"a.py", "wide.py"} {
				ask("read_files", args{"files": []string{path}})
				ask("read_files", args{"files": args{"path": path, "start_line": 3, "end_line": 9}})
				ask("edit_files", args{"edits": args{"path": path, "old_string": "value_", "new_string": "v_", "replace_all": true}})
				for _, guess := range guesses {
					ask("search_files", args{"path": path, "pattern": guess})
					ask("search_files", args{"path": path, "pattern": "(" + strings.ReplaceAll(guess, "+", `\+`) + `|["p:]\Ws)`, "regex": true, "context": 1})
					ask("edit_files", args{"edits": args{"path": path, "old_string": guess, "new_string": "x"}})
				}
				for _, pattern := range []string{`".{21}"`, `app:\w{20,23}@`, `^[A-Za-z0-9+/]{64}$`, `secret:`, `app:.s`} {
					ask("search_files", args{"path": path, "pattern": pattern, "regex": true})
				}
			}
		}
		for i, got := range answers[1] {
			if want := answers[0][i]; got != want {
				t.Errorf("seed %d: got\n%s\nwant\n%s", seed, got, want)
			}
		}
	}
}

func TestWritingBackWhatWasReadChangesNoByte(t *testing.T) {
	h := hosttest.Start(t, nil)
	agent := h.Pair("code")
	for seed := range uint64(6) {
		text, _ := source(masktest.New(seed), masktest.New(seed+100), 16)
		for encoding, content := range saved(t, text) {
			h.Write("a.py", content)
			read := agent.Call("read_files", args{"files": []string{"a.py"}, "encoding": encoding})
			shown := read.Text[strings.Index(read.Text, "\n")+1 : strings.LastIndex(read.Text, "[ArenaBridge]")]
			if got, want := strings.Count(shown, "\n"), strings.Count(text, "\n"); got != want {
				t.Errorf("seed %d in %s: read %d lines, want %d", seed, encoding, got, want)
			}
			got := agent.Call("write_file", args{"path": "a.py", "content": shown, "encoding": encoding, "wait": 0})
			if !strings.Contains(got.Text, "changes nothing") {
				t.Errorf("seed %d in %s: got %q, want that the patch changes nothing", seed, encoding, got.Text)
			}
		}
	}
}

func TestASecretOnTheEdgeOfAPieceIsHiddenWhole(t *testing.T) {
	ws, err := workspace.Open(t.TempDir(), workspace.Policy{})
	hosttest.Check(t, err)
	t.Cleanup(func() { hosttest.Check(t, ws.Close()) })
	const firstEdge = 256<<10 + mask.Margin
	text, _ := source(masktest.New(1), masktest.New(2), 12)
	want := hide(t, new(mask.Known), text)
	for shift := 0; shift < len(text); shift += 37 {
		before, after := strings.Repeat("\n", firstEdge-shift), strings.Repeat("\n", 2*mask.Margin)
		masker, data := mask.New(mask.Key("key"), new(mask.Known), ws), []byte(before+text+after)
		var got bytes.Buffer
		_, err := got.ReadFrom(masker.Stream("a", bytes.NewReader(data), int64(len(data))))
		hosttest.Check(t, err)
		if got.String() != before+want+after {
			t.Fatalf("%d bytes before the edge: got %q, want %q", shift, strings.Trim(got.String(), "\n"), want)
		}
	}
}
