package shell

import (
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"arenabridge/internal/platform/proc"
	"arenabridge/internal/workspace/mask"
)

// logIn gives a bench the profile of a shell whose home folder holds files.
func (b *bench) logIn(t *testing.T, shell string, files map[string]string) {
	t.Helper()
	needUnix(t)
	need(t, shell)
	path, _ := exec.LookPath(shell)
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home+"/.config")
	writeFiles(t, home, files)
	profile := proc.CaptureProfile(path)
	if profile.Err != nil {
		t.Fatal(profile.Err)
	}
	b.login = func() proc.Profile { return profile }
}

const bashrc = `echo Welcome
export JAVA_HOME=/opt/jdk SERVICE_KEY=exported-key MODEL_KEY=hidden-key ARENABRIDGE_STATE=ours
sdkman_default=21
sdk() { echo "using ${2:-$sdkman_default}"; }
deploy() { echo written-key; }
shopt -s extglob
_complete() { case $1 in @(a|b)) ;; esac; }
alias py='echo python3' rm='rm -i'
`

func TestACommandFindsWhatTheTerminalFinds(t *testing.T) {
	b := newBench(t, map[string]string{"doomed": ""})
	b.options.Hidden = []string{"MODEL_KEY"}
	b.logIn(t, "bash", map[string]string{".bashrc": bashrc})
	text, _ := b.run(Request{Command: `echo "$JAVA_HOME $SERVICE_KEY [$MODEL_KEY$ARENABRIDGE_STATE$BASH_ENV]"; sdk use; py -V; rm doomed; ls; bash -c 'type deploy' 2>/dev/null; missing`})
	if want := "/opt/jdk exported-key []\nusing 21\npython3 -V\n[stderr]\n"; !strings.HasPrefix(text, want) {
		t.Errorf("got %q, want it to begin with %q", text, want)
	}
	wantText(t, text, "line 1: missing: command not found")
}

func TestTheSandboxGetsOnlyAProfilesToolchains(t *testing.T) {
	if runtime.GOOS != "linux" || ProbeSandbox() != nil {
		t.Skip("there is no sandbox here")
	}
	b := newBench(t, nil)
	b.logIn(t, "bash", map[string]string{".bashrc": bashrc})
	text, _ := b.run(Request{Command: `echo "$JAVA_HOME"; sdk use; set; cat /dev/fd/[3-9]`, Sandbox: true})
	wantText(t, text, "/opt/jdk\nusing 21\n")
	wantNoText(t, text, "exported-key", "written-key")
}

func TestAProfilesKeysAreMasked(t *testing.T) {
	b := newBench(t, nil)
	b.config.Known = &mask.Known{}
	b.config.Mask = mask.New(mask.Key("key"), b.config.Known, b.config.Workspace)
	b.logIn(t, "bash", map[string]string{".bashrc": "export SHOP_TOKEN=q7Lm2xVb9Rt4 WORK=Zx81kQp02LmNs7Ty45Vb CC=x86_64-conda-linux-gnu-cc JAVA_HOME=/opt/jdk\ndb_password=Zk3pW8sYd1\ndb() { echo $db_password; }\n"})
	text, _ := b.run(Request{Command: `echo $SHOP_TOKEN; echo $WORK; db; echo $CC $JAVA_HOME`})
	if want := regexp.MustCompile(`^(\[secret:\w+\]\n){3}x86_64-conda-linux-gnu-cc /opt/jdk\n`); !want.MatchString(text) {
		t.Errorf("got %q, want %s", text, want)
	}
}
