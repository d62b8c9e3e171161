package command_test

import (
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/proc/proctest"
)

func TestAnAnswerSaysHowToReadWhatItCut(t *testing.T) {
	for _, more := range []string{"", "; sleep 60"} { // a running command's backlog needs no waiting
		_, agent := startPOSIX(t, "open")
		id := run(agent, "seq 40000"+more).ID
		got := agent.Call("wait_for", args{"id": id, "offset": 0, "wait": 0})
		for !strings.Contains(got.Text, "\n40000\n") {
			got = agent.Call("wait_for", args{"id": id, "offset": 0, "wait": 0.1})
		}
		if !strings.Contains(got.Text, "wait_for with id "+id) || strings.Contains(got.Text, "\n20000\n") {
			t.Fatalf("got …%s, want the middle cut, and the call that reads it", got.Text[len(got.Text)-300:])
		}
		for !strings.Contains(got.Text, "\n20000\n") {
			named := regexp.MustCompile(`offset (\d+)`).FindStringSubmatch(got.Text)
			if named == nil {
				t.Fatalf("got %.200s…, want row 20000 or an offset", got.Text)
			}
			offset, _ := strconv.Atoi(named[1])
			got = agent.Call("wait_for", args{"id": id, "offset": offset})
		}
	}
}

func TestOutputIsReadAgainInAnotherEncoding(t *testing.T) {
	h, agent := start(t, "open")
	h.Write("gbk.txt", "\xc4\xe3\xba\xc3\r\n")
	printer, hint := "cat", "gbk"
	if runtime.GOOS == "windows" {
		printer, hint = strings.Join(proctest.Argv("print"), " "), "code page" // Wine's "type" would convert it
	}
	first := finish(agent, run(agent, printer+" gbk.txt"))
	if !strings.Contains(first.Text, "\uFFFD") || !strings.Contains(first.Text, hint) || !strings.Contains(first.Text, "wait_for") {
		t.Errorf("got %q, want no guess, and the way to read it again", first.Text)
	}
	h.Write("gbk.txt", "changed")
	if got := agent.Call("wait_for", args{"id": first.ID, "encoding": "gbk"}).Text; !strings.HasPrefix(got, "你好\n") {
		t.Errorf("got %q, want what it printed the first time, decoded", got)
	}
	if got := agent.Call("wait_for", args{"id": first.ID, "encoding": "nonsense"}); got.Code != fault.Invalid {
		t.Errorf("got %+v, want a refusal", got)
	}
}
