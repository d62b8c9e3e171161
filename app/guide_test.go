package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"arenabridge/internal/host/hosttest"
)

// installing is the one command of the guide that is not run here: it needs root, and a built package.
const installing = "sudo apt install ./arenabridge-*-linux-x64.deb"

// TestEveryCommandOfTheGuideWorks puts the guide's commands, in order, into the scene of testdata/guide.
func TestEveryCommandOfTheGuideWorks(t *testing.T) {
	scene, err := os.ReadFile("testdata/guide/scene.txtar")
	hosttest.Check(t, err)
	params := scriptParams(t)
	params.Cmds["pairing"] = pairing
	for _, language := range []string{"en", "zh"} {
		commands := commandsOfGuide(t, language)
		typed := map[string]string{}
		script := regexp.MustCompile(`GUIDE \w+`).ReplaceAllStringFunc(string(scene), func(slot string) string {
			name := strings.TrimPrefix(slot, "GUIDE ")
			if len(commands) > 0 && strings.Fields(commands[0])[1] == name {
				typed[name], commands = commands[0], commands[1:]
			}
			if typed[name] == "" {
				t.Fatalf("%s: the scene wants %s, but the guide goes on with %q", language, name, commands)
			}
			return strings.NewReplacer(`"`, `'`, " ID", " $ID", "~", "$WORK").Replace(typed[name])
		})
		if len(commands) > 0 {
			t.Fatalf("%s: the scene has no place for %q", language, commands)
		}
		file := filepath.Join(t.TempDir(), language+".txtar")
		hosttest.Check(t, os.WriteFile(file, []byte(script), 0o600))
		params.Files = append(params.Files, file)
	}
	testscript.Run(t, params)
}

// commandsOfGuide returns each line of each block of code, less its comment.
func commandsOfGuide(t *testing.T, language string) (commands []string) {
	pages, err := filepath.Glob("../docs/guide/" + language + "/*.md")
	hosttest.Check(t, err)
	for _, page := range pages {
		text, err := os.ReadFile(page)
		hosttest.Check(t, err)
		inBlock := false
		for line := range strings.Lines(string(text)) {
			command, _, _ := strings.Cut(line, " # ")
			if command = strings.TrimSpace(command); strings.HasPrefix(command, "```") {
				inBlock = !inBlock
			} else if inBlock && command != installing {
				commands = append(commands, command)
			}
		}
	}
	return commands
}

// pairing asks to pair as the prompt on stdout says, approves that, and fetches the token.
func pairing(ts *testscript.TestScript, _ bool, _ []string) {
	prompt := regexp.MustCompile(`client\.py pair (\S+) (\S+)`).FindStringSubmatch(ts.ReadFile("stdout"))
	if prompt == nil {
		ts.Fatalf("no prompt was printed")
	}
	t := ts.Value("t").(*testing.T)
	verifier, challenge := hosttest.PKCE()
	asked := hosttest.Post(t, prompt[1]+"/pair/request", hosttest.Args{"code": prompt[2], "name": "Arena", "challenge": challenge}, nil)
	ts.Check(ts.Exec("arenabridge", "pending", "--json"))
	take(ts, false, []string{"ID", "0.id"})
	ts.Check(ts.Exec("arenabridge", "approve", ts.Getenv("ID")))
	hosttest.Post(t, prompt[1]+"/pair/claim", hosttest.Args{"pair_id": asked.Field("pair_id"), "verifier": verifier}, nil)
}
