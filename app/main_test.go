package main

import (
	"encoding/json"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"arenabridge/internal/host"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/proc"
)

func TestMain(m *testing.M) {
	// A keeper is not started by the name that testscript knows the program by.
	if len(os.Args) > 1 && os.Args[1] == proc.ChildArg {
		main()
	}
	testscript.Main(m, map[string]func(){"arenabridge": main})
}

// TestScripts plays the command line's scenarios in testdata against the real program.
func TestScripts(t *testing.T) {
	params := scriptParams(t)
	params.Dir = "testdata"
	testscript.Run(t, params)
}

func scriptParams(t *testing.T) testscript.Params {
	return testscript.Params{
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv(host.StateVariable, env.WorkDir+"/state")
			env.Values["t"] = t
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"ready": ready, "take": take, "agent": agent, "exits": exits},
	}
}

// ready waits until a bridge is serving its workspace.
func ready(ts *testscript.TestScript, _ bool, _ []string) {
	for deadline := time.Now().Add(time.Minute); ts.Exec("arenabridge", "token", "mcp") != nil; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("no bridge came up")
		}
	}
}

// take VAR PATH sets a variable from the JSON on stdout, by a path such as 0.id.
func take(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for step := range strings.SplitSeq(args[1], ".") {
		if i, err := strconv.Atoi(step); err == nil {
			value = value.([]any)[i]
		} else {
			value = value.(map[string]any)[step]
		}
	}
	ts.Setenv(args[0], value.(string))
}

// agent TOOL JSON calls a tool as a local client, and prints the result.
func agent(ts *testscript.TestScript, _ bool, args []string) {
	var arguments hosttest.Args
	ts.Check(json.Unmarshal([]byte(args[1]), &arguments))
	ts.Check(json.NewEncoder(ts.Stdout()).Encode(localAgent(ts.Value("t").(*testing.T), ts.Getenv(host.StateVariable)).Call(args[0], arguments)))
}

func localAgent(t *testing.T, stateDir string) *hosttest.Agent {
	urls, token, err := host.Locate(stateDir)
	hosttest.Check(t, err)
	reply := hosttest.Post(t, urls.Admin+"/admin/v1/call/Token", operator.TokenRequest{Kind: "mcp"}, map[string]string{"Authorization": "Bearer " + token})
	return hosttest.NewAgent(t, urls.MCP, reply.Field("token"))
}

// exits STATUS ARG... runs the program, and wants exactly that exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if exit, ok := ts.Exec("arenabridge", args[1:]...).(interface{ ExitCode() int }); ok {
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("it exited %d", got)
	}
}
