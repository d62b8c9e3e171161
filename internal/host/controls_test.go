package host_test

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"arenabridge/internal/action"
	"arenabridge/internal/extension/tasks"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/settings"
	"arenabridge/internal/workspace"
)

func TestStopOutlastsARestart(t *testing.T) {
	h := hosttest.Start(t, nil)
	hosttest.Check(t, h.Operator.Stop())
	h.Restart()
	if got := h.Local().Call("bridge_health", nil); !got.IsError {
		t.Errorf("after Stop and a restart, got %q, want a refusal", got.Text)
	}
	hosttest.Check(t, h.Operator.Resume())
	h.Restart()
	if got := h.Local().Call("bridge_health", nil); got.IsError {
		t.Errorf("after Resume and a restart, got %q, want an answer", got.Text)
	}
}

func TestOnlyLoweringTheLocalTierCancelsWork(t *testing.T) {
	h := hosttest.Start(t, nil)
	local := h.Local()
	write := func(name string) string {
		return local.Call("write_file", hosttest.Args{"path": name, "content": "a\n", "wait": 0}).ID
	}
	kept, dropped := write("kept.txt"), write("dropped.txt")
	h.ChangeSettings(func(s *settings.Settings) { s.LocalTier = "exec" })
	h.Approve(kept)
	if got := local.Outcome(kept); got.Status != action.Done {
		t.Errorf("after the tier was raised, the patch is %s: %s; want it done", got.Status, got.Text)
	}
	if got := h.Pair("code").Call("wait_for", hosttest.Args{"id": kept}); !got.IsError {
		t.Errorf("a remote agent got %q of a local client's patch, want a refusal", got.Text)
	}
	h.ChangeSettings(func(s *settings.Settings) { s.LocalTier = "ask" })
	if got := h.Show(dropped).Status; got != action.Cancelled {
		t.Errorf("after the tier was lowered, the first grant's other patch is %s, want it cancelled", got)
	}
}

func TestLocalClientsKeepTheirTasksNotesAndMessagesUnderANewGrant(t *testing.T) {
	h := hosttest.Start(t, nil)
	local := h.Local()
	take := func(tier string) string {
		_, err := h.Operator.AddTask(tasks.Order{Text: "tidy up", Tier: tier})
		hosttest.Check(t, err)
		return local.Call("next_task", hosttest.Args{"wait": 0}).ID
	}
	reading, writing := take("ask"), take("code")
	wantStatus := func(id string, want tasks.Status) {
		t.Helper()
		if got, err := h.Operator.Task(id); err != nil || got.Status != want {
			t.Errorf("got a task that is %s, %v; want it %s", got.Status, err, want)
		}
	}
	local.Call("report_progress", hosttest.Args{"message": "halfway"})
	_, err := h.Operator.Say(operator.SayRequest{Text: "mind the tests"})
	hosttest.Check(t, err)

	h.ChangeSettings(func(s *settings.Settings) { s.LocalTier = "exec" })
	wantStatus(writing, tasks.Running)
	if got := local.Call("bridge_health", nil).Text; !strings.Contains(got, "halfway") || !strings.Contains(got, "mind the tests") {
		t.Errorf("got %q, want the report and the message in it", got)
	}
	h.ChangeSettings(func(s *settings.Settings) { s.LocalTier = "ask" })
	wantStatus(writing, tasks.Interrupted)
	local.Call("finish_task", hosttest.Args{"id": reading, "result": "tidy"})
	wantStatus(reading, tasks.Done)
}

func TestAPatternSavedWhileAFolderOpensHoldsThere(t *testing.T) {
	dir, opened := t.TempDir(), make(chan error)
	h := hosttest.Start(t, nil)
	// The opening reads the settings, and then waits for the ledger.
	hosttest.Check(t, h.Ledger.Update(func(*sql.Tx) error {
		go func() { opened <- h.OpenWorkspace(dir, ledger.ByBridge) }()
		time.Sleep(200 * time.Millisecond)
		protect := func(s *settings.Settings) error { s.Protected.Secret = []string{"a.txt"}; return nil }
		return h.Settings.Update(protect, func() error { return nil })
	}))
	hosttest.Check(t, <-opened)
	b, err := h.Bridge()
	hosttest.Check(t, err)
	if got := b.Workspace.Classify("a.txt"); got != workspace.Secret {
		t.Errorf("a.txt is %q, want it secret", got)
	}
}

func TestAReplacedFolderCanBePickedAgain(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows lets nobody replace an open folder")
	}
	h := hosttest.Start(t, hosttest.Files{"a.txt": "old\n"})
	hosttest.Check(t, os.Rename(h.Dir, h.Dir+".old"))
	h.Write("a.txt", "new\n")
	hosttest.Check(t, h.Operator.OpenWorkspace(` "`+h.Dir+`" `))
	if file, err := h.Operator.ViewFile(operator.FileRequest{Path: "a.txt"}); err != nil || file.Text != "new\n" {
		t.Errorf("got %q, %v; want the new folder's file", file.Text, err)
	}
}

func TestSettingsThatWouldDropAProtectionAreRefused(t *testing.T) {
	h := hosttest.Start(t, nil)
	for content, want := range map[string]string{
		"": "settings.empty", "\ufeff \r\n": "settings.empty", `{"protected": {"secret": ["*.pem"], "exempt": ["*.PEM"]}}`: "settings.broken",
	} {
		hosttest.Check(t, os.WriteFile(h.Settings.Path(), []byte(content), 0o600))
		if err := h.Settings.Load(); err == nil || fault.From(err).Key != want {
			t.Errorf("loading %q gave %v, want %s", content, err, want)
		}
	}
}

func TestAProjectsPatternHidesNoSkillOutsideIt(t *testing.T) {
	const skill = "---\nname: tidy\ndescription: A skill.\n---\nBody\n"
	h := hosttest.Start(t, hosttest.Files{"skills/inner/SKILL.md": strings.Replace(skill, "tidy", "inner", 1)})
	outer := filepath.Join(t.TempDir(), "tidy")
	hosttest.Check(t, errors.Join(os.Mkdir(outer, 0o755), os.WriteFile(filepath.Join(outer, "SKILL.md"), []byte(skill), 0o644)))
	_, errInstall := h.Operator.InstallSkill(operator.InstallRequest{Path: outer})
	_, errMount := h.Operator.MountSkills(filepath.Join(h.Dir, "skills"))
	hosttest.Check(t, errors.Join(errInstall, errMount))
	h.ChangeSettings(func(s *settings.Settings) { s.Protected.Secret = []string{"*.md"} })
	if got := h.Skills.Scan().Skills; len(got) != 1 || got[0].Mount != "" {
		t.Errorf("got the skills %+v, want the installed one alone", got)
	}
}
