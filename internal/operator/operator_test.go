package operator_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/agent/tunnel/edgetest"
	"arenabridge/internal/host"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/operator/doctor"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/secrets/secretstest"
	"arenabridge/internal/platform/settings"
)

func TestMain(m *testing.M) { hosttest.Main(m) }

// callBlank calls a method with the zero value as its argument, and returns its error.
func callBlank(t *testing.T, o *operator.Operator, method reflect.Method) error {
	t.Helper()
	signature := method.Type
	if signature.NumIn() > 2 || signature.NumOut() > 2 || signature.Out(signature.NumOut()-1) != reflect.TypeFor[error]() {
		t.Fatalf("no door can call %s: %s", method.Name, signature)
	}
	args := []reflect.Value{reflect.ValueOf(o)}
	if signature.NumIn() == 2 {
		args = append(args, reflect.Zero(signature.In(1)))
	}
	results := method.Func.Call(args)
	err, _ := reflect.TypeAssert[error](results[len(results)-1])
	return err
}

// A new method is refused here until someone has decided that it gives no agent more reach.
func TestBesideAWindowOtherDoorsOnlyLookAndTakeAway(t *testing.T) {
	harmless := strings.Fields(`
		Status Storage Work Sandbox Doctor Settings Token TunnelToken Console LocalMCP ClientConfigs
		SurveySecrets ListFolder WatchFolders ViewFile Grants Codes Pending Running Show Output Events VerifyLog Runs CoverPatterns IsOpen IsSampleOpen Seen SeenOrChanged FileHistory
		Skills Skill SkillFile InspectSkill RemoveSkill Servers RemoveServer
		Navigation DisableLanguageServer RemoveLanguageServer
		Deny Cancel Undo UndoRun PreviewUndo TakeBack Changes Revoke RevokeAll UnattendedOff Disconnect Stop
		Absentees Predecessors MovePrompt ProxyPassword Messages RememberedCommands ForgetCommand SandboxServers SkillsIn
		Models CheckKeyring TestModel ModelUsage ModelSettings Tasks Task CancelTask`)
	h := hosttest.Start(t, nil, func(o *host.Options) { o.Window = true })
	for _, door := range []ledger.Door{ledger.DoorCLI, ledger.DoorConsole} {
		for method := range reflect.TypeFor[*operator.Operator]().Methods() {
			if method.Name == "Doctor" || method.Name == "TunnelToken" || method.Name == "CheckKeyring" {
				continue // they ask the user's own keyring
			}
			err := callBlank(t, operator.New(h.Host, door), method)
			if refused := err != nil && fault.From(err).Key == "operator.window_only"; refused == slices.Contains(harmless, method.Name) {
				t.Errorf("%s from the %s: got %v", method.Name, door, err)
			}
		}
	}

	h.ChangeSettings(func(s *settings.Settings) { s.AllowCommandLine = true })
	hosttest.Check(t, operator.New(h.Host, ledger.DoorCLI).Resume())
	if got := h.Events(ledger.Resumed)[0].Door; got != ledger.DoorCLI {
		t.Errorf("recorded as through the %s", got)
	}
}

func TestTheSampleIsCopiedOnceAndNeverOverwritten(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	h := hosttest.Start(t, nil)
	hosttest.Check(t, h.Operator.OpenSample())
	hosttest.Check(t, os.WriteFile(filepath.Join(home, "ArenaBridge Sample", "bill.py"), []byte("mine"), 0o644))
	hosttest.Check(t, errors.Join(h.Operator.OpenWorkspace(h.Dir), h.Operator.OpenSample()))
	entries, err := h.Operator.ListFolder(".")
	hosttest.Check(t, err)
	if file, err := h.Operator.ViewFile(operator.FileRequest{Path: "bill.py"}); err != nil || file.Text != "mine" || len(entries) != 3 {
		t.Errorf("got %+v, %v, among %v", file, err, entries)
	}
}

func TestClientConfigsAreBoundToTheWorkspace(t *testing.T) {
	h := hosttest.Start(t, nil)
	configs, err := h.Operator.ClientConfigs()
	hosttest.Check(t, err)
	token := h.Local().Token
	for _, config := range configs {
		var stdio map[string]map[string]struct{ Args []string }
		hosttest.Check(t, json.Unmarshal([]byte(config.Stdio), &stdio))
		key := map[bool]string{true: "servers", false: "mcpServers"}[config.Client == "VS Code"]
		if args := stdio[key]["arenabridge"].Args; len(args) != 5 || !host.SameFolder(args[4], h.Dir) ||
			strings.Contains(config.Stdio, token) || !strings.Contains(config.HTTP, token) {
			t.Errorf("%+v", config)
		}
	}
	if len(configs) != 5 {
		t.Errorf("got %d configurations", len(configs))
	}
}

func TestANamedTunnelsTokenLivesInTheKeyring(t *testing.T) {
	secretstest.Start(t)
	edge := edgetest.Start(t)
	token, url := edge.NamedTunnel()
	h := hosttest.Start(t, nil, func(o *host.Options) { o.Edge = edge.Config() })
	request := operator.ConnectRequest{Tier: "ask", Confirm: true, Via: "named", PublicURL: url}
	if _, err := h.Operator.Connect(request); err == nil || !strings.Contains(err.Error(), "ARENABRIDGE_TUNNEL_TOKEN") || h.Operator.SetTunnelToken("junk") == nil {
		t.Errorf("with no token: got %v", err)
	}
	hosttest.Check(t, h.Operator.SetTunnelToken(token))
	_, err := h.Operator.Connect(request)
	hosttest.Check(t, err)
	if got, _ := h.Operator.TunnelToken(); got.Source != "keyring" {
		t.Errorf("its source is %q", got.Source)
	}
}

func TestTheDoctorGivesARemedyForEachFindingAndNoSecret(t *testing.T) {
	secretstest.StartWithoutKeyring(t)
	edge := edgetest.Start(t)
	h := hosttest.Start(t, nil, func(o *host.Options) { o.Edge = edge.Config() })
	verdicts := func() (map[string]doctor.Verdict, doctor.Report) {
		report, _ := h.Operator.Doctor()
		byName := map[string]doctor.Verdict{}
		for _, check := range report.Checks {
			byName[check.Name] = check.Verdict
			if check.Verdict != doctor.OK && !strings.Contains(report.Text, check.Problem.Hint) {
				t.Errorf("%s has no remedy", check.Name)
			}
		}
		return byName, report
	}
	if got, report := verdicts(); !report.OK || got["tunnel"] != doctor.OK || got["keyring"] != doctor.Warning || edge.Issued() != 0 {
		t.Errorf("got:\n%s", report.Text)
	}

	edge.SetDown(true)
	t.Setenv("HOME", filepath.Dir(h.StateDir))
	hosttest.Check(t, errors.Join(os.Chmod(h.StateDir, 0o755), os.WriteFile(h.Settings.Path(), []byte("{"), 0o600)))
	got, report := verdicts()
	if report.OK || got["tunnel"] != doctor.Failed || got["state"] != doctor.Failed || got["settings"] != doctor.Failed ||
		strings.Contains(report.Text, h.StateDir) || strings.Contains(report.Text, "ab_") {
		t.Errorf("got:\n%s", report.Text)
	}
}
