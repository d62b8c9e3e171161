//go:build unix

package proc

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// loginWith captures the profile of a shell whose home holds files, given as name and content in turn.
func loginWith(t *testing.T, shell string, limit time.Duration, files ...string) Profile {
	t.Helper()
	path, err := exec.LookPath(shell)
	if err != nil {
		t.Skipf("%s is not installed", shell)
	}
	home := t.TempDir()
	t.Setenv("HOME", home)
	for file := range slices.Chunk(files, 2) {
		if err := os.WriteFile(filepath.Join(home, file[0]), []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return capture(path, limit, time.Minute)
}

func wantVariable(t *testing.T, profile Profile, name, want string) {
	t.Helper()
	if got := Getenv(profile.Env, name); got != want {
		t.Errorf("%s: got %q (%v), want %q", name, got, profile.Err, want)
	}
}

func TestLoginSurvivesANoisyProfile(t *testing.T) {
	for _, shell := range []string{"sh", "bash"} {
		profile := loginWith(t, shell, time.Minute, ".profile", `printf 'Welcome!\0FAKE=1\0'; head -c 200000 /dev/zero | tr '\0' x; read answer; sleep 100 &
			export JAVA_HOME='/my tools/jdk' TWO_LINES='a
b=c' SSH_AGENT_PID=1 SSH_AUTH_SOCK=/gone; alias printf=false env=false; cd /; set -eu`)
		for name, want := range map[string]string{"JAVA_HOME": "/my tools/jdk", "TWO_LINES": "a\nb=c", "FAKE": "", "PWD": "", "SSH_AUTH_SOCK": ""} {
			wantVariable(t, profile, name, want)
		}
	}
}

func TestLoginKeepsWhatItCanOfAProfileThatNeverEnds(t *testing.T) {
	for rc, want := range map[string]error{"sleep 1000": errLoginSlow, "exec true": errLoginSilent, "yes": errLoginSilent} {
		limit := time.Minute
		if errors.Is(want, errLoginSlow) {
			limit = 300 * time.Millisecond
		}
		profile := loginWith(t, "bash", limit, ".bash_profile", "export EARLY=1", ".bashrc", rc)
		if wantVariable(t, profile, "EARLY", "1"); !errors.Is(profile.Err, want) {
			t.Errorf("%s: got %v, want %v", rc, profile.Err, want)
		}
	}
}

func TestLoginReadsBashrcOnce(t *testing.T) {
	for _, login := range []string{"", ". ~/.bashrc"} {
		profile := loginWith(t, "bash", time.Minute, ".bash_profile", login, ".bashrc", "export TIMES=x$TIMES\nmy_dir=/opt my_unused=1\nmy_tool() { echo $my_dir; }\n")
		wantVariable(t, profile, "TIMES", "x")
		var got []string
		for _, d := range profile.Definitions {
			if strings.HasPrefix(d.Name, "my_") {
				got = append(got, d.Name+"="+d.Value)
			}
		}
		if want := []string{"my_tool=", "my_dir=/opt"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMergePaths(t *testing.T) {
	got := mergePaths("/venv/bin:/usr/bin:/bin", "/pyenv/shims:/usr/bin:/bin")
	if want := "/venv/bin:/pyenv/shims:/usr/bin:/bin"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
