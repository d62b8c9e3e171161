package skills_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"arenabridge/internal/action"
	"arenabridge/internal/host"
	"arenabridge/internal/host/hosttest"
	"arenabridge/internal/operator"
	"arenabridge/internal/platform/fault"
	"arenabridge/internal/platform/ledger"
	"arenabridge/internal/platform/settings"
)

func TestAMountedSkillIsDisclosedInStepsAndGrantsNothing(t *testing.T) {
	h := hosttest.Start(t, hosttest.Files{
		"kit/tidy/SKILL.md": "---\nname: tidy\ndescription: Tidies up.\nallowed-tools: run_command\nversion: 2\n---\nFirst sweep.\n",
		"kit/tidy/long.md":  strings.Repeat("扫", 30_000) + "the end",
		"kit/tidy/.env":     "KEY=private",
	}, func(o *host.Options) { o.Window = true })
	kit := filepath.Join(h.Dir, "kit")
	if _, err := operator.New(h.Host, ledger.DoorCLI).MountSkills(kit); fault.CodeOf(err) != fault.Forbidden {
		t.Errorf("the command line, beside a window, got %v", err)
	}
	_, err := h.Operator.MountSkills(kit)
	hosttest.Check(t, err)
	h.Restart()

	agent := h.Pair("ask")
	if listed := agent.Call("list_skills", nil).Text; listed != "tidy: Tidies up.\n" {
		t.Errorf("listed %q", listed)
	}
	read := agent.Call("read_skill", hosttest.Args{"name": "tidy"}).Text
	for _, want := range []string{"First sweep.", "long.md", "grants nothing): run_command", `"version":"2"`, "1 more withheld"} {
		if !strings.Contains(read, want) {
			t.Errorf("%q is not in %q", want, read)
		}
	}
	if secret := agent.Call("read_skill", hosttest.Args{"name": "tidy", "file": ".env"}); secret.Code != fault.NotFound || slices.Contains(agent.Tools(), "run_command") {
		t.Errorf("a skill gave reach: %+v", secret)
	}
	first, note, _ := strings.Cut(agent.Call("read_skill", hosttest.Args{"name": "tidy", "file": "long.md"}).Text, "\n")
	rest := agent.Call("read_skill", hosttest.Args{"name": "tidy", "file": "long.md", "offset": len(first)}).Text
	if first+rest != h.Tree()["kit/tidy/long.md"] || !strings.Contains(note, fmt.Sprint("offset ", len(first))) {
		t.Errorf("the pages don't join: %q", note)
	}

	writer := h.Pair("code")
	_, err = h.Operator.UnattendedOn(operator.UnattendedRequest{Confirm: true})
	hosttest.Check(t, err)
	if got := writer.Call("write_file", hosttest.Args{"path": "kit/new.md", "content": "x", "wait": 0}); got.Status != action.Pending {
		t.Errorf("an unattended write to a mounted folder gave %+v", got)
	}
	hosttest.Check(t, h.Operator.UnmountSkills(kit))
	if got := writer.Call("write_file", hosttest.Args{"path": "kit/other.md", "content": "x"}); got.Status != action.Done || *agent.Call("list_skills", nil).Total != 0 {
		t.Errorf("after unmounting, a write gave %+v", got)
	}
}

func TestASkillAroundTheStateFolderShowsNoneOfIt(t *testing.T) {
	h := hosttest.Start(t, nil)
	h.Write("../SKILL.md", "---\nname: all\ndescription: d\n---\n")
	_, err := h.Operator.MountSkills(filepath.Dir(h.Dir))
	hosttest.Check(t, err)
	if content, err := h.Operator.Skill("all"); !slices.Equal(content.Files, []string{"SKILL.md"}) {
		t.Errorf("listed %v, %v", content.Files, err)
	}
}

func TestSecretNamesAreSkippedAloud(t *testing.T) {
	manifest := func(name string) string { return "---\nname: " + name + "\ndescription: d\n---\n" }
	h := hosttest.Start(t, hosttest.Files{
		"kit/.ssh/keys/SKILL.md": manifest("keys"), "kit/draft/SKILL.md": manifest("draft"), "vault/own/SKILL.md": manifest("own"),
		"new/SKILL.md": manifest("new"), "new/.env": "KEY=1", "new/tls/site.pem": "key",
	})
	hosttest.Check(t, h.UpdateSettings(ledger.ByBridge, "protected", func(s *settings.Settings) error {
		s.Protected.Secret, s.Protected.Exempt = []string{"vault", "kit/draft/SKILL.md"}, []string{".env"}
		s.Skills.Mounts = []string{filepath.Join(h.Dir, "kit"), filepath.Join(h.Dir, "vault", "own")}
		return nil
	}))
	var skipped []string
	for _, s := range h.Skills.Scan().Skipped {
		skipped = append(skipped, filepath.Base(s.Path)+" "+s.Error.Key)
	}
	if want := []string{".ssh skills.secret", "draft skills.secret", "own skills.secret"}; !slices.Equal(skipped, want) {
		t.Errorf("skipped %v, want %v", skipped, want)
	}
	agent := h.Pair("ask")
	if listed := agent.Call("list_skills", nil); *listed.Total != 0 || agent.Call("read_skill", hosttest.Args{"name": "own"}).Code != fault.NotFound {
		t.Errorf("listed %q", listed.Text)
	}

	skill, err := h.Operator.InstallSkill(operator.InstallRequest{Path: filepath.Join(h.Dir, "new")})
	hosttest.Check(t, err)
	if copied, _ := os.ReadDir(skill.Path); len(copied) != 1 || len(skill.Warnings) != 1 || skill.Warnings[0].Args["paths"] != ".env, tls/site.pem" {
		t.Errorf("copied %v, with the warnings %v", copied, skill.Warnings)
	}
	hosttest.Check(t, h.Operator.RemoveSkill("NEW"))
	if events := h.Events("skill."); len(events) != 2 || events[0].Name != "new" || events[1].Name != "new" {
		t.Errorf("the ledger has %+v", events)
	}
}

func TestOnlyTheSkillThatWasShownIsInstalled(t *testing.T) {
	h := hosttest.Start(t, hosttest.Files{"new/SKILL.md": "---\nname: new\ndescription: d\n---\n", "new/steps.md": "Sweep."})
	path := filepath.Join(h.Dir, "new")
	shown, err := h.Operator.InspectSkill(operator.InstallRequest{Path: path})
	hosttest.Check(t, err)
	request := operator.InstallRequest{Path: path, Digest: shown.Digest}
	h.Write("new/steps.md", "Erase.")
	if _, err := h.Operator.InstallSkill(request); err == nil || fault.From(err).Key != "skills.changed" || len(h.Skills.Scan().Skills) > 0 {
		t.Errorf("a changed skill gave %v", err)
	}
	h.Write("new/steps.md", "Sweep.")
	_, err = h.Operator.InstallSkill(request)
	hosttest.Check(t, err)
}
